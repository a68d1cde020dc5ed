// Mbarriers, the stores that signal them, and the fences between proxies.
#include "exec/async/form.hpp"
#include "lower/translate/tensor_rules.hpp"

namespace warpsim::lower {
namespace {

void update_mbarrier(Translator& t, Statement& s, exec::Arrival kind) {
  s.ignore({"noComplete"});
  const Value last = s.operand_count() > 2 ? t.read_word(s[2]) : Value::literal(1);
  const bool expects = s.take("expect_tx");
  Qualifiers qualifiers = kOnMbarrier;
  qualifiers.control = static_cast<u32>(kind);
  const Sources sources{read_address(t, s[1]).low, expects ? Value::literal(1) : last,
                        expects ? last : kZero};
  if (s[0].kind == ptx::Operand::Kind::sink)
    return void(t.append(Opcode::mbarrier_update, sources, qualifiers));
  t.write(s[0], Type::b64, t.wide(Opcode::mbarrier_update, sources, qualifiers));
}

void translate_mbarrier(Translator& t, Statement& s) {
  s.ignore({"b64", "shared", "shared:", "cta", "cluster", "acquire", "release", "relaxed"});
  if (const auto kind = s.take_any({"arrive", "arrive_drop"}))
    return update_mbarrier(t, s, static_cast<exec::Arrival>(*kind));
  if (s.take("pending_count")) {
    const Value mask = Value::literal((1U << exec::kArrivalBits) - 1);
    return t.write(s[0], Type::u32, {t.word(Opcode::bit_and, {t.read(s[1], Type::b64).low, mask})});
  }
  if (s.take_any({"test_wait", "try_wait"})) {
    const Value parity =
        s.take("parity") ? t.read_word(s[2])
                         : t.word(Opcode::shift_right_u, {t.read(s[2], Type::b64).high, Value::literal(31)});
    return t.write_predicate(
        s[0], t.predicate(Opcode::mbarrier_test, {read_address(t, s[1]).low, parity}, kOnMbarrier));
  }
  const Value address = read_address(t, s[0]).low;
  if (s.take("inval")) return;
  const Value count = t.read_word(s[1]);
  if (s.take("init")) {
    const Value low = t.word(Opcode::mad, {count, Value::literal((1U << exec::kArrivalBits) + 1), kZero});
    const Value high = t.word(Opcode::shift_right_u, {count, Value::literal(32 - exec::kArrivalBits)});
    return void(t.append(Opcode::store, {address, low, high}, {.space = Space::shared, .size = 8}));
  }
  const bool completes = s.take_one({"expect_tx", "complete_tx"}) == 1;
  t.append(Opcode::mbarrier_update, {address, kZero, completes ? t.word(Opcode::sub, {kZero, count}) : count},
           kOnMbarrier);
}

/// st.async and red.async.
void translate_signalled_write(Translator& t, Statement& s) {
  s.ignore({"async", "weak", "relaxed", "cluster", "shared::cluster", "mbarrier:"});
  const Type type = s.take_type();
  const Values words = gather_words(t, t.elements(s[1], s.take_vector_length()), type);
  if (words.size() > 4) s.unsupported();
  Qualifiers qualifiers{.space = Space::shared, .size = static_cast<std::uint8_t>(4 * words.size())};
  if (s.opcode() == "red") qualifiers.control = static_cast<u32>(take_atomic_kind(s, type, Space::shared));
  Sources sources{read_address(t, s[0]).low};
  sources.insert(sources.end(), words.begin(), words.end());
  t.append(s.opcode() == "red" ? Opcode::atomic : Opcode::store, sources, qualifiers);
  t.append(Opcode::mbarrier_update, {read_address(t, s[2]).low, kZero, Value::literal(-qualifiers.size)},
           kOnMbarrier);
}

/// Memory has one copy of the data, so these matter only for their time, which is that of ptxas's MEMBAR.
void translate_proxy_fence(Translator& t, Statement& s) {
  const bool is_for_device =
      s.is_written_with("tensormap::generic")
          ? s.take("release") && s.take_any({"gpu", "sys"})
          : s.take_any({"async", "alias"}) && !s.take_any({"shared::cta", "shared::cluster"});
  s.ignore({"proxy", "mbarrier_init", "async:", "tensormap:", "sync_restrict:", "global", "acquire",
            "release", "cta", "cluster", "gpu", "sys"});
  t.append(Opcode::fence, {}, {.scope = is_for_device ? exec::Scope::device : exec::Scope::group});
}

void translate_map_prefetch(Translator&, Statement& s) { s.ignore({"tensormap", "const", "param"}); }

constexpr std::array kAsyncRules{
    Rule{"mbarrier", translate_mbarrier},   Rule{"cp", translate_cp},
    Rule{"tensormap", translate_tensormap}, Rule{"st", translate_signalled_write},
    Rule{"red", translate_signalled_write}, Rule{"fence", translate_proxy_fence},
    Rule{"membar", translate_proxy_fence},  Rule{"prefetch", translate_map_prefetch},
};

}  // namespace

Pair read_address(Translator& t, const ptx::Operand& operand) {
  if (operand.kind != ptx::Operand::Kind::address) t.fail("an operand must be an address");
  return t.add(true, t.read(operand.parts[0], Type::u64), Pair::literal(operand.value));
}

Rules async_rules(const Statement& statement) {
  constexpr std::array<std::string_view, 5> kMarks{"async", "proxy", "mbarrier_init", "tensormap",
                                                   "mbarrier"};
  const bool is_marked = std::ranges::any_of(kMarks, [&](std::string_view mark) {
    return statement.opcode() == mark || statement.is_written_with(mark);
  });
  return is_marked ? kAsyncRules : Rules();
}

}  // namespace warpsim::lower
