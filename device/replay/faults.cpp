// Shows a stray access, a zero divisor or a failed assertion, by the value that the device logged there.
#include <fmt/core.h>

#include "device/replay/experiments.h"
#include "ir/evaluate.h"

namespace clverify::device {
namespace {

bool can_report(const ir::Instruction& instruction, Kind kind) {
  if (instruction.op == ir::Op::Check) return instruction.as<Kind>() == kind;
  return kind == Kind::OutOfBounds && (is_access(instruction) || instruction.op == ir::Op::AsyncCopy);
}

std::string what_happened(const Rig& rig, const ir::Instruction& instruction, uint64_t value) {
  const ir::Function& kernel = rig.scene.kernel();
  if (instruction.op != ir::Op::Check) {
    const ir::Scalar type = instruction.op == ir::Op::Store ? kernel[instruction.operands[1]].type : instruction.type;
    return fmt::format("asked for {}, which was not accessed",
                       rig.scene.describe(value, std::max(ir::size_of(type), 1U)));
  }
  if (instruction.as<Kind>() == Kind::DivisionByZero) return "had the divisor 0";
  if (instruction.as<Kind>() == Kind::Assertion) return "found the condition false";
  if (instruction.operands.size() == 1) return "was out of bounds";
  return fmt::format("had the index {}", ir::to_signed(value, ir::width_of(kernel[instruction.operands[1]].type)));
}

// Prefers the witness's line, and then its work-item.
std::optional<Replay> describe_fault(const Rig& rig, Kind kind, const Observation& seen) {
  const std::vector<checker::Actor>& actors = rig.scene.witness.actors;
  std::optional<Replay> best;
  int best_likeness = -1;
  for (ir::ValueId site = 0; site < seen.sites.size(); ++site) {
    const SiteLog& log = seen.sites[site];
    const ir::Instruction& instruction = rig.scene.kernel()[site];
    if (log.of_anyone.count == 0 || !can_report(instruction, kind)) continue;
    const bool is_on_line = !actors.empty() && instruction.range.place().line == actors[0].place.line;
    const int likeness = (is_on_line ? 2 : 0) + (log.of_first_actor.count != 0 ? 1 : 0);
    if (likeness <= best_likeness) continue;
    best_likeness = likeness;
    const Incident& incident = log.of_first_actor.count != 0 ? log.of_first_actor : log.of_anyone;
    best = Replay{ReplayOutcome::Reproduced,
                  "the device logged the fault",
                  {fmt::format("{} came to {} and {}", rig.scene.name_of(incident.who), rig.name_of_site(site),
                               what_happened(rig, instruction, incident.value))}};
  }
  return best;
}

}  // namespace

Replay replay_fault(const Rig& rig, Kind kind) {
  std::string reason;
  for (const Plan& plan : rig.widening_plans()) {
    const Observation seen = rig.run(plan);
    if (const std::optional<Replay> replay = describe_fault(rig, kind, seen)) return *replay;
    reason = why_cut_short(seen).value_or(
        "no work-item met this fault; one that follows from a race, or from rounding, needs another order or device");
  }
  return {ReplayOutcome::NotObserved, reason};
}

}  // namespace clverify::device
