// The registers that a process may still read, which are all that two states need agree on.
#pragma once

#include <boost/dynamic_bitset.hpp>
#include <unordered_map>
#include <vector>

#include "ir/module.h"

namespace clverify::checker {

class Liveness {
 public:
  struct Live {
    std::vector<ir::ValueId> values;
    bool local_id = false;  // it may still ask who it is
    bool group_id = false;
  };

  // Values outside `relevant` are left out, if that is given.
  Liveness(const ir::Function& function, const std::vector<bool>* relevant);

  const Live& before(const ir::Instruction& instruction);

 private:
  using Set = boost::dynamic_bitset<>;  // values, then the two ids

  bool is_relevant(ir::ValueId id) const { return relevant_ == nullptr || (*relevant_)[id]; }
  Set live_at(ir::BlockId block, const ir::Instruction* position) const;

  const ir::Function& function_;
  const std::vector<bool>* relevant_;
  std::vector<Set> live_in_;  // after the block's phis
  std::unordered_map<const ir::Instruction*, Live> cache_;
};

// Whether the instruction's result depends on which work-item of its group, or which group, asks.
bool asks_local_id(const ir::Instruction& instruction);
bool asks_group_id(const ir::Instruction& instruction);

}  // namespace clverify::checker
