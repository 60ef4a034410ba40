#include "checker/explorer/free_start.h"

#include <fmt/format.h>

namespace clverify::checker {

std::vector<Precondition> free_start_preconditions(const KernelMachine& machine) {
  std::map<semantics::ObjectId, std::vector<std::string>> equations;
  for (const auto& [object, offset] : machine.freed_words) {
    const Plan::FreeValue& free = machine.plan.free_values.at(object);
    equations[object].push_back(fmt::format("{} == {}", machine.launch.memory[object].describe(offset, free.size),
                                            ir::to_signed(free.bits, free.size * 8)));
  }
  std::vector<Precondition> preconditions;
  preconditions.reserve(equations.size());
  for (const auto& [object, own] : equations) {
    preconditions.push_back({fmt::format("{}", fmt::join(own, " && ")),
                             fmt::format("`{}` starts free", machine.launch.memory[object].name)});
  }
  return preconditions;
}

std::vector<std::string> assumptions_about_atomics(const Plan& plan) {
  std::set<ir::ValueId> relaxed_words;
  for (const ir::ValueId id : plan.dependence.all) {
    const ir::Instruction& step = plan.kernel[id];
    if (plan.role_of(step).is_visible && step.sync.order == ir::Order::Relaxed) relaxed_words.insert(step.operands[0]);
  }
  if (relaxed_words.size() < 2) return {};
  return {"relaxed atomics on different locations are seen in one order by all work-items"};
}

}  // namespace clverify::checker
