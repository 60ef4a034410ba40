// Shows a race in three steps.
//
// 1. Run the launch as it is. The two actors log each access to the contested byte, with their barrier intervals.
// 2. Pick two logged accesses that conflict, and that no barrier separates.
// 3. Run twice more, holding each actor just before that access until the other is there too, and letting first one
//    and then the other go first. Then compare the results.
//
// Step 2 is evidence enough unless atomics might order the two. Then they must meet in step 3, and a result must
// change.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "device/replay/experiments.h"

namespace clverify::device {
namespace {

using AccessPair = std::array<uint32_t, 2>;  // for each actor, an index in its log

// From least to most.
enum class Sighting : uint8_t { NoAccess, Ordered, NeverMet, MetToNoEffect, Unordered, ResultChanged };

struct Attempt {
  Sighting sighting = Sighting::NoAccess;
  std::string reason;
  std::vector<std::string> evidence;
};

class RaceExperiment {
 public:
  RaceExperiment(const Rig& rig, const Plan& plan, Variation variation)
      : rig_(rig), plan_(plan), variation_(variation) {}

  Attempt run() const {
    const Observation natural = rig_.run(plan_, variation_);
    const std::optional<AccessPair> logged = find_pair(*natural.log);
    // One actor's access may depend on its coming before the other's, so holds are worth a try without a pair too.
    const bool has_both = natural.log->access_count[0] != 0 && natural.log->access_count[1] != 0;
    if (!logged && natural.log->access_count[0] + natural.log->access_count[1] == 0) return explain_absence(natural);
    const AccessPair held = logged.value_or(AccessPair{0, 0});
    const Observation first = run_held(held, 0);
    const bool met = have_met(first, held);
    if (!logged && !met) return has_both ? explain_order(natural) : explain_absence(natural);

    Attempt attempt{Sighting::Unordered, {}, describe_pair(met ? *first.log : *natural.log, held)};
    if (met) {
      attempt.evidence.emplace_back("held just before these accesses, both were there at the same time");
      if (const auto change = find_change(natural, first, run_held(held, 1), held)) {
        attempt.sighting = Sighting::ResultChanged;
        attempt.evidence.push_back(*change);
        return attempt;
      }
    }
    if (!rig_.sites.atomics_may_order) return attempt;
    attempt.sighting = met ? Sighting::MetToNoEffect : Sighting::NeverMet;
    attempt.reason =
        met ? "both accesses happened, but atomics might order them, and no result changed"
            : "both accesses happened, but atomics kept one after the other; a missing fence or too narrow a "
              "scope shows only if the device reorders or caches these accesses";
    return attempt;
  }

 private:
  const ir::Instruction& instruction_of(const LoggedAccess& access) const { return rig_.scene.kernel()[access.site]; }
  std::string actor_name(size_t actor) const { return rig_.scene.name_of(plan_.actors[actor]); }
  bool share_group() const { return plan_.actors[0].group == plan_.actors[1].group; }

  bool is_atomic(const LoggedAccess& access) const {
    const ir::Instruction& instruction = instruction_of(access);
    return instruction.op == ir::Op::Atomic || (instruction.op == ir::Op::Load && instruction.flags.is_volatile);
  }

  bool conflict(const LoggedAccess& a, const LoggedAccess& b) const {
    return (a.writes != 0 || b.writes != 0) && !(is_atomic(a) && is_atomic(b));
  }

  bool are_unordered(const LoggedAccess& a, const LoggedAccess& b) const {
    if (!share_group()) return true;
    const unsigned size = rig_.scene.sub_group_size();
    const bool share_sub_group = plan_.actors[0].local_id / size == plan_.actors[1].local_id / size;
    const bool either_is_async = instruction_of(a).op == ir::Op::AsyncCopy || instruction_of(b).op == ir::Op::AsyncCopy;
    return a.interval == b.interval && !either_is_async &&
           (!share_sub_group || a.sub_group_interval == b.sub_group_interval);
  }

