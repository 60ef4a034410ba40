// Members whose numbers all move by fixed steps form a progression, which is one launch over an unknown position in it.
// That keeps the relation between a size and an argument. Where there are many progressions, a box is tried first, in
// which each number ranges on its own. A progression that is not proved is halved, down to the member at fault.
#include "checker/host/launch_family.h"

#include <algorithm>

#include "checker/host/lazy.h"
#include "checker/kernel/check_launch.h"

namespace clverify::checker::host {
namespace {

constexpr size_t kFewProgressions = 2;
constexpr unsigned kMostFailedProofs = 64;

}  // namespace

LaunchFamily::LaunchFamily(semantics::Context& context, const Settings& settings, semantics::Launch pattern)
    : context_(context),
      settings_(settings),
      pattern_(std::move(pattern)),
      objects_(LaunchKey(pattern_, pattern_.memory).objects),
      types_(3, ir::Scalar::I64) {
  // These are only searched for, by running.
  settings_.kinds.erase(Kind::Uninitialized);
  settings_.kinds.erase(Kind::TypeMismatch);
  for (const ObjectId id : objects_) {
    const ir::Space space = pattern_.memory[id].space;
    if (space == ir::Space::Private || space == ir::Space::Local) continue;
    pattern_.memory.edit(id).contents = semantics::Contents(lazy_run(context, pattern_.memory[id].name));
  }
  const ir::Function& kernel = *pattern_.kernel;
  for (size_t index = 0; index < pattern_.arguments.size(); ++index) {
    for (const Value lane : pattern_.arguments[index]) {
      if (lane.object == semantics::kNoObject) types_.push_back(kernel.parameters[index].variable->type->scalar);
    }
  }
}

void LaunchFamily::add(const Key& member) {
  if (seen_.insert(member).second) members_.push_back(member);
}

std::vector<LaunchFamily::Members> LaunchFamily::progressions() const {
  const auto keeps_pace = [&](size_t last) {
    for (size_t index = 0; index < types_.size(); ++index) {
      const uint64_t bend = members_[last][index] - 2 * members_[last - 1][index] + members_[last - 2][index];
      if (!ir::is_float(types_[index]) && (bend & all_values(types_[index]).high) != 0) return false;
    }
    return true;
  };
  std::vector<Members> found;
  for (size_t first = 0, end = 0; first < members_.size(); first = end) {
    end = std::min(first + 2, members_.size());
    while (end < members_.size() && keeps_pace(end)) ++end;
    found.push_back(Members(members_).subspan(first, end - first));
  }
  return found;
}

// Without a position, it is any value between the least and the greatest.
Value LaunchFamily::lane_over(Members members, size_t index, ir::Scalar type, Term position, uint64_t unit) {
  const auto number = [&](const Key& member) { return member[index] / unit; };
  const auto [least, greatest] = std::ranges::minmax_element(members, {}, number);
  if (position == Term::None || ir::is_float(type) || number(*least) == number(*greatest)) {
    return some_value(context_, "a value that changes between launches", type, {number(*least), number(*greatest)});
  }
  smt::Terms& terms = context_.terms;
  const unsigned width = ir::width_of(type);
  const uint64_t step = (number(members[1]) - number(members[0])) & ir::mask_of(width);
  return context_.value_of(terms.add(terms.constant(width, number(members[0])),
                                     terms.mul(terms.resize(position, width), terms.constant(width, step))));
}

bool LaunchFamily::proves(Members members, bool is_progression, Outcome& outcome) {
  const Term position = is_progression && members.size() > 1
                            ? context_.terms.variable({"the launch", 32, {0, members.size() - 1}})
                            : Term::None;
  semantics::Launch launch = pattern_;
  semantics::NdRange& range = launch.range;
  for (size_t dimension = 0; dimension < 3; ++dimension) {
    const uint64_t local = range.local_size[dimension].value_or(1);
    const Value groups = lane_over(members, dimension, ir::Scalar::I64, position, local);
    range.num_groups[dimension].reset();
    range.global_size[dimension] = groups.is_symbolic ? std::nullopt : std::optional(members[0][dimension]);
    if (groups.is_symbolic) launch.group_counts[dimension] = groups;
  }
  range.complete();
  size_t index = 3;
  for (std::vector<Value>& lanes : launch.arguments) {
    for (Value& lane : lanes) {
      if (lane.object != semantics::kNoObject) continue;
      lane = lane_over(members, index, types_[index], position);
      ++index;
    }
  }
  LaunchResult result = prove_launch(context_, launch, settings_);
  // The host has gone on as if a member touched nothing else, but a struct argument may hold a pointer.
  const auto is_foreseen = [&](const semantics::Footprint& footprint) {
    return std::ranges::count(objects_, footprint.object) != 0 ||
           pattern_.memory[footprint.object].space == ir::Space::Constant;
  };
  if (result.outcome.verdict() != Verdict::Verified || !std::ranges::all_of(result.footprints, is_foreseen)) {
    ++failures_;
    return false;
  }
  std::erase_if(result.outcome.checks, [](const auto& check) { return is_warning(check.first); });
  outcome.merge(std::move(result.outcome));
  return true;
}

std::optional<Key> LaunchFamily::prove_by_halves(Members progression, Outcome& outcome) {
  if (failures_ < kMostFailedProofs && proves(progression, true, outcome)) return std::nullopt;
  if (progression.size() == 1 || failures_ >= kMostFailedProofs) return progression.front();
  const size_t half = progression.size() / 2;
  std::optional<Key> unproved = prove_by_halves(progression.first(half), outcome);
  return unproved ? unproved : prove_by_halves(progression.subspan(half), outcome);
}

std::optional<Key> LaunchFamily::prove(Outcome& outcome) {
  const std::vector<Members> all = progressions();
  if (all.size() > kFewProgressions && proves(members_, false, outcome)) return std::nullopt;
  for (const Members progression : all) {
    if (std::optional<Key> unproved = prove_by_halves(progression, outcome)) return unproved;
  }
  return std::nullopt;
}

}  // namespace clverify::checker::host
