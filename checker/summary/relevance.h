// Which instructions of a kernel a summary needs. Most arithmetic on data never decides an address or a branch.
#pragma once

#include <vector>

#include "ir/control_flow.h"

namespace clverify::checker::summary {

enum class Goal : uint8_t { Requirements, Addresses, Values };

bool is_requirement(const ir::Instruction& instruction);

class Relevance {
 public:
  Relevance(const ir::Function& kernel, const ir::ControlFlow& flow, Goal goal, ir::BlockId last_block = ir::kNone);

  // Of a Load: its result. Of a Store, Copy or Fill: what it stores. Of a Branch: which way it goes.
  bool is_needed(ir::ValueId value) const { return needed_[value]; }

  // Whether a needed load may read through this Parameter, GlobalAddress or Allocate.
  bool is_read(ir::ValueId origin) const { return read_[origin]; }
  bool reads_through_other_pointers() const { return reads_anywhere_; }

 private:
  void need(ir::ValueId value);
  void need_operands(ir::ValueId value);
  void seed(ir::ValueId value);
  void note_read(ir::ValueId pointer);
  bool feeds_a_load(const ir::Instruction& store) const;
  bool changes_something(ir::BlockId block) const;
  std::vector<ir::ValueId> origins_of(ir::ValueId pointer) const;  // kNone among them if some are unknown

  const ir::Function& kernel_;
  const ir::ControlFlow& flow_;
  Goal goal_;
  std::vector<bool> needed_;
  std::vector<bool> read_;
  bool reads_anywhere_ = false;
  std::vector<ir::ValueId> pending_;
};

}  // namespace clverify::checker::summary
