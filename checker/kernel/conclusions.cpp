#include "checker/kernel/conclusions.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace clverify::checker {
namespace {

using smt::Term;

std::string describe_doubt(const prover::Doubt& doubt) {
  const SourceRange& first = doubt.events.front()->instruction->range;
  const SourceRange& second = doubt.events.back()->instruction->range;
  switch (doubt.kind) {
    case Kind::DataRace:
      if (first == second) return fmt::format("two work-items may race at `{}`", first.text());
      return fmt::format("`{}` may race with `{}` on line {}", first.text(), second.text(), second.line);
    case Kind::BarrierDivergence:
      return "only some work-items of a group may come here";
    case Kind::OutOfBounds:
      return fmt::format("`{}` may be out of bounds", first.text());
    case Kind::DivisionByZero:
      return "this may divide by zero";
    case Kind::ApiMisuse:
      return fmt::format("`{}` may break its buffer's access flags", first.text());
    default:
      return "this may fail";
  }
}

// The values that the summary did not compute, and that the doubt rests on.
std::vector<std::string> approximations_in(const smt::Terms& terms, const prover::Doubt& doubt) {
  constexpr size_t kMaxNames = 3;
  std::vector<std::string> names;
  for (const Term term : terms.subterms(doubt.conjuncts)) {
    const smt::Node& node = terms.node(term);
    if (node.kind != smt::NodeKind::Symbol || node.operands.empty() || terms.info(node.symbol).is_input) continue;
    const std::string& own = terms.info(node.symbol).name;
    const std::string name = own.find(' ') == std::string::npos ? fmt::format("`{}`", own) : own;
    if (names.size() < kMaxNames && std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
  }
  return names;
}

Label obstacle_for(const smt::Terms& terms, const prover::Doubt& doubt) {
  std::string text = describe_doubt(doubt);
  if (doubt.answer.result == smt::Satisfiability::Unknown) {
    text += ": the solver could not decide; fix more of the launch with `--arg` and the size options";
  } else {
    const std::vector<std::string> names = approximations_in(terms, doubt);
    text += ", but no run showed it";
    if (!names.empty()) text += fmt::format("; the proof knows too little of {}", fmt::join(names, ", "));
    text += "; state what rules it out with `__requires` or `__assume`, or check a smaller launch";
  }
  return {doubt.events.front()->instruction->range.place(), std::move(text)};
}

void note_open_buffers(const semantics::Launch& launch, const summary::Summary& summary, const Settings& settings,
                       Outcome& outcome) {
  std::set<semantics::ObjectId> open;
  for (const summary::Access& access : summary.accesses) {
    if (!summary.memory[access.object].size) open.insert(access.object);
  }
  for (const semantics::ObjectId id : open) {
    const semantics::Object& object = launch.memory[id];
    if (!settings.kinds.contains(Kind::OutOfBounds)) break;
    outcome.not_checked.push_back(
        object.is_buffer
            ? fmt::format("the bounds of `{0}`, whose length is unknown; give the host file or `--buffer {0}=COUNT`",
                          object.name)
            : fmt::format("the bounds of `{}`, whose size is unknown; give the host file", object.name));
  }
  if (open.size() > 1) outcome.assumptions.emplace_back("pointer arguments are distinct buffers");
}

}  // namespace

Outcome outcome_of(const semantics::Context& context, const semantics::Launch& launch, const Settings& settings,
                   const prover::Proof& proof) {
  Outcome outcome{fmt::format("kernel `{}`", launch.kernel->name), launch.kernel->range.place(), proof.checks};
  outcome.assumptions = proof.assumptions;
  for (const prover::Doubt& doubt : proof.doubts) {
    if (doubt.is_speculative || doubt.is_confirmed) continue;
    outcome.merge({.checks = {{doubt.kind, Status::Undecided}}, .obstacles = {obstacle_for(context.terms, doubt)}});
  }
  outcome.merge({.preconditions = proof.preconditions, .obstacles = proof.obstacles});
  if (proof.subjects.empty()) return outcome;

  const summary::Summary& summary = proof.subjects.front()->summary;
  note_open_buffers(launch, summary, settings, outcome);
  if (std::any_of(launch.kernel->instructions.begin(), launch.kernel->instructions.end(),
                  [](const ir::Instruction& instruction) {
                    return instruction.op == ir::Op::Assume && instruction.block != ir::kNone;
                  })) {
    outcome.assumptions.emplace_back("the kernel's `__requires` and `__assume` lines hold");
  }
  const semantics::NdRange& range = launch.range;
  for (size_t d = 0; d < range.dimensions.value_or(1); ++d) {
    if (range.global_size[d] || range.num_groups[d] || launch.group_counts[d]) continue;
    outcome.merge({.assumptions = {"a launch has at most 2^40 work-items, and an offset of at most 2^40"}});
  }
  return outcome;
}

}  // namespace clverify::checker
