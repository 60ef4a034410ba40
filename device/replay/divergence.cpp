// Shows barrier divergence: a round in which nobody in a group can go on, and where each member stood.
#include <fmt/format.h>

#include <algorithm>

#include "device/replay/experiments.h"

namespace clverify::device {
namespace {

constexpr size_t kMostPartiesShown = 4;
constexpr size_t kMostRunsShown = 3;

// Members that stood alike, as runs of consecutive ranks.
struct Party {
  Standing standing;
  std::vector<std::pair<uint64_t, uint64_t>> runs;
  uint64_t members = 0;
};

std::vector<Party> parties_of(const std::vector<Standing>& standings) {
  std::vector<Party> parties;
  for (uint64_t rank = 0; rank < standings.size() && standings[rank].site != kAbsent; ++rank) {
    const Standing own = standings[rank];
    auto party = std::find_if(parties.begin(), parties.end(), [&](const Party& one) {
      return one.standing.site == own.site && one.standing.key == own.key;
    });
    if (party == parties.end()) party = parties.insert(party, {own});
    if (party->runs.empty() || party->runs.back().second + 1 != rank) party->runs.emplace_back(rank, rank);
    party->runs.back().second = rank;
    ++party->members;
  }
  return parties;
}

std::string name_members(const Scene& scene, uint64_t group, const Party& party) {
  std::vector<std::string> runs;
  for (const auto& [first, last] : std::span(party.runs).first(std::min(party.runs.size(), kMostRunsShown))) {
    runs.push_back(scene.name_of_rank({group, first}) +
                   (first == last ? "" : " to " + scene.name_of_rank({group, last})));
  }
  return fmt::format("work-item{} {}{}", party.members == 1 ? "" : "s", fmt::join(runs, ", "),
                     runs.size() < party.runs.size() ? fmt::format(", ... ({} in all)", party.members) : "");
}

Replay describe_divergence(const Rig& rig, const Observation& seen) {
  const uint64_t group = seen.log->divergent_group;
  const std::vector<Party> parties = parties_of(seen.divergence);
  Replay replay{ReplayOutcome::Reproduced, fmt::format("the work-items of {} did not all come to the same barrier",
                                                       rig.scene.name_of_group(group))};
  for (size_t i = 0; i < std::min(parties.size(), kMostPartiesShown); ++i) {
    const uint32_t site = parties[i].standing.site;
    const bool is_repeat = std::any_of(parties.begin(), parties.begin() + static_cast<ptrdiff_t>(i),
                                       [&](const Party& earlier) { return earlier.standing.site == site; });
    replay.evidence.push_back(
        fmt::format("{} {}{}", name_members(rig.scene, group, parties[i]),
                    site == kFinished ? "finished" : "came to " + rig.name_of_site(site & ~kOfSubGroup),
                    is_repeat ? " in another iteration, or with other arguments" : ""));
  }
  if (parties.size() > kMostPartiesShown) {
    replay.evidence.push_back(fmt::format("the rest stood in {} other ways", parties.size() - kMostPartiesShown));
  }
  return replay;
}

bool may_legally_diverge(const Rig& rig, const Observation& seen) {
  return std::any_of(seen.divergence.begin(), seen.divergence.end(), [&](const Standing& standing) {
    return standing.site < kRunnable && rig.scene.kernel()[standing.site & ~kOfSubGroup].sync.may_diverge;
  });
}

}  // namespace

Replay replay_divergence(const Rig& rig) {
  std::string reason;
  for (const Plan& plan : rig.widening_plans()) {
    const Observation seen = rig.run(plan);
    if (seen.log->divergent_groups != 0) {
      if (may_legally_diverge(rig, seen)) throw Unavailable("only part of a sub-group came to a shuffle or ballot");
      return describe_divergence(rig, seen);
    }
    reason = why_cut_short(seen).value_or(
        "every work-item came to the same barriers; a divergence that follows from a race needs another order");
  }
  return {ReplayOutcome::NotObserved, reason};
}

}  // namespace clverify::device
