// Makes the unknown functions that stand for what a summary does not compute.
//
// Their arguments say what they may differ by. A value that mentions no local id is thereby the same in the whole
// group, and that is all there is to uniformity.
#pragma once

#include <algorithm>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "checker/summary/symbolic_launch.h"

namespace clverify::checker::summary {

// Who shares one value.
enum class Sharing : uint8_t { Nobody, Group };

inline constexpr std::string_view kWideProduct = "`mul24` outside its range";
inline constexpr std::string_view kSignedWideProduct = "a signed `mul24` outside its range";

inline bool is_wide_product(const smt::Terms& terms, const smt::Node& node) {
  return node.kind == smt::NodeKind::Symbol && terms.info(node.symbol).name.ends_with(kWideProduct);
}

class Unknowns {
 public:
  explicit Unknowns(const SymbolicLaunch& launch) : terms_(launch.context.terms), self_(launch.self) {
    variables_.insert(launch.self.variables.begin(), launch.self.variables.end());
    variables_.insert(launch.other.variables.begin(), launch.other.variables.end());
  }

  std::vector<smt::Term> counters;  // of the loops that are being run

  // A counter, or a placeholder for a value that a loop carries.
  smt::Term variable(smt::SymbolInfo info) { return *variables_.insert(terms_.variable(std::move(info))).first; }

  // The ids, counters and placeholders that the terms mention, in ascending order.
  std::vector<smt::Term> variables_in(std::span<const smt::Term> roots) const {
    std::vector<smt::Term> found = terms_.subterms(roots);
    std::erase_if(found, [&](smt::Term term) { return !variables_.contains(term); });
    return found;
  }

  // What tells this moment from any other at the same instruction.
  std::vector<smt::Term> scope(Sharing sharing) const {
    std::vector<smt::Term> arguments = sharing == Sharing::Group ? self_.group_variables : self_.variables;
    arguments.insert(arguments.end(), counters.begin(), counters.end());
    return arguments;
  }

  bool is_shared_by_group(smt::Term term) const {
    const std::vector<smt::Term> allowed = scope(Sharing::Group);
    const std::vector<smt::Term> mentioned = variables_in(std::array{term});
    return std::all_of(mentioned.begin(), mentioned.end(), [&](smt::Term variable) {
      return std::find(allowed.begin(), allowed.end(), variable) != allowed.end();
    });
  }

  smt::Term function(smt::SymbolInfo info, std::span<const smt::Term> arguments) {
    return terms_.call(terms_.declare(std::move(info)), arguments);
  }
  smt::Term fresh(smt::SymbolInfo info, Sharing sharing = Sharing::Nobody) {
    return function(std::move(info), scope(sharing));
  }

 private:
  smt::Terms& terms_;
  const WorkItem& self_;
  std::unordered_set<smt::Term> variables_;
};

}  // namespace clverify::checker::summary
