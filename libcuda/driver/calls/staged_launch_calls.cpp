// The oldest way to launch: the shape and the parameters are set on the function, one call at a time.
#include "cuda/core/stream.hpp"

namespace warpsim::cuda {
namespace {

constexpr Size kMostParameterBytes = 32 << 10;

}  // namespace

extern "C" {

Result cuFuncSetBlockShape(Handle function, int x, int y, int z) {
  return entry([&] {
    require(x > 0 && y > 0 && z > 0);
    get<Function>(function)->staged_shape.block = {unsigned(x), unsigned(y), unsigned(z)};
  });
}

Result cuFuncSetSharedSize(Handle function, unsigned bytes) {
  return entry([&] { get<Function>(function)->staged_shape.shared_bytes = bytes; });
}

Result cuParamSetSize(Handle function, unsigned size) {
  return entry([&] {
    require(size <= kMostParameterBytes);
    get<Function>(function)->staged_parameters.resize(size);
  });
}

Result cuParamSetv(Handle function, int offset, const void* value, unsigned size) {
  return entry([&] {
    std::vector<char>& parameters = get<Function>(function)->staged_parameters;
    require(fits(offset, size, kMostParameterBytes));
    parameters.resize(std::max<Size>(parameters.size(), offset + size));
    std::ranges::copy(list_of(static_cast<const char*>(value), size), parameters.begin() + offset);
  });
}

Result cuParamSeti(Handle function, int offset, unsigned value) {
  return cuParamSetv(function, offset, &value, sizeof value);
}
Result cuParamSetf(Handle function, int offset, float value) {
  return cuParamSetv(function, offset, &value, sizeof value);
}

Result cuLaunchGridAsync(Handle handle, int width, int height, Handle stream_handle) {
  return entry([&] {
    const auto stream = stream_for(stream_handle);
    const auto function = get<Function>(handle);
    Size size = function->staged_parameters.size();
    std::array<void*, 5> extra{to_host(KernelWork::kPointerKey), function->staged_parameters.data(),
                               to_host(KernelWork::kSizeKey), &size};
    KernelWork work({handle, function->staged_shape, nullptr, extra.data()}, *stream->context);
    work.shape.grid = {unsigned(width), unsigned(height), 1};
    work.check();
    stream->enqueue(std::move(work));
  });
}

Result cuLaunchGrid(Handle function, int width, int height) {
  return cuLaunchGridAsync(function, width, height, nullptr);
}
Result cuLaunch(Handle function) { return cuLaunchGrid(function, 1, 1); }

}  // extern "C"
}  // namespace warpsim::cuda
