// Launches of one shape that differ only in their global sizes and scalar arguments, proved together.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <vector>

#include "checker/host/launch_key.h"
#include "checker/outcome/outcome.h"
#include "checker/outcome/settings.h"

namespace clverify::checker::host {

class LaunchFamily {
 public:
  // `pattern` is any member, with its memory.
  LaunchFamily(semantics::Context& context, const Settings& settings, semantics::Launch pattern);

  // A member is its LaunchKey::numbers.
  void add(const Key& member);

  // For arbitrary buffer contents. Returns a member that it cannot prove; otherwise `outcome` gets what was proved.
  std::optional<Key> prove(Outcome& outcome);

 private:
  using Members = std::span<const Key>;

  std::vector<Members> progressions() const;
  std::optional<Key> prove_by_halves(Members progression, Outcome& outcome);
  bool proves(Members members, bool is_progression, Outcome& outcome);
  Value lane_over(Members members, size_t index, ir::Scalar type, Term position, uint64_t unit = 1);

  semantics::Context& context_;
  Settings settings_;
  semantics::Launch pattern_;
  std::vector<ObjectId> objects_;  // that the members are passed
  std::vector<ir::Scalar> types_;  // of each number
  std::vector<Key> members_;       // in the order of the host
  std::set<Key> seen_;
  unsigned failures_ = 0;
};

}  // namespace clverify::checker::host
