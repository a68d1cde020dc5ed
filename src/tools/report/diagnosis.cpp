// A unit that is busy most of the time is the bottleneck, and the profile may show that its work is wasted.
// Otherwise the kernel is bound by latency, and the stalls say of what.
#include "report/diagnosis.hpp"

#include "report/waste.hpp"
#include "report/words.hpp"

namespace warpsim::report {
namespace {

constexpr double busy_share = 0.5;  // Of the cycles, for a unit to be the bottleneck.
constexpr double sectors_per_pass = 4;

bool is_beyond_l1(std::string_view unit) { return unit == "crossbar" || unit == "l2" || unit == "dram"; }

double load_store_passes(const LineProfile& line) {
  return line.local_passes + line.global_sectors / sectors_per_pass;
}

/// Atomics on one address take passes as conflicts do, and a loop that retries them diverges.
const Waste& true_waste(const Waste* suspect, const LineProfile& line) {
  return suspect != &uncoalesced && local_contention.is_large_in(line) ? local_contention : *suspect;
}

class Diagnosis {
 public:
  Diagnosis(const stats::LaunchStats& launch, const Places& places) : launch_(launch), places_(places) {
    for (const auto& [reason, slots] : launch.stalls)
      (reason == "no_warps" ? empty_slots_ : held_slots_) += slots;
    for (const auto& unit : launch.utilisation) busiest_ = unit.second > busiest_.second ? unit : busiest_;
  }

  Finding result() const {
    if (!launch_.cycles) return {"not timed", {}, "Functional mode doesn't model time."};
    if (launch_.stalls.empty() && launch_.utilisation.empty())
      return {"estimated",
              {},
              "Its cycles were estimated, with nothing to say what they went to.",
              "Run it with --mode performance."};
    if (auto finding = global_atomics()) return *finding;
    if (auto finding = retried_atomics()) return *finding;
    if (auto finding = split_copies()) return *finding;
    if (busiest_.second >= busy_share) return throughput(busiest_.first, busiest_.second);
    return ratio(launch_.warp_instructions, held_slots_) >= busy_share ? imbalance() : latency();
  }

 private:
  double counter(std::string_view name) const { return stats::figure(launch_.counters, name); }
  double excess(const Waste& waste) const { return places_.sum(waste.spent) - places_.sum(waste.needed); }
  bool is_large(const Waste& waste) const {
    return ratio(excess(waste), places_.sum(waste.spent)) >= wasted_share;
  }

  /// One slice of L2 performs all atomics on an address. It can be the limit while L2 as a whole is idle.
  std::optional<Finding> global_atomics() const {
    constexpr double long_wait = 100, saturated = 0.8;
    const double wait = ratio(counter("atomics.queue_cycles"), counter("atomics.requests"));
    const double busy = ratio(counter("atomics.busy_cycles"), *launch_.cycles);
    const double share_of_sectors = ratio(counter("atomics.global"), launch_.l2_sectors.value_or(0));
    if (wait < long_wait || busy < busy_share) return std::nullopt;
    if (busiest_.second >= saturated && (busiest_.first != "l2" || share_of_sectors < wasted_share))
      return std::nullopt;
    const Place place = places_.with_most([](const LineProfile& line) {
      return line.global_atomics > 0 ? issue_slots(line) + line.global_atomics + line.global_atomic_conflicts
                                     : 0;
    });
    if (stats::figure(launch_.utilisation, "l2") >= busy_share) {
      return Finding{"global atomics", place,
                     fmt::format("Bound by global atomics{}: they keep L2 at {:.0f}% of its peak.",
                                 places_.on(place), stats::figure(launch_.utilisation, "l2") * 100),
                     "Make fewer: add up in registers or local memory first, and let a warp's atomics fall "
                     "on neighbouring words."};
    }
    return Finding{"contended atomics", place,
                   fmt::format("Bound by contended atomics{}: they fall on so few addresses that each waits "
                               "{:.0f} cycles for its turn in L2.",
                               places_.on(place), wait),
                   "Add up within the work-group first, in registers or local memory, and make one atomic "
                   "for each group. Or keep several copies, 128 bytes or more apart."};
  }

