// Branches, and hints.
#include "lower/translate/rules.hpp"

namespace warpsim::lower {
namespace {

void translate_bra(Translator& t, Statement& s) {
  s.ignore({"uni"});
  t.leave(t.block_at(s[0]));
}

void translate_ret(Translator& t, Statement& s) {
  s.ignore({"uni"});
  t.leave(t.return_block());
}

void translate_exit(Translator& t, Statement&) { t.leave(t.exit_block()); }
void translate_trap(Translator& t, Statement&) { t.append(Opcode::trap, {}, {}); }

void translate_brx(Translator& t, Statement& s) {
  s.ignore({"uni"});
  s.take_one({"idx"});
  std::vector<BlockId> targets;
  for (const ptx::Operand& label : t.table_at(s[1])) targets.push_back(t.block_at(label));
  t.jump_through(t.read_word(s[0]), targets);
}

void translate_nanosleep(Translator& t, Statement& s) {
  s.take_one({"u32"});
  t.append(Opcode::delay, {t.read_word(s[0])}, {.control = static_cast<u32>(exec::DelayKind::sleep)});
}

/// A launch starts only when those before it in its stream have ended, so griddepcontrol has nothing to do.
void translate_hint(Translator&, Statement& s) {
  s.ignore({"global", "local", "L1", "L2", "L2:", "wait", "launch_dependents", "mask"});
}

/// The caches take no notice of a policy.
void translate_createpolicy(Translator& t, Statement& s) {
  s.ignore({"fractional", "range", "cvt", "global", "L2", "L2:", "b64"});
  t.write(s[0], Type::b64, {});
}

constexpr std::array kControlRules{
    Rule{"bra", translate_bra},
    Rule{"brx", translate_brx},
    Rule{"branchtargets", translate_hint},
    Rule{"ret", translate_ret},
    Rule{"exit", translate_exit},
    Rule{"trap", translate_trap},
    Rule{"brkpt", translate_trap},
    Rule{"nanosleep", translate_nanosleep},
    Rule{"prefetch", translate_hint},
    Rule{"prefetchu", translate_hint},
    Rule{"applypriority", translate_hint},
    Rule{"discard", translate_hint},
    Rule{"griddepcontrol", translate_hint},
    Rule{"pmevent", translate_hint},
    Rule{"createpolicy", translate_createpolicy},
};

}  // namespace

Rules control_rules() { return kControlRules; }

}  // namespace warpsim::lower
