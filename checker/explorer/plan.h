// What can be said of a launch before running it, and saves work when it runs.
//
// A value is relevant if a branch, an address or a check depends on it; states that differ in other values only are
// one state. A step is visible if its order among the processes can change a relevant value or hand data over; the
// schedule branches only there. An access is tracked if some access to its object could race with it.
#pragma once

#include <map>
#include <vector>

#include "checker/explorer/wait_loops.h"

namespace clverify::checker {

class Plan {
 public:
  struct Role {
    bool is_tracked : 1 = false;
    bool is_visible : 1 = false;
    bool is_local : 1 = false;      // it touches local memory only
    bool may_repeat : 1 = false;    // it is in a loop
    bool is_late : 1 = false;       // a `__requires` about buffers at the launch, which only a run can reach
    bool is_at_launch : 1 = false;  // an Assume about the launch, which is settled before the run
  };

  // The first value of a lock that is free, or of a flag or counter.
  struct FreeValue {
    unsigned size = 0;
    uint64_t bits = 0;
    std::vector<semantics::ByteRange> stated;  // bytes that assumptions read, which are left as those say
  };

  // Whether two racing writes store the same value in every schedule is known only if what is stored is relevant.
  explicit Plan(const semantics::Launch& launch, bool are_stores_relevant = false);

  Role role_of(const ir::Instruction& instruction) const { return roles_[&instruction - kernel.instructions.data()]; }
  bool depends_on_data(bool starts_free) const;  // whether buffer contents are relevant, those that start free aside
  bool is_same_for_all(ir::ValueId value) const;

  const ir::Function& kernel;
  const bool follows_stored_values;
  const Dependence dependence;
  const std::vector<WaitLoop> wait_loops;
  Slice relevant;
  std::shared_ptr<const ir::Function>
      assumptions_only;                 // what is left of the kernel for those about the launch, if it has any
  std::vector<uint32_t> counted_loops;  // those in which a meeting can be skipped
  std::vector<semantics::ObjectId> state_objects;  // global ones that change and are relevant
  std::map<semantics::ObjectId, FreeValue>
      free_values;  // for inputs that it synchronises on, unless assumptions may read any of their words

  bool has_visible_steps = false;
  bool groups_interact = false;  // by visible steps or by waiting
  bool hands_over = false;       // atomics can order other accesses
  bool has_fences = false;
  bool has_meetings = false;
  bool has_sub_group_sync = false;
  bool depends_on_sub_group_size = false;
  bool depends_on_group_id = false;
  bool has_unordered_updates = false;  // invisible atomics leave results that depend on the schedule

 private:
  void classify_assumptions(const semantics::Launch& launch);
  void note_required(const semantics::Launch& launch, const ir::Instruction& read);
  void find_relevant();
  void survey();
  Regions find_contested();
  Regions find_racy() const;
  void find_counted_loops();
  void find_objects(const semantics::Launch& launch, Regions contested);
  FreeValue free_value_of(Regions region) const;

  std::vector<Role> roles_;
  Regions required_ = 0;  // that assumptions read, at offsets that are not constant
  std::map<semantics::ObjectId, std::vector<semantics::ByteRange>> required_bytes_;
};

}  // namespace clverify::checker