  /// A loop of compare-and-swap on local memory spreads its cost over many lines and units.
  std::optional<Finding> retried_atomics() const {
    constexpr double often = 0.03;
    const double conflicts = excess(local_contention);
    if (!is_large(local_contention) || !is_large(divergence) ||
        ratio(conflicts, places_.sum(divergence.needed) * 32) < often)
      return std::nullopt;
    return blame(&local_contention, "Those that fail are tried again");
  }

  /// A cp.async that passes L1 by takes more requests if its rows are padded in local memory.
  std::optional<Finding> split_copies() const {
    const double extra = counter("copies.split_requests"), requests = counter("copies.requests");
    const bool is_in_the_way = busiest_.first == "load_store" || is_beyond_l1(busiest_.first);
    if (ratio(extra, requests) < wasted_share || !is_in_the_way || busiest_.second < busy_share)
      return std::nullopt;
    const Place place = places_.with_most(uncoalesced.spent);
    return Finding{
        "split copies", place,
        fmt::format("Bound by split copies{}: their rows don't line up with the lines of local memory, so "
                    "they take {:.1f} times the requests. That keeps {} at {:.0f}% of its peak.",
                    places_.on(place), ratio(requests, requests - extra),
                    phrase_for(unit_phrases, busiest_.first).words, busiest_.second * 100),
        "Swizzle the tile instead of padding its rows, or copy it with a tensor map."};
  }

  /// The waste, if any, that accounts for much of this unit's work.
  const Waste* waste_in(std::string_view unit) const {
    if (unit == "load_store") {
      const double conflicts = excess(bank_conflicts), scattered = excess(uncoalesced) / sectors_per_pass;
      if (ratio(std::max(conflicts, scattered), places_.sum(load_store_passes)) < wasted_share)
        return nullptr;
      return conflicts > scattered ? &bank_conflicts : &uncoalesced;
    }
    if (is_beyond_l1(unit)) return is_large(uncoalesced) ? &uncoalesced : nullptr;
    const bool diverges = places_.sum([](const LineProfile& line) { return line.divergent_branches; }) > 0;
    return unit != "dispatch" && unit != "tensor" && unit != "bulk" && diverges && is_large(divergence)
               ? &divergence
               : nullptr;
  }

  /// Nothing if there is no waste, or no line has it.
  std::optional<Finding> blame(const Waste* suspect, const std::string& effect) const {
    if (suspect == nullptr) return std::nullopt;
    const Place place = places_.with_most([&](const LineProfile& one) { return suspect->excess(one); });
    if (place.line == 0) return std::nullopt;
    const LineProfile& line = places_.counts().at(place);
    const Waste& waste = true_waste(suspect, line);
    return Finding{
        waste.cause, place,
        fmt::format("Bound by {}{}: {}. {}.", waste.cause, places_.on(place), waste.describe(line), effect),
        waste.advice};
  }

  Finding throughput(const std::string& unit, double share) const {
    const Phrase phrase = phrase_for(unit_phrases, unit);
    const std::string words(phrase.words), advice(phrase.advice);
    const std::string busy = fmt::format("{:.0f}% of its peak", share * 100);
    if (auto finding = blame(waste_in(unit), fmt::format("That keeps {} at {}", words, busy)))
      return *finding;
    if (unit == "dispatch")
      return {words,
              {},
              fmt::format("Bound by {}, at {}: each work-group does very little.", words, busy),
              advice};
    const Place place = places_.with_most(unit == "load_store" ? load_store_passes
                                          : is_beyond_l1(unit) ? uncoalesced.spent
                                                               : issue_slots);
    const std::string where = place.line == 0 ? "" : fmt::format(". It is worst{}", places_.on(place));
    return {words, place, fmt::format("Bound by {}, at {}{}.", words, busy, where), advice};
  }

  std::string emptiness() const {
    return fmt::format("sub-cores hold no warp for {:.0f}% of the time", empty_share() * 100);
  }
  double empty_share() const { return ratio(empty_slots_, empty_slots_ + held_slots_); }

  /// Sub-cores are busy while they have warps, but often have none.
  Finding imbalance() const {
    if (auto finding = blame(waste_in("issue"), fmt::format("Besides, {}", emptiness()))) return *finding;
    return {"uneven work",
            {},
            fmt::format("Bound by uneven or scarce work: {}, and issue in {:.0f}% of the rest.", emptiness(),
                        ratio(launch_.warp_instructions, held_slots_) * 100),
            "Cut the work into more and smaller work-groups, and start the long ones first."};
  }

