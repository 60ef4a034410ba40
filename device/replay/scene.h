// A witness's launch, made ready for a device: its kernel compiled, and its objects laid out in three arenas.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "checker/outcome/witness.h"
#include "device/replay/layout.h"

namespace clverify::device {

class Scene {
 public:
  // Throws InputError if the witness does not fit its own kernel, and Unavailable for what replay cannot run.
  explicit Scene(const checker::Witness& witness);

  const checker::Witness& witness;
  const checker::WitnessLaunch& launch;

  const ir::Function& kernel() const { return kernel_; }
  const semantics::Object& object(semantics::ObjectId id) const { return memory_[id]; }
  size_t object_count() const { return memory_.object_count(); }
  uint64_t group_size() const { return launch.local_size[0] * launch.local_size[1] * launch.local_size[2]; }
  unsigned sub_group_size() const;
  semantics::Triple num_groups() const;

  // The bits of a Parameter, GlobalAddress or Allocate.
  std::optional<uint64_t> fixed_value(ir::ValueId id) const;
  // The byte that the two actors of a race both touch, or 0.
  uint64_t watched() const { return watched_; }
  // False only if the pointer surely leads elsewhere.
  bool may_point_into(ir::ValueId pointer, semantics::ObjectId object) const;

  // With a demand, only that much of each large buffer is stored. Throws Unavailable if it is all too large.
  Layout lay_out(Variation variation, const std::optional<Demand>& demand) const;

  Member member_for(const semantics::WorkItemId& work_item) const;
  std::string name_of_group(uint64_t group) const;
  std::string name_of_rank(Member member) const;  // "3", or "(3,1)"
  std::string name_of(Member member) const;       // "work-item 3 of group 0"
  std::string describe(uint64_t address, uint64_t bytes) const;
  const ir::Type& number_type_at(uint64_t address) const;  // of the scalar that holds that byte; `uint` if unknown

 private:
  void bind_argument(const ir::Parameter& parameter, const checker::WitnessArgument& argument);
  void find_watched();
  semantics::Triple size_of_group(const semantics::Triple& group) const;
  void place_window(semantics::ObjectId id, uint64_t scale, Region& region) const;
  std::string first_contents(semantics::ObjectId id, const Region& region, Variation variation) const;
  bool decides_synchronisation(semantics::ObjectId id) const;

  std::shared_ptr<const ir::Module> module_;
  ir::Function kernel_;
  mutable semantics::Context context_;  // reading concrete bytes leaves it as it is
  semantics::Memory memory_;
  std::map<ir::ValueId, uint64_t> fixed_values_;
  std::map<size_t, semantics::ObjectId> object_of_buffer_;
  uint64_t watched_ = 0;
};

}  // namespace clverify::device
