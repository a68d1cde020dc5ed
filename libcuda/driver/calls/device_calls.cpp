// Entry points that start the library and describe devices.
#include <fmt/core.h>

#include <cstring>

#include "cuda/core/attributes.hpp"
#include "cuda/core/context.hpp"

namespace warpsim::cuda {
namespace {

void put_text(const std::string& text, char* place, int size) {
  require(place != nullptr && size > 0);
  place[text.copy(place, size - 1)] = '\0';
}

struct ErrorWords {
  Result code;
  std::string name;
  const char* text;
};

Result describe_error(Result code, const char** place, bool wants_name) {
  static const std::vector<ErrorWords> known = [] {
    std::vector<ErrorWords> list{
        {Result::success, "CUDA_SUCCESS", "no error"},
#define ERROR(code, name, runtime_name, text) {Result::name, "CUDA_ERROR_" #name, text},
#define RUNTIME_ERROR(code, name, runtime_name, text)
#include "cuda/abi/errors.def"
#undef ERROR
#undef RUNTIME_ERROR
    };
    for (ErrorWords& each : list) {
      for (char& letter : each.name) letter = letter >= 'a' ? letter - 'a' + 'A' : letter;
    }
    return list;
  }();
  const auto found = std::ranges::find(known, code, &ErrorWords::code);
  store(place, found == known.end() ? nullptr : wants_name ? found->name.c_str() : found->text);
  return place != nullptr && found != known.end() ? Result::success : Result::invalid_value;
}

}  // namespace

extern "C" {

Result cuInit(unsigned flags) {
  return entry([&] { require(flags == 0); }, true);
}

Result cuDriverGetVersion(int* version) {
  store(version, kVersion);
  return version != nullptr ? Result::success : Result::invalid_value;
}

Result cuGetErrorName(Result code, const char** name) { return describe_error(code, name, true); }
Result cuGetErrorString(Result code, const char** text) { return describe_error(code, text, false); }

Result cuDeviceGetCount(int* count) {
  return answer(count, [] { return library().devices.size(); });
}

Result cuDeviceGet(int* device, int ordinal) {
  return answer(device, [&] { return device_at(ordinal).primary->ordinal; });
}

Result cuDeviceGetName(char* name, int size, int device) {
  return entry([&] {
    device_at(device);
    put_text(gpu().answers_as_nvidia() ? gpu().device.name : "warpsim " + gpu().name, name, size);
  });
}

Result cuDeviceGetUuid_v2(char* uuid, int device) {
  return entry([&] {
    const std::string text = fmt::format("warpsim gpu {:04}", device_at(device).index);
    text.copy(&given(uuid), text.size());
  });
}

Result cuDeviceGetPCIBusId(char* id, int size, int device) {
  return entry([&] { put_text(fmt::format("0000:{:02X}:00.0", bus_of(device)), id, size); });
}

Result cuDeviceGetByPCIBusId(int* device, const char* id) {
  return answer(device, [&] {
    const std::string text = &given(id);
    const bool has_domain = std::ranges::count(text, ':') == 2;
    const Uint64 bus = std::strtoul(text.c_str() + (has_domain ? text.find(':') + 1 : 0), nullptr, 16);
    int ordinal = 0;
    while (bus_of(ordinal) != bus) ++ordinal;
    return ordinal;
  });
}

Result cuDeviceTotalMem_v2(Size* bytes, int device) {
  return answer(bytes, [&] {
    device_at(device);
    return gpu().dram.size;
  });
}

Result cuDeviceGetAttribute(int* value, int attribute, int device) {
  return answer(value, [&] { return device_attribute(static_cast<Attribute>(attribute), device); });
}

Result cuDeviceComputeCapability(int* major, int* minor, int device) {
  return entry([&] {
    given(major) = device_attribute(Attribute::major, device);
    given(minor) = device_attribute(Attribute::minor, device);
  });
}

Result cuDeviceGetTexture1DLinearMaxWidth(Size* width, ElementType type, unsigned channels, int device) {
  return answer(width, [&] {
    size_of({type, channels});
    return device_attribute(Attribute::linear_texture_width, device);
  });
}

Result cuDeviceCanAccessPeer(int* can, int device, int peer) {
  return answer(can, [&] { return &device_at(device) != &device_at(peer) ? 1 : 0; });
}

/// Every link has rank 0, and can do all that is asked about.
Result cuDeviceGetP2PAttribute(int* value, int attribute, int device, int peer) {
  return answer(value, [&] {
    require(&device_at(device) != &device_at(peer), Result::invalid_device);
    require(attribute >= 1 && attribute <= 5);
    return attribute == 1 || attribute == 5 ? 0 : 1;
  });
}

// Every launch has statistics, so there is nothing to turn on.
Result cuProfilerStart() {
  return entry([] { current_context(); });
}
Result cuProfilerStop() { return cuProfilerStart(); }

}  // extern "C"
}  // namespace warpsim::cuda
