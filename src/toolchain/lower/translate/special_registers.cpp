// Reads PTX's predefined registers.
#include <charconv>

#include "lower/translate/translator.hpp"

namespace warpsim::lower {
namespace {

/// NVIDIA's OpenCL passes a launch's offset and size in %envreg3 to 8. The others that mean something are
/// ours.
Value environment_register(unsigned number) {
  if (number >= 3 && number <= 5) return Value::launch_word(exec::kOffsetLow + number - 3);
  if (number >= 6 && number <= 8) return Value::launch_word(exec::kGroupCount + number - 6);
  if (number >= 29 && number <= 31) return Value::launch_word(exec::kOffsetHigh + number - 29);
  return number == 9 ? Value::launch_word(exec::kDimensions) : kZero;
}

}  // namespace

Value Translator::special(exec::Special which, u32 dimension) {
  return word(Opcode::special, {}, {.control = static_cast<u32>(which) + dimension});
}

Pair Translator::read_special(const std::string& name) {
  using exec::Special;
  const auto inverted = [this](Value mask) { return word(Opcode::bit_xor, {mask, Value::literal(~0U)}); };
  if (const u32 dimension = name.back() - 'x'; dimension < 3) {
    const std::string_view base(name.data(), name.size() - 1);
    if (base == "%tid.") return {special(Special::local_x, dimension)};
    if (base == "%ctaid.") return {special(Special::group_x, dimension)};
    if (base == "%ntid.") return {Value::launch_word(exec::kLocalSize + dimension)};
    if (base == "%nctaid.") return {Value::launch_word(exec::kGroupCount + dimension)};
    if (base == "%clusterid.") return {special(Special::cluster_x, dimension)};
    if (base == "%nclusterid.") return {extra_word(exec::kClusterCount + dimension)};
    if (base == "%cluster_nctaid.") return {extra_word(exec::kClusterSize + dimension)};
    if (base == "%cluster_ctaid.") {
      const Value first = word(Opcode::mad, {special(Special::cluster_x, dimension),
                                             extra_word(exec::kClusterSize + dimension), kZero});
      return {word(Opcode::sub, {special(Special::group_x, dimension), first})};
    }
  }
  if (constexpr std::string_view kPrefix = "%envreg"; name.starts_with(kPrefix)) {
    unsigned number = 0;
    std::from_chars(name.data() + kPrefix.size(), name.data() + name.size(), number);
    // CUDA has the address of a cooperative launch's workspace in %envreg1 and 2, high word first.
    return {number == 2 ? extra_word(exec::kWorkspace) : environment_register(number)};
  }
  if (name == "%clock" || name == "%clock64") return wide(Opcode::clock, {});
  if (name == "%clock_hi") return {wide(Opcode::clock, {}).high};
  if (name == "%laneid") return {special(Special::lane)};
  if (name == "%warpid") return {special(Special::warp)};
  if (name == "%smid") return {special(Special::core)};
  if (name == "%nsmid") return {Value::launch_word(exec::kCoreCount)};
  if (name == "%lanemask_eq") return {special(Special::lanes_equal)};
  if (name == "%lanemask_lt") return {special(Special::lanes_below)};
  if (name == "%lanemask_gt") return {special(Special::lanes_above)};
  if (name == "%lanemask_ge") return {inverted(special(Special::lanes_below))};
  if (name == "%lanemask_le") return {inverted(special(Special::lanes_above))};
  if (name == "%cluster_ctarank") return {special(Special::rank)};
  if (name == "%cluster_nctarank") return {extra_word(exec::kClusterGroups)};
  if (name == "%total_smem_size" || name == "%aggr_smem_size") return {extra_word(exec::kSharedBytes)};
  if (name == "%dynamic_smem_size") {
    const Value end = word(Opcode::add, {extra_word(exec::kSharedBytes), Value::literal(exec::kSharedStart)});
    return {word(Opcode::max_s, {word(Opcode::sub, {end, Value::reg(dynamic_shared_)}), kZero})};
  }
  if (name.starts_with("%globaltimer")) {
    const Pair cycles = wide(Opcode::clock, {});
    const Value rate = extra_word(exec::kCycleTime);
    const Pair scaled =
        wide(Opcode::mad_wide_u, {cycles.low, rate, kZero, word(Opcode::mad, {cycles.high, rate, kZero})});
    const Pair time = wide(Opcode::shift_right64_u, {scaled.low, scaled.high, Value::literal(16)});
    return name.ends_with("_hi") ? Pair{time.high} : time;
  }
  if (name == "%reserved_smem_offset_1") return {reserved_shared_memory()};
  if (name == "%nwarpid") return Pair::literal(64);  // PTX promises only that every %warpid is less.
  if (name == "WARP_SZ") return Pair::literal(exec::kWarpSize);
  fail("the special register " + name + " is not supported");
}

}  // namespace warpsim::lower
