// Folding and promotion feed each other: a promoted pointer variable reveals what it points to, and a folded index
// makes an offset constant. So they take turns until neither finds more.
#include "ir/passes.h"
#include "ir/simplify/steps.h"

namespace clverify::ir {
namespace {

// Real code settles in a few rounds. Stopping sooner only leaves variables in memory, and keeps the cost linear.
constexpr int kMaxRounds = 32;

}  // namespace

void simplify(Module& module, Function& function) { simplify_body(module.language, function); }

void simplify_body(Language language, Function& function) {
  if (!function.is_defined()) return;
  order_blocks(function);
  merge_blocks(function);
  Dominators dominators(function);
  for (int round = 0;; ++round) {
    const Folding folding = fold_values(function, dominators);
    if (folding.removed_edges) {
      order_blocks(function);
      merge_blocks(function);
      dominators = Dominators(function);
    }
    remove_dead_values(function);
    if (round == kMaxRounds) break;
    if (!promote_variables(language, function, dominators) && !folding.left_work) break;
  }
  merge_blocks(function);
  shape_loops(function);
  compact(function);
}

}  // namespace clverify::ir