  /// A warp waits for the slowest of its sectors, so a level counts even if it has only some of them.
  const char* memory_level() const {
    constexpr double sector_bytes = 32, some = 0.2;
    const double loads = launch_.l1_load_sectors.value_or(0),
                 misses = loads - launch_.l1_load_hits.value_or(0);
    if (ratio(launch_.dram_read_bytes.value_or(0) / sector_bytes, loads) > some) return "DRAM";
    return loads == 0 || ratio(misses, loads) > some ? "L2" : "L1";
  }

  /// More warps hide any latency. This says what keeps them away, if anything does.
  std::string way_to_more_warps() const {
    constexpr double low = 0.6;
    if (empty_share() >= busy_share ||
        (counter("occupancy.achieved") > 0 && counter("occupancy.achieved") < launch_.occupancy / 2))
      return "Launch more work-items, since the GPU has room for them. ";
    if (launch_.occupancy >= low || launch_.occupancy_limit.empty()) return "";
    const std::string& limit = launch_.occupancy_limit;
    return fmt::format("Raise the occupancy from {:.0f}% with {}. ", launch_.occupancy * 100,
                       limit == "registers"      ? "fewer registers"
                       : limit == "local_memory" ? "less local memory"
                       : limit == "groups"       ? "larger work-groups"
                                                 : "another size of work-group");
  }

  Finding latency() const {
    stats::Count slots = 0;
    std::string reason = "launch";
    for (const auto& [name, count] : launch_.stalls) {
      if (name != "no_warps" && count > slots) std::tie(reason, slots) = std::tie(name, count);
    }
    const Phrase phrase = phrase_for(stall_phrases, reason);
    const std::string advice(phrase.advice);
    if (reason == "launch")
      return {
          "too little work", {}, "Too little work: most of the time goes to starting work-groups.", advice};

    std::string what(phrase.words);
    if (reason == "global_memory") what += fmt::format(", from as far as {},", memory_level());
    const std::string wait =
        fmt::format("wait for {} in {:.0f}% of their issue slots", what, ratio(slots, held_slots_) * 100);
    const Waste* waste = reason == "memory_queue" ? waste_in("load_store") : nullptr;
    if (reason == "local_memory" && is_large(bank_conflicts)) waste = &bank_conflicts;
    if (auto finding = blame(waste, fmt::format("Warps {}", wait))) return *finding;

    std::string cause = reason == "dependency"
                            ? "arithmetic latency"
                            : reason + (reason.ends_with("_memory") ? " latency" : " stalls");
    std::ranges::replace(cause, '_', ' ');
    const Place place = places_.with_most(
        [&](const LineProfile& one) -> double { return stats::figure(one.stalls, reason); });
    const std::string start = fmt::format("Bound by {}{}: warps {}", cause, places_.on(place), wait);
    if (reason == "scheduler") return {cause, place, start + ".", advice};
    const std::string room =
        empty_share() >= busy_share ? emptiness() : "too few other warps are ready to hide that";
    return {cause, place, fmt::format("{}, and {}.", start, room), way_to_more_warps() + advice};
  }

  const stats::LaunchStats& launch_;
  const Places& places_;
  stats::Shares::value_type busiest_;
  double empty_slots_ = 0;
  double held_slots_ = launch_.warp_instructions;  ///< Of sub-cores that held a warp.
};

}  // namespace

Finding diagnose(const stats::LaunchStats& launch, const Places& places) {
  return Diagnosis(launch, places).result();
}

std::vector<Finding> line_findings(const Places& places) {
  std::vector<Finding> findings;
  for (const auto& [place, line] : places.counts()) {
    for (const Waste* suspect : {&bank_conflicts, &uncoalesced, &divergence}) {
      if (!suspect->is_large_in(line) || (suspect == &divergence && line.divergent_branches == 0)) continue;
      const Waste& waste = true_waste(suspect, line);
      if (findings.empty() || findings.back().place != place || findings.back().cause != waste.cause)
        findings.push_back({waste.cause, place, waste.describe(line), waste.advice});
    }
  }
  return findings;
}

}  // namespace warpsim::report
