// The kernel is cut down to its assumptions, which then writes no shared memory and has no barrier. That remnant runs
// on the launch's own memory for one work-item after another, varying only the ids that it asks for.
#include "checker/explorer/requirements.h"

#include <algorithm>
#include <unordered_set>

#include "checker/explorer/liveness.h"
#include "ir/fold.h"
#include "semantics/processes.h"

namespace clverify::checker {
namespace {

constexpr int64_t kFuelForRequirements = 500'000'000;
constexpr int64_t kFuelForGuardedPath = 100'000;

struct AskedIds {
  std::array<bool, 3> local{};
  std::array<bool, 3> group{};
};

AskedIds asked_ids(const ir::Function& function) {
  AskedIds asked;
  for (const ir::Instruction& instruction : function.instructions) {
    if (instruction.op != ir::Op::WorkItem || instruction.operands.empty()) continue;
    const std::optional<uint64_t> dimension = ir::constant_of(function, instruction.operands[0]);
    for (size_t d = 0; d < 3; ++d) {
      if (dimension.value_or(d) != d) continue;
      asked.local[d] |= asks_local_id(instruction);
      asked.group[d] |= asks_group_id(instruction);
    }
  }
  return asked;
}

class RequirementEvaluator {
 public:
  RequirementEvaluator(semantics::Context& context, const semantics::Launch& remnant)
      : context_(context),
        interpreter_(context, *remnant.module),
        spawner_(remnant, interpreter_),
        processes_{remnant.memory},
        asked_(asked_ids(*remnant.kernel)) {
    interpreter_.grid = semantics::Grid::of(remnant.range);
    for (size_t d = 0; d < 3; ++d) groups_[d] = asked_.group[d] ? remnant.range.num_groups[d].value_or(1) : 1;
  }

  Requirements run(uint64_t max_work_items) {
    for (uint64_t index = 0; index < groups_[0] * groups_[1] * groups_[2] && goes_on(); ++index) {
      const uint32_t slot = spawner_.add_group(processes_, spawner_.index_of(semantics::id_at(index, groups_)));
      const semantics::Triple size = processes_.groups[slot]->size;
      semantics::Triple varied{};
      for (size_t d = 0; d < 3; ++d) varied[d] = asked_.local[d] ? size[d] : 1;
      for (uint64_t item = 0; item < varied[0] * varied[1] * varied[2] && goes_on(); ++item) {
        const semantics::ProcessId id{
            slot, static_cast<uint32_t>(semantics::linear_id(semantics::id_at(item, varied), size))};
        spawner_.spawn(processes_, id);
        follow(processes_.memory, processes_.edit(id).process, context_.terms.truth(true));
        result_.has_all &= max_work_items-- > 0;
      }
      processes_.retire(slot);
      context_.deadline.enforce();
    }
    return std::move(result_);
  }

 private:
  bool goes_on() const { return result_.has_all && !result_.broken; }

  void follow(semantics::Memory& memory, semantics::Process& process, smt::Term guard) {
    using enum semantics::Stop::Reason;
    smt::Terms& terms = context_.terms;
    for (;;) {
      const semantics::Stop stop = interpreter_.run(memory, process, fuel_);
      if (stop.reason == Finished) return;
      if (stop.reason == Assumes) {
        add(terms.implies(guard, stop.term), *stop.instruction);
        interpreter_.complete(process);
      } else if (stop.reason == Shared) {
        interpreter_.step(memory, process);
      } else if (stop.reason == Synchronises && !asks_any_id()) {
        interpreter_.complete(process, semantics::operand(process, 0));  // the other work-item has the same value
      } else if (stop.reason == NeedsValue && terms.width(stop.term) == 1 && (fuel_ -= kFuelForGuardedPath) > 0) {
        semantics::Memory other_memory = memory;
        semantics::Process other = process;
        semantics::Interpreter::decide(other, stop, 0);
        follow(other_memory, other, terms.both(guard, terms.negate(stop.term)));
        semantics::Interpreter::decide(process, stop, 1);
        guard = terms.both(guard, stop.term);
      } else {
        result_.has_all = false;
        return;
      }
    }
  }

  bool asks_any_id() const { return asked_.local != AskedIds().local || asked_.group != AskedIds().group; }

  void add(smt::Term fact, const ir::Instruction& assumption) {
    const smt::Node& node = context_.terms.node(fact);
    if (context_.terms.is_false(fact)) {
      result_.broken = assumption.range.place();
    } else if (node.kind == smt::NodeKind::Operation && node.operation.op == ir::Op::And) {
      for (const smt::Term conjunct : node.operands) add(conjunct, assumption);
    } else if (node.kind != smt::NodeKind::Constant && known_.insert(fact).second) {
      result_.facts.push_back(fact);
    }
  }

  semantics::Context& context_;
  semantics::Interpreter interpreter_;
  const semantics::Spawner spawner_;
  semantics::Processes processes_;
  const AskedIds asked_;
  semantics::Triple groups_{};
  int64_t fuel_ = kFuelForRequirements;
  std::unordered_set<smt::Term> known_;
  Requirements result_;
};

}  // namespace

Requirements evaluate_requirements(semantics::Context& context, const semantics::Launch& fixed, const Plan& plan,
                                   uint64_t max_work_items) {
  if (!plan.assumptions_only) return {};
  semantics::Launch remnant = fixed;
  remnant.kernel = plan.assumptions_only;
  return RequirementEvaluator(context, remnant).run(max_work_items);
}

}  // namespace clverify::checker