  // The earliest of the pairs that are most like the witness's.
  std::optional<AccessPair> find_pair(const Log& log) const {
    std::array<std::vector<int>, 2> likeness;
    for (size_t actor = 0; actor < 2; ++actor) {
      const checker::Actor& expected = rig_.scene.witness.actors[actor];
      for (const LoggedAccess& access : std::span(log.accesses[actor], log.access_count[actor])) {
        const bool is_on_line = instruction_of(access).range.place().line == expected.place.line;
        likeness[actor].push_back((is_on_line ? 2 : 0) + ((access.writes != 0) == expected.writes ? 1 : 0));
      }
    }
    std::optional<AccessPair> best;
    int best_likeness = -1;
    for (uint32_t i = 0; i < likeness[0].size(); ++i) {
      for (uint32_t j = 0; j < likeness[1].size(); ++j) {
        const LoggedAccess& a = log.accesses[0][i];
        const LoggedAccess& b = log.accesses[1][j];
        if (likeness[0][i] + likeness[1][j] <= best_likeness || !conflict(a, b) || !are_unordered(a, b)) continue;
        best = {i, j};
        best_likeness = likeness[0][i] + likeness[1][j];
      }
    }
    return best;
  }

  Observation run_held(AccessPair pair, uint32_t first_actor) const {
    Plan plan = plan_;
    std::copy(pair.begin(), pair.end(), plan.hold_at);
    plan.first_actor = first_actor;
    return rig_.run(plan, variation_);
  }

  bool have_met(const Observation& seen, AccessPair pair) const {
    const Log& log = *seen.log;
    return log.appointment == kFirstIsDone && pair[0] < log.access_count[0] && pair[1] < log.access_count[1] &&
           conflict(log.accesses[0][pair[0]], log.accesses[1][pair[1]]);
  }

  std::string describe_access(size_t actor, const LoggedAccess& access) const {
    const uint64_t bytes = rig_.scene.witness.actors[0].size;
    return fmt::format("{} {} {} by {}, in barrier interval {}", actor_name(actor),
                       access.writes != 0 ? "wrote" : "read", rig_.scene.describe(plan_.watched, bytes),
                       rig_.name_of_site(access.site), access.interval);
  }

  std::vector<std::string> describe_pair(const Log& log, AccessPair pair) const {
    return {describe_access(0, log.accesses[0][pair[0]]), describe_access(1, log.accesses[1][pair[1]])};
  }

  Attempt explain_absence(const Observation& seen) const {
    const size_t idle = seen.log->access_count[0] == 0 ? 0 : 1;
    const std::string reason =
        fmt::format("{} did not touch {} on this device{}", actor_name(idle),
                    rig_.scene.describe(plan_.watched, rig_.scene.witness.actors[0].size),
                    rig_.sites.atomics_may_order ? "; whether it does may depend on the order of the atomics" : "");
    return {Sighting::NoAccess, why_cut_short(seen).value_or(reason)};
  }

  Attempt explain_order(const Observation& seen) const {
    return {
        Sighting::Ordered,
        "the two work-items' accesses were separated by a barrier, or were both reads or atomics, which this device "
        "performs in one order whatever their scope",
        describe_pair(*seen.log, {0, 0})};
  }

  std::optional<std::string> find_change(const Observation& natural, const Observation& first,
                                         const Observation& second, AccessPair pair) const {
    const auto order = [&](size_t actor) { return fmt::format("with {} first", actor_name(actor)); };
    if (auto change = compare_buffers(first, order(0), second, order(1))) return change;
    if (auto change = compare_buffers(natural, "with no delay", first, "when the two meet")) return change;
    for (size_t actor = 0; actor < 2 && have_met(second, pair); ++actor) {
      const LoggedAccess& one = first.log->accesses[actor][pair[actor]];
      const LoggedAccess& other = second.log->accesses[actor][pair[actor]];
      if (one.site != other.site || one.value == other.value) continue;
      const ir::Instruction& read = instruction_of(one);
      const ir::Type type{.kind = ir::is_float(read.type) ? ir::TypeKind::Float : ir::TypeKind::Integer,
                          .scalar = read.type,
                          .is_signed = read.flags.is_signed};
      return fmt::format("{} read {} {}, and {} {}", actor_name(actor), ir::format_value(type, one.value), order(0),
                         ir::format_value(type, other.value), order(1));
    }
    return std::nullopt;
  }

