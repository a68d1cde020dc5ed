// A sampler object.
#pragma once

#include "image/image.hpp"
#include "opencl/objects/context.hpp"

namespace warpsim::opencl {

struct Sampler : Handled<cl_sampler, CL_INVALID_SAMPLER> {
  std::shared_ptr<Context> context;
  image::Sampler state{.normalized = true, .addressing = image::Addressing::clamp, .linear = false};
  std::vector<cl_sampler_properties> properties;
};

}  // namespace warpsim::opencl
