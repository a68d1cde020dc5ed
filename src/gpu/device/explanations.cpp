#include "device/explanations.hpp"

#include <fmt/format.h>

#include <set>

#include "device/kernel_code.hpp"
#include "exec/generic_address.hpp"

namespace warpsim::device {
namespace {

using exec::Opcode;

std::string counted(std::uint64_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

bool is_copy(const exec::Op& op) { return op.opcode == Opcode::copy_async || op.opcode == Opcode::copy_bulk; }
bool only_reads(const exec::Op& op) {
  return op.opcode != Opcode::atomic && op.opcode != Opcode::mbarrier_update &&
         (op.result_count != 0 || op.opcode == Opcode::mbarrier_wait);
}

const char* verb_of(const exec::Op& op) {
  if (op.opcode == Opcode::atomic || op.opcode == Opcode::mbarrier_update) return "updated";
  return is_copy(op) ? "copied" : only_reads(op) ? "read" : "wrote";
}

std::string offset_text(exec::i64 offset, const std::string& name, std::uint64_t size) {
  return fmt::format("offset {} of {} ({})", offset, name, counted(size, "byte"));
}

}  // namespace

std::string Explainer::line_of(exec::u32 pc) const {
  return launch_.kernel->code->source->line_of(grid_.program(), pc);
}

std::string Explainer::place_of(exec::u32 pc) const {
  return fmt::format("kernel {}, {}", launch_.kernel->name, line_of(pc));
}

std::string Explainer::name_of(exec::WorkItem who) const {
  const exec::GridShape& shape = grid_.shape();
  std::vector<std::uint64_t> id;
  for (unsigned d = 0; d < shape.dimensions; ++d) {
    id.push_back(shape.offset[d] + who.group % shape.groups[d] * shape.local_size[d] +
                 who.item % shape.local_size[d]);
    who = {who.group / shape.groups[d], static_cast<exec::u32>(who.item / shape.local_size[d])};
  }
  return fmt::format("work-item ({})", fmt::join(id, ", "));
}

std::string Explainer::name_of_argument(std::size_t index) const {
  return fmt::format("argument {} '{}'", index, launch_.kernel->parameters[index].name);
}

/// In terms of the nearest buffer, since that is most likely the one that was meant.
std::string Explainer::global_text(Address address) const {
  constexpr std::uint64_t kNear = std::uint64_t{1} << 36;
  std::uint64_t least = address >> 31 == 0 ? 0 : kNear;
  std::string text =
      fmt::format("address {:#x}, which is {}", address,
                  address < exec::kLaunchWordsAddress ? "an offset from a null pointer" : "in no buffer");
  std::set<Address> named;
  const auto consider = [&](const BufferArgument& buffer, const std::string& name) {
    if (!buffer.allocation) return;
    named.insert(buffer.allocation->address());
    const std::uint64_t size = buffer.allocation->size() - buffer.offset;
    const auto offset = static_cast<exec::i64>(address - buffer.allocation->address() - buffer.offset);
    const std::uint64_t bytes = offset;
    const std::uint64_t distance = offset < 0 ? -bytes : bytes < size ? 0 : bytes - size + 1;
    if (distance >= least) return;
    least = distance;
    text = offset_text(offset, name, size);
  };
  for (std::size_t index = 0; index < launch_.arguments.size(); ++index) {
    if (const auto* buffer = std::get_if<BufferArgument>(&launch_.arguments[index])) {
      consider(*buffer, name_of_argument(index));
    }
  }
  consider({launch_.kernel->code->variables}, "the program's variables");
  for (const auto& other : launch_.kernel->code->memory.around(address)) {
    if (!other || named.contains(other->address())) continue;
    consider({other},
             other->is_shared() ? "a block of shared virtual memory" : "a buffer that is not an argument");
  }
  return text;
}

std::string Explainer::local_text(exec::i64 offset) const {
  const std::uint64_t own_bytes = launch_.kernel->local_bytes;
  std::string text = own_bytes == 0 ? "" : offset_text(offset, "the kernel's local variables", own_bytes);
  if (const std::uint64_t dynamic = launch_.dynamic_local_bytes; dynamic != 0) {
    const auto start = static_cast<exec::i64>(local_memory_bytes(*launch_.kernel, {}, dynamic) - dynamic);
    if (offset >= start || text.empty())
      text = offset_text(offset - start, "the dynamic shared memory", dynamic);
  }
  std::vector<Argument> so_far;
  for (const Argument& argument : launch_.arguments) {
    so_far.push_back(argument);
    const auto* local = std::get_if<LocalArgument>(&argument);
    if (local == nullptr) continue;
    const auto start = static_cast<exec::i64>(local_memory_bytes(*launch_.kernel, so_far) - local->size);
    if (offset >= start || text.empty()) {
      text = offset_text(offset - start, "local " + name_of_argument(so_far.size() - 1), local->size);
    }
  }
  return text.empty() ? offset_text(offset, "local memory", 0) : text;
}

std::string Explainer::access_text(exec::WorkItem who, exec::u32 pc, Address address) const {
  const exec::Op& op = op_at(pc);
  if (op.opcode == Opcode::image_write || op.opcode == Opcode::image_read) {
    return fmt::format("{} {} outside an image", name_of(who), verb_of(op));
  }
  const exec::Space space = exec::space_of(address);
  const auto offset = static_cast<exec::i32>(address);
  const std::string where = space == exec::Space::global ? global_text(address)
                            : space == exec::Space::shared
                                ? local_text(exec::i64{offset} - exec::kSharedStart)
                                : offset_text(offset, "its private memory", grid_.program().stack_bytes);
  return fmt::format("{} {} {} at {}", name_of(who), verb_of(op),
                     op.qualifiers.size != 0 ? counted(op.qualifiers.size, "byte") : "bytes", where);
}

Warning Explainer::explain(exec::u32 pc, const exec::BadAccesses& accesses) const {
  const exec::Op& op = op_at(pc);
  const Address address = exec::generic_address(op.qualifiers.space, accesses.address);
  const bool is_inside = exec::space_of(address) == exec::Space::stack &&
                         (address & UINT32_MAX) + op.qualifiers.size <= grid_.program().stack_bytes;
  if (is_copy(op)) {
    return {fmt::format("{}: copy out of bounds", place_of(pc)),
            access_text(accesses.who, pc, address) + "; what lay outside read as zero, or was not written"};
  }
  const bool reads = only_reads(op);
  return {fmt::format("{}: {} {}", place_of(pc), reads ? "read" : "write",
                      !is_inside                    ? "out of bounds"
                      : op.opcode == Opcode::atomic ? "that is atomic, in private memory"
                                                    : "that is misaligned, in private memory"),
          fmt::format("{}; {}", access_text(accesses.who, pc, address),
                      grid_.is_in_shared_allocation(address, op.qualifiers.size)
                          ? "the GPU's padding made it harmless"
                      : reads ? "what lay outside read as zero"
                              : "what lay outside was not written")};
}

Warning Explainer::explain(const check::Defect& defect) const {
  using enum check::Defect::Kind;
  const auto [who, pc] = defect.party;
  const check::Party& other = defect.other;
  const auto warning = [&](const char* kind, const std::string& detail) {
    return Warning{fmt::format("{}: {}", place_of(pc), kind), detail};
  };
  if (defect.kind == divergent_barrier) {
    return warning(
        "barrier divergence",
        fmt::format("{} waits here, but {} {}", name_of(who), name_of(other.who),
                    other.pc == check::Defect::kNowhere ? "has ended"
                                                        : "waits at the barrier at " + line_of(other.pc)));
  }
  const std::string access = access_text(who, pc, defect.address);
  if (defect.kind == misaligned) return warning("misaligned access", access);
  if (defect.kind == uninitialised_read)
    return warning("uninitialised read", access + ", where nothing has written");
  if (defect.kind == unawaited_copy) {
    return warning("copy not waited for",
                   fmt::format("{}, which the copy that {} began at {} may still be using", access,
                               name_of(other.who), line_of(other.pc)));
  }
  return warning("data race", fmt::format("{}, which {} {} at {}", access, name_of(other.who),
                                          verb_of(op_at(other.pc)), line_of(other.pc)));
}

std::string Explainer::explain(const exec::Trap& trap) const {
  if (is_copy(op_at(trap.pc))) {
    return fmt::format(
        "{}: bad copy: {} gave a size that is no multiple of 16 bytes, or no valid tensor map of this rank "
        "and mode",
        place_of(trap.pc), name_of(trap.who));
  }
  constexpr std::pair<const char*, const char*> kWords[] = {
      {"trap", "ended the launch"},
      {"stack overflow", "recursed too deeply"},
      {"assertion", "failed it"},
      {"bad call", "called through a pointer to no function of that type"}};
  const auto [kind, deed] = kWords[op_at(trap.pc).qualifiers.control];
  return fmt::format("{}: {}: {} {}", place_of(trap.pc), kind, name_of(trap.who), deed);
}

std::string Explainer::explain_halt(const exec::Findings& findings, exec::Progress limits) const {
  constexpr std::size_t kMaxPlaces = 8;
  const bool by_cycles = findings.halt == exec::Halt::cycle_limit;
  std::string text =
      fmt::format("kernel {}: {}", launch_.kernel->name,
                  findings.halt == exec::Halt::deadlock
                      ? "deadlock: every work-group on the GPU goes round a loop in which nothing changes"
                  : findings.halt == exec::Halt::blocked
                      ? "deadlock: warps wait at barriers that nothing can open"
                      : fmt::format("stopped by --max-{} {}", by_cycles ? "cycles" : "instructions",
                                    by_cycles ? limits.cycles : limits.warp_instructions));

  std::map<std::string, exec::Waiters> lines;
  for (const auto& [pc, waiters] : findings.waiting) {
    // An operation that the compiler made up has no line. The next one that has is close enough.
    exec::u32 at = pc;
    const auto& annotations = grid_.program().annotations;
    while (at < annotations.size() && annotations[at].site == 0) ++at;
    exec::Waiters& sum =
        lines[(waiters.at_barrier ? "the barrier at " : "") + line_of(at < annotations.size() ? at : pc)];
    sum = {sum.warps + waiters.warps, sum.warps == 0 ? waiters.who : std::min(sum.who, waiters.who)};
  }
  std::vector<std::pair<std::string, exec::Waiters>> places(lines.begin(), lines.end());
  std::ranges::stable_sort(places, std::greater(), [](const auto& place) { return place.second.warps; });
  for (std::size_t i = 0; i < std::min(places.size(), kMaxPlaces); ++i) {
    const auto& [line, waiters] = places[i];
    text += fmt::format("\n  {} at {}, from {}", counted(waiters.warps, "warp"), line, name_of(waiters.who));
  }
  if (places.size() > kMaxPlaces)
    text += fmt::format("\n  and others at {}", counted(places.size() - kMaxPlaces, "more line"));
  return text;
}

}  // namespace warpsim::device
