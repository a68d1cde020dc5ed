// Asynchronous copies, and changes to tensor maps.
#include <cstddef>

#include "exec/async/form.hpp"
#include "lower/translate/tensor_rules.hpp"

namespace warpsim::lower {
namespace {

using exec::BulkForm;
using exec::TensorMap;

/// Fails unless so many operands were used, besides a cache policy.
void expect_operands(Statement& s, std::size_t used) {
  if (s.operand_count() != used + (s.is_written_with("L2::cache_hint") ? 1 : 0))
    s.fail("it has the wrong number of operands");
}

void translate_plain_copy(Translator& t, Statement& s) {
  s.ignore({"shared", "shared::cta", "global"});
  const bool skips_l1 = s.take_one({"ca", "cg"}) == 1;
  const u32 size = t.read_literal(s[2]);
  if (size != 16 && (skips_l1 || (size != 4 && size != 8)))
    s.fail("it can't copy " + std::to_string(size) + " bytes");
  Value wanted = Value::literal(size);
  const bool has_limit = s.operand_count() > (s.is_written_with("L2::cache_hint") ? 4 : 3);
  expect_operands(s, has_limit ? 4 : 3);
  if (has_limit) {
    const ptx::Symbol* symbol = t.symbol_in(ptx::Space::reg, s[3]);
    const bool may_ignore = symbol != nullptr && symbol->type == Type::pred;
    wanted = may_ignore ? t.word(Opcode::select, {kZero, wanted, t.read_predicate(s[3])}) : t.read_word(s[3]);
  }
  const Pair from = read_address(t, s[1]);
  t.append(Opcode::copy_async, {from.low, from.high, read_address(t, s[0]).low, wanted},
           {.size = static_cast<std::uint8_t>(size),
            .cache_hint = skips_l1 ? exec::CacheHint::bypass_l1 : exec::CacheHint::none});
}

void translate_arrival_after_copies(Translator& t, Statement& s) {
  s.ignore({"arrive", "shared", "shared::cta", "b64"});
  const Value address = read_address(t, s[0]).low;
  if (!s.take("noinc")) t.append(Opcode::mbarrier_update, {address, Value::literal(-1), kZero}, kOnMbarrier);
  t.append(Opcode::mbarrier_update, {address, Value::literal(1), kZero}, kOnMbarrier).qualifiers.control =
      static_cast<u32>(exec::Arrival::after_copies);
}

BulkForm take_bulk_form(Statement& s) {
  using enum BulkForm::Direction;
  BulkForm form;
  form.direction = s.take("prefetch")            ? prefetch
                   : s.take("bulk_group")        ? store
                   : s.is_written_with("global") ? load
                                                 : between_groups;
  form.is_multicast = s.take("multicast::cluster");
  if (s.take("tensor")) form.rank = 1 + s.take_one({"1d", "2d", "3d", "4d", "5d"});
  form.is_im2col = s.take_any({"im2col", "im2col_no_offs"}).has_value();
  if (form.is_im2col != 0 && form.rank < 3) s.unsupported();
  if (s.take("reduce")) {
    form.update = static_cast<BulkForm::Update>(
        1 + s.take_one({"add", "min", "max", "inc", "dec", "and", "or", "xor"}));
  }
  if (form.update != BulkForm::Update::none && form.rank == 0) {
    // In the order of TensorMap::Type.
    const auto named = s.take_any({"", "", "u32", "s32", "u64", "s64", "f16", "f32", "f64", "bf16"});
    form.type = static_cast<TensorMap::Type>(named ? *named : s.take_one({"", "", "b32", "", "b64"}));
  }
  s.ignore({"global", "shared:", "L2", "mbarrier:", "tile", "noftz"});
  return form;
}

void translate_bulk_copy(Translator& t, Statement& s) {
  using enum BulkForm::Direction;
  const BulkForm form = take_bulk_form(s);
  const bool has_two_places = form.direction != prefetch;
  const ptx::Operand& far = s[form.direction == load ? 1 : 0];
  Sources sources(BulkForm::kRest, kZero);
  if (has_two_places) sources[BulkForm::kNear] = read_address(t, s[form.direction == load ? 0 : 1]).low;
  const Pair far_address = read_address(t, far);
  sources[BulkForm::kFar] = far_address.low;
  sources[BulkForm::kFar + 1] = far_address.high;

  std::size_t next = has_two_places ? 2 : 1;
  const auto add_words = [&](const ptx::Operand& vector, std::size_t count) {
    for (const ptx::Operand& part : t.elements(vector, count)) sources.push_back(t.read_word(part));
  };
  if (far.parts.size() != (form.rank != 0 ? 2 : 1))
    s.fail("only a tensor has coordinates, and it needs them");
  form.rank != 0 ? add_words(far.parts[1], form.rank) : add_words(s[next++], 1);
  if (form.direction == load || form.direction == between_groups)
    sources[BulkForm::kBarrier] = read_address(t, s[next++]).low;
  if (s.is_written_with("im2col")) add_words(s[next++], form.rank - 2);
  if (form.is_multicast != 0) sources[BulkForm::kRanks] = t.read_word(s[next++]);
  expect_operands(s, next);
  t.function().program.maps_addresses |= form.is_multicast != 0;
  t.append(Opcode::copy_bulk, sources, {.control = form.control()});
}

void replace_field(Translator& t, Statement& s) {
  struct Field {
    std::string_view name;
    u32 offset, bytes, count = 1;
  };
  constexpr std::array kFields{
      Field{"global_address", offsetof(TensorMap, address), 8},
      Field{"rank", offsetof(TensorMap, last_dimension), 1},
      Field{"elemtype", offsetof(TensorMap, type), 1},
      Field{"interleave_layout", offsetof(TensorMap, interleave), 1},
      Field{"swizzle_mode", offsetof(TensorMap, swizzle), 1},
      Field{"fill_mode", offsetof(TensorMap, fills_with_nan), 1},
      Field{"global_stride", offsetof(TensorMap, strides), 8, TensorMap::kMaxRank - 1},
      Field{"global_dim", offsetof(TensorMap, sizes), 4, TensorMap::kMaxRank},
      Field{"box_dim", offsetof(TensorMap, box), 2, TensorMap::kMaxRank},
      Field{"element_stride", offsetof(TensorMap, steps), 1, TensorMap::kMaxRank}};
  s.ignore({"tile", "b1024"});
  const Type type = s.take_type();
  const Field field = *std::ranges::find_if(kFields, [&](const Field& each) { return s.take(each.name); });
  expect_operands(s, field.count > 1 ? 3 : 2);
  const u32 index = field.count > 1 ? t.read_literal(s[1]) : 0;
  if (index >= TensorMap::kMaxRank) s.fail("a tensor has no such dimension");
  Pair value = t.read(s[s.operand_count() - 1], type);
  if (field.name == "elemtype") {
    using enum TensorMap::Type;
    constexpr std::array kTypes{uint8, uint16,  uint32, int32, uint64, int64,   f16,
                                f32,   f32_ftz, f64,    bf16,  tf32,   tf32_ftz};
    const u32 number = t.read_literal(s[1]);
    if (number >= kTypes.size()) s.fail("an H100 has no such type of element");
    value = Pair::literal(static_cast<u32>(kTypes[number]));
  }
  const Space space = s.take("shared::cta") ? Space::shared
                      : s.take("global")    ? Space::global
                                            : Space::generic;
  Sources sources = flatten(space != Space::shared, {read_address(t, s[0])});
  for (const Value word : flatten(is_wide(type), {value})) sources.push_back(word);
  if (index >= field.count) return;  // The last dimension has no stride after it.
  t.append(Opcode::store, sources,
           {.offset = static_cast<i32>(field.offset + index * field.bytes),
            .space = space,
            .size = static_cast<std::uint8_t>(field.bytes)});
}

}  // namespace

void translate_cp(Translator& t, Statement& s) {
  s.ignore({"async", "read", "L2:"});
  const bool is_bulk = s.take("bulk");
  const Qualifiers of_groups{
      .control = static_cast<u32>(is_bulk ? exec::Backlog::bulk_copies : exec::Backlog::copies)};
  if (const auto step = s.take_any({"commit_group", "wait_all", "wait_group"})) {
    if (*step <= 1) t.append(Opcode::commit_group, {}, of_groups);
    if (*step >= 1)
      t.append(Opcode::wait_for_copies, {Value::literal(*step == 1 ? 0 : t.read_literal(s[0]))}, of_groups);
  } else if (is_bulk) {
    translate_bulk_copy(t, s);
  } else {
    s.take("mbarrier") ? translate_arrival_after_copies(t, s) : translate_plain_copy(t, s);
  }
}

void translate_tensormap(Translator& t, Statement& s) {
  if (s.take("replace")) return replace_field(t, s);
  // Each lane copies a word of the map.
  s.ignore({"cp_fenceproxy", "sync", "aligned", "global", "shared::cta", "tensormap:", "release"});
  if (t.read_literal(s[2]) != sizeof(TensorMap)) s.fail("a tensor map has 128 bytes");
  t.append(Opcode::fence, {Value::literal(exec::kAllLanes)},
           {.scope = exec::Scope::group, .waits_for_members = true});
  const Pair own{t.word(Opcode::shift_left, {t.special(exec::Special::lane), Value::literal(2)})};
  const Value word = t.word(Opcode::load, {t.add(false, read_address(t, s[1]), own).low},
                            {.space = Space::shared, .size = 4});
  const Pair to = t.add(true, read_address(t, s[0]), own);
  t.append(Opcode::store, {to.low, to.high, word}, {.size = 4});
  t.append(
      Opcode::fence, {},
      {.scope = s.take_one({"cta", "cluster", "gpu", "sys"}) < 2 ? exec::Scope::group : exec::Scope::device});
}

}  // namespace warpsim::lower
