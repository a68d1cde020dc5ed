// Holds our declarations of the ABI against NVIDIA's.
#include "cuda/abi/types.hpp"
#include "cudart/types.hpp"

namespace ours = warpsim::cuda;

#define AT(Ours, member, Theirs, field) static_assert(offsetof(ours::Ours, member) == offsetof(Theirs, field))
#define LIKE(Ours, member, Theirs, field) \
  AT(Ours, member, Theirs, field);        \
  static_assert(sizeof(ours::Ours) == sizeof(Theirs))

LIKE(Copy3d, to.pitch, CUDA_MEMCPY3D, dstPitch);
LIKE(Copy3d, to.context, CUDA_MEMCPY3D_PEER, dstContext);
LIKE(Copy2d, to.array, CUDA_MEMCPY2D, dstArray);
LIKE(Memset, element_size, cudaMemsetParams, elementSize);
LIKE(PoolProperties, max_size, cudaMemPoolProps, maxSize);
LIKE(PhysicalProperties, location, CUmemAllocationProp, location);
LIKE(Access, flags, CUmemAccessDesc, flags);
LIKE(ArrayShape, flags, CUDA_ARRAY3D_DESCRIPTOR, Flags);
LIKE(FlatArrayShape, element.channels, CUDA_ARRAY_DESCRIPTOR, NumChannels);
LIKE(Resource, pitch, CUDA_RESOURCE_DESC, res.pitch2D.pitchInBytes);
LIKE(Sampling, border, CUDA_TEXTURE_DESC, borderColor);
LIKE(LaunchAttribute, value, cudaLaunchAttribute, val);
LIKE(LaunchConfig, attribute_count, CUlaunchConfig, numAttrs);
LIKE(KernelNode, extra, cudaKernelNodeParams, extra);
LIKE(KernelNode2, context, CUDA_KERNEL_NODE_PARAMS, ctx);
LIKE(AllocationNode, address, cudaMemAllocNodeParams, dptr);
LIKE(AnyNode, memcpy.copy, CUgraphNodeParams, memcpy.copyParams);
LIKE(UpdateResult, from_node, cudaGraphExecUpdateResultInfo, errorFromNode);
LIKE(Instantiation, result, cudaGraphInstantiateParams, result_out);
LIKE(RuntimeCopy, direction, cudaMemcpy3DParms, kind);
LIKE(PeerCopy, to.device, cudaMemcpy3DPeerParms, dstDevice);
LIKE(RuntimeSampling, is_seamless, cudaTextureDesc, seamlessCubemap);
LIKE(RuntimeLaunchConfig, attribute_count, cudaLaunchConfig_t, numAttrs);
AT(RuntimeResource, pitch, cudaResourceDesc, res.pitch2D.pitchInBytes);
AT(PointerAttributes, on_host, cudaPointerAttributes, hostPointer);
static_assert(sizeof(ours::FunctionAttributes) - 4 == offsetof(cudaFuncAttributes, reserved));

#define ERROR(code, name, runtime_name, text) static_assert(code == cudaError##runtime_name);
#define RUNTIME_ERROR ERROR
#include "cuda/abi/errors.def"

void properties() {
  const auto attribute = [](cudaDeviceAttr which) {
    int value = -1;
    OK(cudaDeviceGetAttribute(&value, which, 0));
    return value;
  };
  struct {
    cudaDeviceProp all;
    int guard = 7;
  } device;
  OK(cudaGetDeviceProperties(&device.all, 0));
  EQUAL(device.guard, 7);
  EQUAL(device.all.warpSize, 32);
  EQUAL(device.all.maxThreadsDim[2], 64);
  EQUAL(device.all.maxGridSize[1], 65535);
  EQUAL(device.all.multiProcessorCount, attribute(cudaDevAttrMultiProcessorCount));
  EQUAL(device.all.maxTexture2DLinear[2], attribute(cudaDevAttrMaxTexture2DLinearPitch));
  EQUAL(device.all.maxSurfaceCubemapLayered[1], attribute(cudaDevAttrMaxSurfaceCubemapLayeredLayers));
  EQUAL(device.all.l2CacheSize, attribute(cudaDevAttrL2CacheSize));
  EQUAL(device.all.regsPerMultiprocessor, 65536);
  EQUAL(device.all.sharedMemPerBlockOptin, 227 << 10);
  EQUAL(device.all.reservedSharedMemPerBlock, 1 << 10);
  EQUAL(device.all.memoryPoolsSupported, 1);
  EQUAL(device.all.clusterLaunch, 1);
  EQUAL(device.all.deviceNumaId, -1);
  FAILS(cudaSetDevice(99), cudaErrorInvalidDevice);
  EQUAL(strcmp(cudaGetErrorName(cudaErrorMemoryAllocation), "cudaErrorMemoryAllocation"), 0);

  CUresult (*count_devices)(int*) = nullptr;
  OK(cudaGetDriverEntryPointByVersion("cuDeviceGetCount", (void**)&count_devices, 12000, cudaEnableDefault));
  int count = 0;
  OK(count_devices(&count));
  EQUAL(count > 0, true);
}
