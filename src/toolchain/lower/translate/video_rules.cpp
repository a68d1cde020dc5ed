// Video instructions, and the other integer instructions that work on parts of words.
#include "exec/ops/video.hpp"
#include "lower/translate/rules.hpp"

namespace warpsim::lower {
namespace {

using exec::Video;

ptx::Operand register_of(const ptx::Operand& operand) {
  return operand.kind == ptx::Operand::Kind::field ? operand.parts[0] : operand;
}

/// An operand's selector: `.b3210` has the width 0, and the places 0, 1, 2 and 3.
struct Selector {
  Selector(const Statement& s, std::size_t index, u32 elements)
      : width(elements == 1   ? 2
              : elements == 2 ? 1
                              : 0) {
    const std::string name = s[index].kind == ptx::Operand::Kind::field ? s[index].name : "";
    if (name.empty()) {
      for (u32 place = 0; place < elements; ++place)
        places.push_back(place + (index == 2 && elements > 1 ? elements : 0));
      return;
    }
    const u32 named = name[0] == 'h' ? 1 : 0;
    for (std::size_t at = name.size(); at-- > 1;) places.push_back(name[at] - '0');
    const u32 range = (index == 0 || elements == 1 ? 4 : 8) >> named;
    if ((elements > 1 && named != width) || std::ranges::max(places) >= range || places.size() > elements ||
        (index != 0 && places.size() != elements))
      s.fail("the selector ." + name + " doesn't fit");
    width = named;
  }

  /// As exec::Video wants them.
  u32 bytes(u32 first) const {
    u32 packed = 0;
    for (std::size_t i = 0; i < places.size(); ++i) packed |= (first + (places[i] << width)) << 4 * i;
    return packed;
  }

  u32 width;
  std::vector<u32> places;
};

Value append_video(Translator& t, Video video, u32 selectors, const Sources& sources, Recipe recipe) {
  Inst& inst = t.append(Opcode::video, sources,
                        {.control = std::bit_cast<u32>(video), .offset = static_cast<i32>(selectors)}, 1);
  inst.recipe = recipe;
  return Value::reg(inst.results[0]);
}

void take_mad_modifiers(Statement& s, Video& video) {
  const bool negates = s[1].negated != s[2].negated;
  video.flags = (s.take("po") ? Video::kPlusOne : 0) | (negates ? Video::kNegatesProduct : 0) |
                (s[3].negated ? Video::kNegatesAddend : 0);
  video.scale = s.take("shr7") ? 7 : s.take("shr15") ? 15 : 0;
  video.is_signed = video.a_is_signed != 0 || video.b_is_signed != 0 || negates || s[3].negated;
}

void translate_video(Translator& t, Statement& s) {
  constexpr std::array<std::string_view, 10> kNames{"vadd",  "vsub", "vabsdiff", "vmin", "vmax",
                                                    "vavrg", "vshl", "vshr",     "vmad", "vset"};
  constexpr std::array<u32, 6> kRelations{exec::kEqual,   exec::kLess | exec::kGreater,
                                          exec::kLess,    exec::kLess | exec::kEqual,
                                          exec::kGreater, exec::kGreater | exec::kEqual};
  constexpr std::array kSeconds{Video::add, Video::least, Video::greatest, Video::none};
  Video video;
  video.kind =
      std::ranges::find_if(kNames, [&](auto name) { return s.opcode().starts_with(name); }) - kNames.begin();
  video.elements = s.opcode().ends_with('2') ? 2 : s.opcode().ends_with('4') ? 4 : 1;
  video.is_signed = video.kind != Video::compare && is_signed(s.take_type());
  video.a_is_signed = is_signed(s.take_type());
  video.b_is_signed = is_signed(s.take_type());
  video.saturates = s.take("sat");
  video.second = kSeconds[s.take_any({"add", "min", "max"}).value_or(3)];
  if (video.kind == Video::compare)
    video.flags = kRelations[s.take_one({"eq", "ne", "lt", "le", "gt", "ge"})];
  if (video.kind == Video::left || video.kind == Video::right) video.flags = s.take_one({"clamp", "wrap"});
  if (video.kind == Video::mad) take_mad_modifiers(s, video);

  const Selector result(s, 0, video.elements), a(s, 1, video.elements), b(s, 2, video.elements);
  video.a_width = a.width;
  video.b_width = b.width;
  video.result_width = result.width;
  video.written = 0;
  for (const u32 place : result.places) video.written |= 1U << place;
  const Sources sources{t.read_word(register_of(s[1])), t.read_word(register_of(s[2])),
                        s.operand_count() == 4 ? t.read_word(register_of(s[3])) : kZero};
  // The GPU has an instruction only for distances. It does the rest an element at a time.
  constexpr Recipe kByElement = "AaAAaaAAaaAAaaAA";
  const Recipe recipe =
      kByElement.first(video.kind == Video::distance && video.elements != 2 ? 1 : 4 * video.elements);
  const u32 selectors = a.bytes(0) | b.bytes(video.elements == 1 ? 4 : 0) << 16;
  t.write(register_of(s[0]), Type::b32, {append_video(t, video, selectors, sources, recipe)});
}

/// add, min and max on two halves, or with .relu.
void translate_halves(Translator& t, Statement& s) {
  constexpr u32 kBothHalves = 0x0064'0020;
  const unsigned type = s.take_one({"u16x2", "s16x2", "s32"});
  const auto step = [&](u32 kind, Value a, Value b) {
    if (type == 2) return t.word(kind == Video::least ? Opcode::min_s : Opcode::max_s, {a, b});
    const Video video{.kind = kind,
                      .elements = 2,
                      .a_width = 1,
                      .b_width = 1,
                      .result_width = 1,
                      .a_is_signed = type,
                      .b_is_signed = type,
                      .written = 3};
    return append_video(t, video, kBothHalves, {a, b, kZero}, "A");
  };
  const Value value = step(s.opcode() == "add"   ? Video::add
                           : s.opcode() == "min" ? Video::least
                                                 : Video::greatest,
                           t.read_word(s[1]), t.read_word(s[2]));
  t.write(s[0], Type::b32, {s.take("relu") ? step(Video::greatest, value, kZero) : value});
}

void translate_fns(Translator& t, Statement& s) {
  s.take_one({"b32"});
  t.write(s[0], Type::b32,
          {t.word(Opcode::find_set_bit, {t.read_word(s[1]), t.read_word(s[2]), t.read_word(s[3])})});
}

}  // namespace

const Rule* video_rule(const Statement& statement) {
  static constexpr Rule kVideo{"", translate_video}, kHalves{"", translate_halves}, kFns{"", translate_fns};
  const std::string& opcode = statement.opcode();
  if (opcode.starts_with('v')) return opcode == "vote" ? nullptr : &kVideo;
  if (opcode == "fns") return &kFns;
  const bool has_halves = statement.is_written_with("u16x2") || statement.is_written_with("s16x2");
  return has_halves || (statement.is_written_with("relu") && statement.is_written_with("s32")) ? &kHalves
                                                                                               : nullptr;
}

}  // namespace warpsim::lower
