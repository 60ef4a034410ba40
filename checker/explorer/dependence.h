// What each instruction of a function depends on: through operands, through branches and through memory.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "ir/control_flow.h"
#include "semantics/launch.h"

namespace clverify::checker {

// A set of objects, one bit each. Objects may share a bit, and all private ones do.
using Regions = uint64_t;
inline constexpr Regions kPrivateRegion = 1;
inline constexpr Regions kLocalRegions = 0xFFFE;
inline constexpr Regions kSharedRegions = ~kPrivateRegion;

// Some instructions, with all that they depend on.
struct Slice {
  std::vector<bool> contains;  // by ValueId
  std::vector<ir::ValueId> values;
  Regions reads = 0;
};

class Dependence {
 public:
  // With a launch, arguments that point into one object share a region.
  explicit Dependence(const ir::Function& function, const semantics::Launch* launch = nullptr);

  struct Limits {
    uint32_t loop = ir::kNone;        // follow only what may differ between its iterations
    bool ghosts_read_launch = false;  // as in `__requires`
  };
  Slice slice(std::span<const ir::ValueId> seeds, Limits limits) const;
  Slice slice(std::span<const ir::ValueId> seeds) const { return slice(seeds, {}); }

  Regions reads(const ir::Instruction& instruction) const;
  Regions writes(const ir::Instruction& instruction) const;
  Regions touches(const ir::Instruction& instruction) const { return reads(instruction) | writes(instruction); }
  Regions region_of(semantics::ObjectId object) const;                                // of the launch's memory
  bool names(semantics::ObjectId object) const { return regions_.contains(object); }  // as an argument or a global

  bool is_exit(uint32_t loop, ir::BlockId block) const;
  bool has_exit(uint32_t loop) const;
  bool is_used(ir::ValueId value) const { return is_used_[value]; }
  ir::ValueId terminator(ir::BlockId block) const { return function.blocks[block].instructions.back(); }

  const ir::Function& function;
  const ir::ControlFlow flow;
  std::vector<ir::ValueId> all;      // in block order
  std::vector<ir::ValueId> writers;  // those that write memory

 private:
  void find_roots(const semantics::Launch* launch);
  Regions region_for(uint64_t key, ir::Space space);
  void follow_pointers();
  void find_controllers();

  std::vector<Regions> targets_;  // of each pointer
  std::vector<bool> is_used_;
  std::vector<std::vector<ir::BlockId>> controllers_;  // the blocks whose branches decide whether each block runs
  std::map<uint64_t, Regions> regions_;
};

ir::Scalar type_accessed(const ir::Function& function, const ir::Instruction& access);

// A simplified copy of the function that does only what the slice does.
ir::Function keep_only(const ir::Module& module, const Dependence& dependence, const Slice& slice);

}  // namespace clverify::checker
