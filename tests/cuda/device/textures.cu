// Texture and surface objects. It prints its results, which textures.txt has from an H200.
#include <cstdio>
#include <vector>

constexpr int kLanes = 8;
__device__ float4 out[kLanes];

// A fetch gets a place that runs from beyond one edge to beyond the other.
template <typename Fetch>
__global__ void each_lane(Fetch fetch, unsigned long long object, float scale) {
  out[threadIdx.x] = fetch(object, (threadIdx.x * 0.2871F - 0.4321F) * scale, static_cast<int>(threadIdx.x));
}
#define FETCH \
  [] __device__(unsigned long long t, [[maybe_unused]] float x, [[maybe_unused]] int lane) -> float4
__device__ float4 one(float value) { return {value}; }

template <typename Fetch>
void show(const char* name, unsigned long long object, float scale, int channels, Fetch fetch) {
  float got[kLanes][4];
  each_lane<<<1, kLanes>>>(fetch, object, scale);
  const cudaError_t status = cudaMemcpyFromSymbol(got, out, sizeof got);
  printf("%s:%s", name, status == cudaSuccess ? "" : cudaGetErrorName(status));
  for (const auto& color : got) {
    for (int i = 0; i < channels; ++i) printf(" %.3f", color[i]);
  }
  printf("\n");
}

template <typename T>
void fill(cudaArray_t array, cudaExtent size, int seed) {
  size = {size.width, size.height != 0 ? size.height : 1, size.depth != 0 ? size.depth : 1};
  std::vector<T> texels(size.width * size.height * size.depth);
  for (size_t i = 0; i < texels.size(); ++i)
    texels[i] = static_cast<T>((i + seed) * 37 % 101 * (sizeof(T) == 4 ? 0.01 : 2.5));
  cudaMemcpy3DParms copy{.srcPtr = {texels.data(), size.width * sizeof(T), size.width, size.height},
                         .dstArray = array,
                         .extent = size,
                         .kind = cudaMemcpyHostToDevice};
  cudaMemcpy3D(&copy);
}

template <typename T = float>
cudaResourceDesc array_of(cudaExtent size, unsigned flags = 0) {
  cudaResourceDesc resource{cudaResourceTypeArray};
  const auto format = cudaCreateChannelDesc<T>();
  cudaMalloc3DArray(&resource.res.array.array, &format, size, flags);
  fill<T>(resource.res.array.array, size, 1);
  return resource;
}

cudaTextureObject_t texture(const cudaResourceDesc& resource, int edge, bool filters, bool normalized,
                            bool as_float = false) {
  const auto mode = static_cast<cudaTextureAddressMode>(edge);
  const auto filter = static_cast<cudaTextureFilterMode>(filters);
  const cudaTextureDesc sampling{.addressMode = {mode, mode, mode},
                                 .filterMode = filter,
                                 .readMode = static_cast<cudaTextureReadMode>(as_float),
                                 .borderColor = {0.5F},
                                 .normalizedCoords = normalized,
                                 .mipmapFilterMode = filter,
                                 .maxMipmapLevelClamp = 3};
  cudaTextureObject_t made = 0;
  cudaCreateTextureObject(&made, &resource, &sampling, nullptr);
  return made;
}

int main() {
  const auto plane = array_of({7, 5, 0}, cudaArrayTextureGather);
  for (int way = 0; way < 16; ++way) {
    printf("edge %d, filter %d, normalised %d, ", way / 4, way / 2 % 2, way % 2);
    show(
        "plane", texture(plane, way / 4, way / 2 % 2, way % 2), way % 2 != 0 ? 1 : 6, 1,
        FETCH { return one(tex2D<float>(t, x, 0.9F - x * 0.7F)); });
  }
  show("missing channels", texture(plane, 1, false, false), 6, 4, FETCH { return tex2D<float4>(t, x, x); });
  show("gather", texture(plane, 1, false, false), 6, 4, FETCH { return tex2Dgather<float4>(t, x, x, 0); });
  show("line", texture(array_of({9, 0, 0}), 0, true, true), 1, 1, FETCH { return one(tex1D<float>(t, x)); });
  show(
      "volume", texture(array_of({4, 5, 6}), 1, true, false), 4, 1,
      FETCH { return one(tex3D<float>(t, x, 3 - x, x * 1.3F)); });
  show(
      "layers", texture(array_of({4, 5, 3}, cudaArrayLayered), 1, true, false), 4, 1,
      FETCH { return one(tex2DLayered<float>(t, x, 2, lane - 1)); });
  show(
      "cubemap", texture(array_of({4, 4, 6}, cudaArrayCubemap), 1, false, true), 1, 1, FETCH {
        const float major = lane % 2 != 0 ? -2 : 2;
        return one(texCubemap<float>(t, lane / 2 == 0 ? major : x, lane / 2 == 1 ? major : 0.7F,
                                     lane / 2 >= 2 ? major : -1.1F));
      });
  show(
      "bytes", texture(array_of<unsigned char>({7, 5, 0}), 1, true, false, true), 6, 1,
      FETCH { return one(tex2D<float>(t, x, 2.2F)); });
  show(
      "signed bytes", texture(array_of<signed char>({7, 5, 0}), 1, false, false), 6, 1,
      FETCH { return one(tex2D<signed char>(t, x, 2.2F)); });

  const float numbers[] = {1, 2, 3, 4, 5};
  cudaResourceDesc buffer{cudaResourceTypeLinear};
  buffer.res.linear = {nullptr, cudaCreateChannelDesc<float>(), sizeof numbers};
  cudaMalloc(&buffer.res.linear.devPtr, sizeof numbers);
  cudaMemcpy(buffer.res.linear.devPtr, numbers, sizeof numbers, cudaMemcpyHostToDevice);
  show(
      "buffer", texture(buffer, 1, false, false), 1, 1,
      FETCH { return one(tex1Dfetch<float>(t, lane - 1)); });

  cudaResourceDesc pyramid{cudaResourceTypeMipmappedArray};
  cudaMallocMipmappedArray(&pyramid.res.mipmap.mipmap, &buffer.res.linear.desc, {8, 8, 0}, 4);
  for (unsigned level = 0; level < 4; ++level) {
    cudaArray_t array;
    cudaGetMipmappedArrayLevel(&array, pyramid.res.mipmap.mipmap, level);
    fill<float>(array, {8U >> level, 8U >> level, 0}, 5 * level);
  }
  for (const bool filters : {false, true}) {
    show(
        "levels", texture(pyramid, 1, filters, true), 1, 1,
        FETCH { return one(tex2DLod<float>(t, 0.3F, 0.6F, 2 * x)); });
    show(
        "gradients", texture(pyramid, 1, filters, true), 1, 1,
        FETCH { return one(tex2DGrad<float>(t, 0.3F, 0.6F, {(1 << lane) / 32.0F, 0}, {0, 0.01F})); });
  }

  const auto canvas = array_of({5, 3, 0}, cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t surface = 0;
  cudaCreateSurfaceObject(&surface, &canvas);
  show(
      "surface writes", surface, 1, 0,
      FETCH { return surf2Dwrite(x, t, 8 * lane, 1, cudaBoundaryModeZero), one(0); });
  show(
      "surface reads", surface, 1, 2, FETCH {
        return {surf2Dread<float>(t, 4 * lane - 4, 1, cudaBoundaryModeZero),
                surf2Dread<float>(t, 4 * lane - 4, lane - 2, cudaBoundaryModeClamp)};
      });
}
