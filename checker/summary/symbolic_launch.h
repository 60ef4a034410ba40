// A launch as terms: its sizes, its arguments, and two work-items that stand for any two.
#pragma once

#include <span>
#include <vector>

#include "checker/summary/summary.h"
#include "semantics/launch.h"

namespace clverify::checker::summary {

// Of a launch whose size is left open: in each dimension, and in all.
inline constexpr uint64_t kMaxWorkItems = uint64_t{1} << 40;

// An input symbol for each size that the launch leaves open. State facts about sizes in terms of these.
semantics::Grid open_grid(semantics::Context& context, const semantics::Launch& launch);

// Each id is an I64 variable, or 0 where there is only one.
struct WorkItem {
  using Ids = std::array<smt::Term, 3>;

  Ids group{};
  Ids local{};
  Ids position{};  // the global id less the offset: a variable of its own where the local size is open
  std::vector<smt::Term> group_variables;
  std::vector<smt::Term> local_variables;
  std::vector<smt::Term> variables;  // all of them
};

class SymbolicLaunch {
 public:
  // `given` are facts about inputs. Those that fix or bound a symbol take effect in every term.
  SymbolicLaunch(semantics::Context& context, const semantics::Launch& launch, const semantics::Grid& sizes,
                 std::span<const smt::Term> given);

  semantics::Context& context;
  const semantics::Launch& launch;
  semantics::Grid grid;
  std::vector<std::pair<smt::Term, smt::Term>> bindings;  // input symbols, and what stands for them
  WorkItem self;
  WorkItem other;
  std::vector<Fact> facts;  // on inputs, sizes and `self`

  smt::Term bound(semantics::Value value, unsigned width) const;  // with the bindings applied
  smt::Term query(ir::WorkItemQuery what, uint64_t dimension) const;
  smt::Term linear_local_id() const;
  smt::Term total(ir::WorkItemQuery size) const;                                // its product over the dimensions
  smt::Term group_size() const { return total(ir::WorkItemQuery::LocalSize); }  // of the group of `self`

  // The type of the parameter that points to the object, if there is one.
  const ir::Type* parameter_type(semantics::ObjectId object) const;

  // The leader of a group has local id 0.
  smt::Term is_leader() const;
  smt::Term of_leader(smt::Term term) const;  // said of the leader of the group of `self`

  smt::Term exists() const;  // `self` is a work-item of the launch
  smt::Term other_is_distinct() const;
  smt::Term other_is_in_another_group() const;

  // These turn a term about `self` into one about another work-item.
  smt::Substitution to_other() const;  // and back
  smt::Substitution to_work_item(const WorkItem::Ids& group, const WorkItem::Ids& local) const;
  smt::Substitution to_first() const;
  smt::Substitution to_last() const;

 private:
  void add_fact(smt::Term condition, std::initializer_list<smt::Term> about);
  void bind(smt::Term symbol, smt::Term replacement);
  void derive_sizes(size_t dimension);
  void relate_sizes();
  WorkItem make_work_item() const;
  void relate_ids();
  smt::Term size(semantics::Value value) const { return context.term_of(value, 64); }

  mutable smt::Substitution substitution_;
};

}  // namespace clverify::checker::summary
