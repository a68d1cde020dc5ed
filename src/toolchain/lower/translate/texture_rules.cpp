// Reads, writes and queries of images.
#include "lower/translate/rules.hpp"

namespace warpsim::lower {
namespace {

/// An operation's sources and flags, as far as its image and coordinates give them.
struct ImagePlace {
  Sources sources;
  u32 flags = 0;
};

/// In CUDA the two words of an object's handle. Else an image's handle and the sampler.
ImagePlace read_handle(Translator& t, const std::vector<ptx::Operand>& parts) {
  if (t.is_cuda()) return {flatten(true, {t.read(parts[0], Type::u64)}), exec::kObject};
  return {{t.read_word(parts[0]), parts.size() == 3 ? t.read_word(parts[1]) : kZero}};
}

OperandList parts_of(const ptx::Operand& operand) {
  return operand.kind == ptx::Operand::Kind::vector ? OperandList(operand.parts) : OperandList(&operand, 1);
}

/// Adds three sources, of which `count` are given.
void add_coordinates(Translator& t, Sources& sources, OperandList given, unsigned count, Type type) {
  if (given.size() < count) t.fail("there are too few coordinates");
  for (unsigned d = 0; d < 3; ++d) sources.push_back(d < count ? t.read(given[d], type).low : kZero);
}

/// Then x, y, z and the layer, from `[image, sampler, {coordinates}]`.
ImagePlace take_image_place(Translator& t, Statement& s, const ptx::Operand& operand, Type coordinate_type) {
  const auto cube = t.is_cuda() ? s.take_any({"cube", "acube"}) : std::nullopt;
  const unsigned geometry = cube                  ? 2 + 3 * *cube
                            : s.take("1d_buffer") ? 0
                                                  : s.take_one({"1d", "2d", "3d", "a1d", "a2d"});
  const bool layered = geometry >= 3;
  const unsigned dimensions = geometry % 3 + 1;
  if (operand.kind != ptx::Operand::Kind::address || operand.parts.size() < 2 ||
      parts_of(operand.parts.back()).empty())
    s.fail("an operand must be [image, coordinates]");
  const OperandList given = parts_of(operand.parts.back());
  ImagePlace place = read_handle(t, operand.parts);
  add_coordinates(t, place.sources, given.subspan(layered), dimensions, coordinate_type);
  place.sources.push_back(layered ? t.read_word(given[0]) : kZero);
  if (t.is_cuda()) place.flags |= cube ? exec::kCubemap | 2 * exec::kAxis : dimensions * exec::kAxis;
  return place;
}

/// The level of detail, from the operands after the place.
Value take_detail(Translator& t, Statement& s, const ImagePlace& place) {
  const unsigned given = s.take_any({"base", "level", "grad"}).value_or(0);
  if (s.operand_count() != 2 + given) s.fail("offsets and depth comparisons are not supported");
  if (given < 2) return given == 0 ? kZero : t.read(s[2], Type::f32).low;
  if ((place.flags & exec::kCubemap) != 0) s.fail("gradients on a cubemap are not supported");
  Sources sources{place.sources[0], place.sources[1]};
  for (const std::size_t index : {2, 3})
    add_coordinates(t, sources, parts_of(s[index]), place.flags / exec::kAxis % 4, Type::f32);
  return t.word(Opcode::image_query, sources,
                {.control = static_cast<u32>(exec::ImageQuery::level) | exec::kObject});
}

/// tex and tld4.
void translate_tex(Translator& t, Statement& s) {
  const Type type = s.take_type();
  const Type coordinate_type = s.take_type();
  s.take_one({"v4"});
  ImagePlace place = take_image_place(t, s, s[1], coordinate_type);
  if (is_float(coordinate_type)) place.flags |= exec::kFloatCoordinates;
  if (t.is_cuda()) {
    if (s.opcode() == "tld4")
      place.flags |= exec::kGathers | s.take_one({"r", "g", "b", "a"}) * exec::kGatheredChannel;
    place.sources.push_back(take_detail(t, s, place));
  } else if (s.operand_count() != 2) {
    s.unsupported();
  }
  const Results results =
      t.append(Opcode::image_read, place.sources, {.control = place.flags, .is_invariant = true}, 4).results;
  // The predicate says that the texels are resident.
  const bool has_predicate = s[0].kind == ptx::Operand::Kind::pair;
  if (has_predicate) t.write_predicate(s[0].parts[1], kTrue);
  for (unsigned i = 0; i < 4; ++i)
    t.write(t.elements(has_predicate ? s[0].parts[0] : s[0], 4)[i], type, {Value::reg(results[i])});
}

/// suld and sust. With .b they move a texel's bytes, and with .p a colour.
void translate_surface(Translator& t, Statement& s) {
  s.ignore({"trap", "wb", "ca", "cg", "cs", "cv", "wt"});
  const bool loads = s.opcode() == "suld";
  const bool raw = s.take_one({"p", "b"}) == 1;
  const Type type = s.take_type();
  const unsigned length = s.take_vector_length();
  const unsigned bytes = ptx::size_of(type) * length;
  if (bytes > 16 || (!raw && (bits_of(type) != 32 || t.is_cuda()))) s.unsupported();
  auto [sources, flags] = take_image_place(t, s, s[loads ? 1 : 0], Type::s32);
  if (s.take("zero") && t.is_cuda()) flags |= exec::kZeroOutside;
  if (t.is_cuda() && s.take("clamp")) flags |= exec::kClampsToEdge;
  const Qualifiers qualifiers{.control = flags | (raw ? u32{exec::kRawTexels} : 0),
                              .size = static_cast<std::uint8_t>(bytes)};
  const auto elements = t.elements(s[loads ? 0 : 1], length);
  if (loads) return scatter_words(t, elements, type, t.words(Opcode::image_read, sources, qualifiers));
  if (!t.is_cuda()) sources[1] = Value::literal(t.orders_channels);
  for (const Value word : gather_words(t, elements, type)) sources.push_back(word);
  t.append(Opcode::image_write, sources, qualifiers);
}

void translate_txq(Translator& t, Statement& s) {
  s.take_one({"b32"});
  const u32 query =
      s.take_one({"width", "height", "depth", "array_size", "channel_data_type", "channel_order"});
  t.orders_channels |= s.opcode() == "suq" && query == static_cast<u32>(exec::ImageQuery::channel_order);
  if (s[1].kind != ptx::Operand::Kind::address) s.fail("an operand must be [image]");
  if (t.is_cuda() && query > static_cast<u32>(exec::ImageQuery::layers)) s.unsupported();
  const auto [sources, flags] = read_handle(t, s[1].parts);
  t.write(s[0], Type::b32, {t.word(Opcode::image_query, sources, {.control = query | flags})});
  // What OpenCL knows of a format is in a table, whose address takes some work.
  if (query > static_cast<u32>(exec::ImageQuery::layers)) t.block().code.back().recipe = "uuUuUUEeS";
}

constexpr std::array kTextureRules{Rule{"tex", translate_tex},      Rule{"tld4", translate_tex},
                                   Rule{"suld", translate_surface}, Rule{"sust", translate_surface},
                                   Rule{"txq", translate_txq},      Rule{"suq", translate_txq}};

}  // namespace

Rules texture_rules() { return kTextureRules; }

}  // namespace warpsim::lower
