#include "runtime/command.hpp"

namespace warpsim::runtime {

std::optional<device::Transfer> Command::transfer() const {
  using Kind = device::Transfer::Kind;
  device::Transfer made;
  if (const auto* copy = std::get_if<Copy>(&work)) {
    const bool is_from_device = copy->from.buffer != nullptr, is_to_device = copy->to.buffer != nullptr;
    made.kind = is_from_device == is_to_device ? Kind::copy
                : is_to_device                 ? Kind::host_to_device
                                               : Kind::device_to_host;
    made.bytes = volume(copy->to.extent);
    if (copy->is_between_devices) {
      made.kind = Kind::between_devices;
    } else {
      list_rows(copy->from, made.reads);
    }
    list_rows(copy->to, made.writes);
  } else if (const auto* fill = std::get_if<Fill>(&work)) {
    made = {Kind::fill, volume(fill->box.extent)};
    list_rows(fill->box, made.writes);
  } else if (const auto* migration = std::get_if<Migration>(&work); migration != nullptr && migration->kind) {
    made.kind = *migration->kind;
    for (const Box& box : migration->boxes) {
      made.bytes += volume(box.extent);
      list_rows(box, made.kind == Kind::device_to_host ? made.reads : made.writes);
    }
  }
  if (made.bytes == 0) return std::nullopt;
  made.cost = cost;
  return made;
}

bool Command::reaches_host() const {
  if (const auto* copy = std::get_if<Copy>(&work)) return !copy->to.buffer;
  if (const auto* fill = std::get_if<Fill>(&work)) return !fill->box.buffer;
  if (const auto* migration = std::get_if<Migration>(&work))
    return migration->kind == device::Transfer::Kind::device_to_host;
  return std::holds_alternative<HostCall>(work);
}

}  // namespace warpsim::runtime
