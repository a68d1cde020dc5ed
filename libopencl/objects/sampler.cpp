// Entry points for samplers.
#include "opencl/objects/sampler.hpp"

#include "opencl/core/properties.hpp"
#include "opencl/core/reply.hpp"

namespace warpsim::opencl {
namespace {

std::shared_ptr<Sampler> make_sampler(cl_context context, const cl_sampler_properties* properties) {
  auto sampler = std::make_shared<Sampler>();
  sampler->context = get<Context>(context);
  image::Sampler& state = sampler->state;
  sampler->properties = read_properties(properties, CL_INVALID_VALUE, [&](auto name, auto value) {
    if (name == CL_SAMPLER_NORMALIZED_COORDS) {
      require(value == CL_TRUE || value == CL_FALSE);
      state.normalized = value == CL_TRUE;
    } else if (name == CL_SAMPLER_ADDRESSING_MODE) {
      require(value >= CL_ADDRESS_NONE && value <= CL_ADDRESS_MIRRORED_REPEAT);
      state.addressing = static_cast<image::Addressing>(value - CL_ADDRESS_NONE);  // In the same order.
    } else {
      require(name == CL_SAMPLER_FILTER_MODE && (value == CL_FILTER_NEAREST || value == CL_FILTER_LINEAR));
      state.linear = value == CL_FILTER_LINEAR;
    }
  });
  return sampler;
}

}  // namespace

extern "C" {

cl_sampler clCreateSamplerWithProperties(cl_context context, const cl_sampler_properties* properties,
                                         cl_int* status) {
  return entry(status, [&] { return make_sampler(context, properties)->publish(); });
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing,
                           cl_filter_mode filter, cl_int* status) {
  return entry(status, [&] {
    const std::array<cl_sampler_properties, 7> properties{CL_SAMPLER_NORMALIZED_COORDS,
                                                          normalized,
                                                          CL_SAMPLER_ADDRESSING_MODE,
                                                          addressing,
                                                          CL_SAMPLER_FILTER_MODE,
                                                          filter,
                                                          0};
    const auto sampler = make_sampler(context, properties.data());
    sampler->properties.clear();
    return sampler->publish();
  });
}

cl_int clRetainSampler(cl_sampler handle) { return retain<Sampler>(handle); }
cl_int clReleaseSampler(cl_sampler handle) { return release<Sampler>(handle); }

cl_int clGetSamplerInfo(cl_sampler handle, cl_sampler_info name, size_t capacity, void* value, size_t* size) {
  return entry([&] {
    const auto sampler = get<Sampler>(handle);
    const image::Sampler& state = sampler->state;
    const Reply reply(capacity, value, size);
    switch (name) {
      case CL_SAMPLER_REFERENCE_COUNT: return reply.put<cl_uint>(sampler->reference_count());
      case CL_SAMPLER_CONTEXT: return reply.put<cl_context>(sampler->context->handle());
      case CL_SAMPLER_NORMALIZED_COORDS: return reply.put<cl_bool>(state.normalized);
      case CL_SAMPLER_ADDRESSING_MODE:
        return reply.put<cl_addressing_mode>(CL_ADDRESS_NONE + static_cast<cl_uint>(state.addressing));
      case CL_SAMPLER_FILTER_MODE:
        return reply.put<cl_filter_mode>(state.linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST);
      case CL_SAMPLER_PROPERTIES: return reply.list(sampler->properties);
      default: fail(CL_INVALID_VALUE);
    }
  });
}

}  // extern "C"
}  // namespace warpsim::opencl
