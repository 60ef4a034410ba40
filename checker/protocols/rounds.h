// What a few rounds of a waiting loop can do, from any state of the work-item that runs it.
#pragma once

#include <vector>

#include "checker/explorer/wait_loops.h"
#include "smt/solver.h"

namespace clverify::checker::protocols {

class Rounds {
 public:
  // A read that the loop's exits depend on, or any atomic.
  struct Poll {
    const ir::Instruction* instruction = nullptr;
    unsigned round = 0;
    bool is_in_inner_loop = false;
    smt::Term happens = smt::Term::None;
    smt::Term address = smt::Term::None;
    smt::Term loaded = smt::Term::None;
    smt::Term updated = smt::Term::None;  // what it leaves in memory
  };

  Rounds(semantics::Context& context, const Dependence& dependence, const WaitLoop& loop);

  std::vector<Poll> polls;
  smt::Term goes_on = smt::Term::None;  // all the rounds pass, and the loop has not been left

 private:
  void run_round(unsigned round);
  smt::Term value_of(ir::ValueId id);
  smt::Term arbitrary(ir::ValueId id);
  smt::Term edge(ir::BlockId from, ir::BlockId to);
  smt::Term phi(ir::ValueId id);
  smt::Term compute(ir::ValueId id, unsigned round);

  semantics::Context& context_;
  smt::Terms& terms_;
  const ir::Function& kernel_;
  const ir::ControlFlow& flow_;
  const WaitLoop& loop_;
  std::vector<smt::Term> values_;
  std::vector<smt::Term> reached_;  // for each block, in this round
};

}  // namespace clverify::checker::protocols