  // Names the contested element if it differs, and otherwise the first that does.
  std::optional<std::string> compare_buffers(const Observation& a, const std::string& when_a, const Observation& b,
                                             const std::string& when_b) const {
    const std::string& bytes_a = a.memory.global_arena;
    const std::string& bytes_b = b.memory.global_arena;
    if (why_cut_short(a) || why_cut_short(b) || bytes_a.size() != bytes_b.size()) return std::nullopt;
    auto position =
        static_cast<uint64_t>(std::mismatch(bytes_a.begin(), bytes_a.end(), bytes_b.begin()).first - bytes_a.begin());
    const Region& watched = a.memory.regions[object_at(plan_.watched)];
    const uint64_t contested = watched.position + offset_of(plan_.watched) - watched.window_offset;
    const uint64_t contested_bytes = rig_.scene.witness.actors[0].size;
    if (watched.arena == kGlobalArena && contested - watched.position < watched.window_size &&
        bytes_a.compare(contested, contested_bytes, bytes_b, contested, contested_bytes) != 0) {
      position = contested;
    }
    for (semantics::ObjectId id = 0; id < a.memory.regions.size(); ++id) {
      const Region& region = a.memory.regions[id];
      if (region.arena != kGlobalArena || position - region.position >= region.window_size) continue;
      const uint64_t offset = region.window_offset + position - region.position;
      const ir::Type& type = rig_.scene.number_type_at(address_in(id, offset));
      const uint64_t start = position - offset % type.size;
      const auto shown = [&](const std::string& bytes) {
        uint64_t bits = 0;
        std::memcpy(&bits, &bytes[start], type.size);
        return ir::format_value(type, bits);
      };
      return fmt::format("{} ends as {} {}, and as {} {}",
                         rig_.scene.describe(address_in(id, offset - offset % type.size), type.size), shown(bytes_a),
                         when_a, shown(bytes_b), when_b);
    }
    return std::nullopt;
  }

  const Rig& rig_;
  Plan plan_;
  Variation variation_;
};

Attempt attempt_with_any_inputs(const Rig& rig, const Plan& plan) {
  Attempt attempt = RaceExperiment(rig, plan, {}).run();
  if (attempt.sighting != Sighting::MetToNoEffect && attempt.sighting != Sighting::Unordered) return attempt;
  // A witness's inputs are mostly zero, and sums of zeroes are the same in any order.
  Attempt varied = RaceExperiment(rig, plan, {.fills_zeroes = true}).run();
  varied.evidence.emplace_back("to tell results apart, zeroes in the input buffers were replaced by small numbers");
  return varied.sighting == Sighting::ResultChanged ? varied : attempt;
}

// The race may need one actor to win an atomic, so each gets to. Members of one group cannot wait for each other.
Attempt attempt_with_any_leader(const Rig& rig, Plan plan) {
  Attempt best = attempt_with_any_inputs(rig, plan);
  if (!rig.sites.atomics_may_order || plan.actors[0].group == plan.actors[1].group) return best;
  for (plan.leader = 0; plan.leader < 2 && best.sighting < Sighting::Unordered; ++plan.leader) {
    Attempt next = attempt_with_any_inputs(rig, plan);
    if (next.sighting > best.sighting) best = std::move(next);
  }
  return best;
}

Attempt best_attempt(const Rig& rig) {
  std::optional<Attempt> best;
  for (const Plan& plan : rig.widening_plans()) {
    Attempt attempt = attempt_with_any_leader(rig, plan);
    if (attempt.sighting == Sighting::ResultChanged && plan.groups_to_run < rig.plan_for_all().groups_to_run) {
      attempt.evidence.emplace_back("only the two work-items' groups were run");
    }
    if (!best || attempt.sighting > best->sighting) best = std::move(attempt);
    if (best->sighting >= Sighting::NeverMet) break;
  }
  return best.value();
}

}  // namespace

Replay replay_race(const Rig& rig) {
  if (rig.scene.watched() == 0) throw Unavailable("the witness does not name two work-items and the memory they share");
  const std::vector<ir::Instruction>& instructions = rig.scene.kernel().instructions;
  for (const checker::Actor& actor : rig.scene.witness.actors) {
    const auto is_actors_copy = [&](const ir::Instruction& one) {
      return one.op == ir::Op::AsyncCopy && one.range.place() == actor.place;
    };
    if (std::any_of(instructions.begin(), instructions.end(), is_actors_copy)) {
      throw Unavailable("one side of the race is an async copy, whose accesses a device does not log");
    }
  }
  Attempt attempt = best_attempt(rig);
  if (attempt.sighting < Sighting::Unordered) return {ReplayOutcome::NotObserved, attempt.reason, attempt.evidence};
  const bool changed = attempt.sighting == Sighting::ResultChanged;
  return {ReplayOutcome::Reproduced,
          changed ? "the result changed with the order of the two accesses" : "both accesses happened, unordered",
          attempt.evidence, changed};
}

}  // namespace clverify::device
