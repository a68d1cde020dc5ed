// Each kind of memory, and copies between them.

__device__ int table[4] = {1, 2, 3, 4};
__constant__ int factor;
__managed__ int total = 100;

__global__ void weigh() { atomicAdd(&total, table[threadIdx.x] * factor); }

__global__ void sample(cudaTextureObject_t texture, cudaSurfaceObject_t surface) {
  surf2Dwrite(tex2D<float>(texture, 1.0f, 1.5f), surface, sizeof(float), 0);
}

cudaMemoryType type_of(const void* pointer) {
  cudaPointerAttributes attributes;
  OK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type;
}

void memory() {
  int *device = zeros<int>(), *pinned, *managed, *ordered, *mapped;
  std::vector<int> own(2048, 5);
  OK(cudaMallocHost(&pinned, 128));
  OK(cudaMallocManaged(&managed, 128));
  OK(cudaMallocAsync(&ordered, 128, 0));
  EQUAL(type_of(own.data()), cudaMemoryTypeUnregistered);
  OK(cudaHostRegister(own.data(), 8192, cudaHostRegisterMapped));
  FAILS(cudaHostRegister(own.data(), 8192, 0), cudaErrorHostMemoryAlreadyRegistered);
  OK(cudaHostGetDevicePointer(&mapped, own.data(), 0));
  EQUAL(type_of(own.data() + 3), cudaMemoryTypeHost);
  EQUAL(type_of(managed), cudaMemoryTypeManaged);
  EQUAL(type_of(ordered), cudaMemoryTypeDevice);
  const int* from = mapped;
  for (int* to : {device, pinned, managed, ordered, mapped}) {
    OK(cudaMemcpyAsync(to, from, 128, cudaMemcpyDefault));
    add<<<1, 32>>>(to, 1);
    from = to;
  }
  OK(cudaFreeAsync(ordered, 0));
  OK(cudaDeviceSynchronize());
  EQUAL(pinned[31], 7);
  EQUAL(managed[31], 8);
  EQUAL(own[31], 10);
  OK(cudaHostUnregister(own.data()));
  FAILS(cudaHostUnregister(own.data()), cudaErrorHostMemoryNotRegistered);

  // Pageable memory is free again when an asynchronous copy returns.
  OK(cudaMemcpyAsync(device, own.data(), 4, cudaMemcpyHostToDevice));
  own[0] = -1;
  OK(cudaMemcpyAsync(&own[1], device, 4, cudaMemcpyDeviceToHost));
  EQUAL(own[1], 10);

  cudaPitchedPtr volume;
  OK(cudaMalloc3D(&volume, {12, 4, 2}));
  EQUAL(volume.pitch, 512);
  OK(cudaMemset3D(volume, 1, {12, 4, 2}));
  OK(cudaMemset3D(volume, 2, {4, 1, 2}));
  cudaMemcpy3DParms copy{.srcPtr = volume, .dstPtr = {own.data(), 8, 8, 2}, .extent = {8, 2, 2}, .kind = cudaMemcpyDeviceToHost};
  OK(cudaMemcpy3D(&copy));
  for (int i = 0; i < 8; ++i) EQUAL(own[i], i % 4 == 0 ? 0x02020202 : 0x01010101);

  FAILS(cudaMemcpy2D(own.data(), 4, volume.ptr, volume.pitch, 8, 2, cudaMemcpyDeviceToHost), cudaErrorInvalidPitchValue);
  FAILS(cudaMemcpy(own.data(), device, 132, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(own.data(), device, 4, cudaMemcpyKind(7)), cudaErrorInvalidMemcpyDirection);
  FAILS(cudaMemcpy(own.data(), device, 4, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  FAILS(cudaMemset(own.data(), 0, 4), cudaErrorInvalidValue);
  FAILS(cudaMalloc(&ordered, size_t{1} << 50), cudaErrorMemoryAllocation);
  FAILS(cudaFree(device + 1), cudaErrorInvalidValue);
  FAILS(cudaFree(pinned), cudaErrorInvalidValue);
  for (void* each : {(void*)device, (void*)managed, volume.ptr, (void*)nullptr}) OK(cudaFree(each));
  FAILS(cudaFree(device), cudaErrorInvalidValue);
  OK(cudaFreeHost(pinned));
}

void symbols() {
  const int ten = 10;
  OK(cudaMemcpyToSymbol(factor, &ten, 4));
  OK(cudaMemcpyToSymbol(table, &ten, 4, 12));
  total += 1;
  weigh<<<1, 4>>>();
  OK(cudaDeviceSynchronize());
  EQUAL(total, 261);
  int value = 0;
  size_t size = 0;
  OK(cudaMemcpyFromSymbol(&value, total, 4));
  EQUAL(value, 261);
  OK(cudaGetSymbolSize(&size, table));
  EQUAL(size, 16);
  FAILS(cudaMemcpyToSymbol(table, &ten, 4, 16), cudaErrorInvalidValue);
  FAILS(cudaMemcpyToSymbol(value, &ten, 4), cudaErrorInvalidSymbol);
}

void arrays() {
  const cudaChannelFormatDesc real = cudaCreateChannelDesc<float>();
  float texels[12];
  std::iota(texels, texels + 12, 0);
  cudaResourceDesc in{}, out{};
  for (cudaResourceDesc* each : {&in, &out})
    OK(cudaMallocArray(&each->res.array.array, &real, 4, 3, cudaArraySurfaceLoadStore));
  OK(cudaMemcpy2DToArray(in.res.array.array, 0, 0, texels, 16, 16, 3, cudaMemcpyHostToDevice));
  FAILS(cudaMemcpy2DToArray(in.res.array.array, 0, 1, texels, 16, 16, 3, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  cudaTextureDesc sampling{.filterMode = cudaFilterModeLinear};
  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
  OK(cudaCreateTextureObject(&texture, &in, &sampling, nullptr));
  OK(cudaCreateSurfaceObject(&surface, &out));
  sample<<<1, 1>>>(texture, surface);
  OK(cudaMemcpy2DFromArray(texels, 16, out.res.array.array, 4, 0, 4, 1, cudaMemcpyDeviceToHost));
  EQUAL(texels[0] * 2, 9);
  OK(cudaDestroyTextureObject(texture));
  OK(cudaDestroySurfaceObject(surface));
  sampling.readMode = cudaReadModeNormalizedFloat;
  FAILS(cudaCreateTextureObject(&texture, &in, &sampling, nullptr), cudaErrorInvalidNormSetting);
  for (cudaResourceDesc* each : {&in, &out}) OK(cudaFreeArray(each->res.array.array));
}
