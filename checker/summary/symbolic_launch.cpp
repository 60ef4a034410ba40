#include "checker/summary/symbolic_launch.h"

#include <fmt/core.h>

#include "checker/summary/bindings.h"

namespace clverify::checker::summary {

using ir::WorkItemQuery;
using semantics::Value;
using smt::Term;

semantics::Grid open_grid(semantics::Context& context, const semantics::Launch& launch) {
  semantics::NdRange range = launch.range;
  if (const auto& required = launch.kernel->required_local_size) {
    for (size_t d = 0; d < 3; ++d) range.local_size[d] = range.local_size[d].value_or((*required)[d]);
  }
  range.complete();
  if (!range.sub_group_size) range.sub_group_size = launch.kernel->required_sub_group_size;
  semantics::Grid grid = semantics::Grid::of(range);
  if (range.is_fixed()) return grid;

  grid.is_uniform = true;
  if (!range.dimensions) grid.dimensions = context.input("get_work_dim()", 64, {1, 3});
  for (size_t d = 0; d < 3; ++d) {
    const auto open = [&](std::optional<uint64_t> known, const char* name, smt::Range values) {
      if (!known && values.low == values.high) known = values.low;
      return known ? Value::of(*known) : context.input(fmt::format("{}({})", name, d), 64, values);
    };
    const uint64_t most = range.global_size[d].value_or(kMaxWorkItems);
    const uint64_t most_groups = std::max<uint64_t>(1, most / range.local_size[d].value_or(1));
    grid.global_size[d] = open(range.global_size[d], "get_global_size", {1, kMaxWorkItems});
    grid.local_size[d] = open(range.local_size[d], "get_local_size", {1, std::min(most, range.max_group_size)});
    grid.offset[d] = open(range.offset[d], "get_global_offset", {0, kMaxWorkItems});
    if (const std::optional<Value>& count = launch.group_counts[d]; count && !range.num_groups[d]) {
      grid.num_groups[d] = *count;
      grid.global_size[d] = context.binary(ir::Op::Mul, 64, *count, grid.local_size[d]);
      continue;
    }
    grid.num_groups[d] = open(range.num_groups[d], "get_num_groups", {1, most_groups});
    if (range.global_size[d] && range.local_size[d]) {
      if (*range.global_size[d] % *range.local_size[d] != 0) grid.is_uniform = false;
    } else if (launch.module->cl_version >= 200 && !range.needs_even_groups && !range.num_groups[d]) {
      grid.is_uniform = false;
    }
  }
  return grid;
}

SymbolicLaunch::SymbolicLaunch(semantics::Context& context, const semantics::Launch& launch,
                               const semantics::Grid& sizes, std::span<const Term> given)
    : context(context), launch(launch), grid(sizes) {
  for (const auto& [symbol, replacement] : find_bindings(context.terms, given)) bind(symbol, replacement);
  for (size_t d = 0; d < 3; ++d) derive_sizes(d);
  const auto update = [&](Value& value) { value = context.value_of(bound(value, 64)); };
  update(grid.dimensions);
  for (semantics::Grid::Values* values : {&grid.global_size, &grid.local_size, &grid.num_groups, &grid.offset}) {
    for (Value& value : *values) update(value);
  }

  smt::Terms& terms = context.terms;
  for (const Term fact : given) add_fact(terms.substitute(fact, substitution_), {Term::None});
  for (const auto& [symbol, replacement] : bindings) {
    const smt::Range range = terms.range(symbol);
    const unsigned width = terms.width(symbol);
    add_fact(terms.both(terms.ule(terms.constant(width, range.low), replacement),
                        terms.ule(replacement, terms.constant(width, range.high))),
             {Term::None});
    add_fact(terms.eq(symbol, replacement), {symbol});
  }
  relate_sizes();
  self = make_work_item();
  other = make_work_item();
  relate_ids();
}

void SymbolicLaunch::add_fact(Term condition, std::initializer_list<Term> about) {
  if (context.terms.is_true(condition)) return;
  if (context.terms.is_false(condition)) return facts.push_back({condition});
  for (const Term subject : about) {
    if (subject == Term::None || !context.terms.constant_value(subject)) facts.push_back({condition, subject});
  }
}

void SymbolicLaunch::bind(Term symbol, Term replacement) {
  smt::Substitution latest{{symbol, replacement}};
  for (auto& binding : bindings) binding.second = context.terms.substitute(binding.second, latest);
  bindings.emplace_back(symbol, replacement);
  substitution_ = {bindings.begin(), bindings.end()};
}

Term SymbolicLaunch::bound(Value value, unsigned width) const {
  const Term term = context.term_of(value, width);
  return value.is_symbolic ? context.terms.substitute(term, substitution_) : term;
}

// With a known local size, the global size or the number of groups follows from the other, which keeps ids linear.
void SymbolicLaunch::derive_sizes(size_t dimension) {
  smt::Terms& terms = context.terms;
  const auto is_open = [&](Term term) { return terms.node(term).kind == smt::NodeKind::Symbol; };
  const Term global = bound(grid.global_size[dimension], 64);
  if (terms.constant_value(global) == 1U && is_open(bound(grid.local_size[dimension], 64))) {
    bind(bound(grid.local_size[dimension], 64), global);
  }
  const Term local = bound(grid.local_size[dimension], 64);
  const Term groups = bound(grid.num_groups[dimension], 64);
  const std::optional<uint64_t> local_size = terms.constant_value(local);
  if (!local_size || *local_size == 0 || global == groups) return;
  const uint64_t most_groups = (terms.range(global).high - 1) / *local_size + 1;
  if (is_open(groups) && terms.constant_value(global)) return bind(groups, terms.constant(64, most_groups));
  if (is_open(groups) && most_groups < terms.range(groups).high) {
    const smt::Range fewer{std::min(terms.range(groups).low, most_groups), most_groups};
    bind(groups, terms.variable({terms.info(terms.node(groups).symbol).name, 64, fewer, true}));
  }
  if (is_open(global) && grid.is_uniform) bind(global, terms.mul(bound(grid.num_groups[dimension], 64), local));
}

void SymbolicLaunch::relate_sizes() {
  smt::Terms& terms = context.terms;
  const auto number = [&](uint64_t value) { return terms.constant(64, value); };
  Term group_items = number(1);
  Term items = number(1);
  for (size_t d = 0; d < 3; ++d) {
    const Term global = size(grid.global_size[d]);
    const Term local = size(grid.local_size[d]);
    const Term groups = size(grid.num_groups[d]);
    const Term covered = terms.mul(groups, local);
    const bool is_even = grid.is_uniform || (launch.range.num_groups[d] && !launch.range.global_size[d]);
    add_fact(is_even ? terms.eq(covered, global)
                     : terms.both(terms.ule(global, covered), terms.ult(covered, terms.add(global, local))),
             {groups, local, terms.constant_value(groups) ? global : groups});
    const Term is_unused = terms.both(terms.eq(global, number(1)), terms.eq(size(grid.offset[d]), number(0)));
    add_fact(terms.implies(terms.ule(size(grid.dimensions), number(d)), is_unused), {size(grid.dimensions)});

    if (!terms.constant_value(terms.mul(items, global))) {
      add_fact(terms.both(terms.does_not_wrap(ir::Op::Mul, items, global, false),
                          terms.ule(terms.mul(items, global), number(kMaxWorkItems))),
               {global});
    }
    items = terms.mul(items, global);
    group_items = terms.mul(group_items, local);
  }
  if (terms.constant_value(group_items)) return;
  add_fact(terms.ule(group_items, number(launch.range.max_group_size)),
           {size(grid.local_size[0]), size(grid.local_size[1]), size(grid.local_size[2])});
}

WorkItem SymbolicLaunch::make_work_item() const {
  smt::Terms& terms = context.terms;
  WorkItem item;
  for (size_t d = 0; d < 3; ++d) {
    const auto below = [&](Value count, const char* name, std::vector<Term>* kind) {
      const uint64_t high = std::max<uint64_t>(terms.range(size(count)).high, 1) - 1;
      if (high == 0) return terms.constant(64, 0);
      item.variables.push_back(terms.variable({fmt::format("{}{}", name, d), 64, {0, high}, true}));
      if (kind != nullptr) kind->push_back(item.variables.back());
      return item.variables.back();
    };
    item.group[d] = below(grid.num_groups[d], "group", &item.group_variables);
    item.local[d] = below(grid.local_size[d], "local", &item.local_variables);
    item.position[d] = terms.add(terms.mul(item.group[d], size(grid.local_size[d])), item.local[d]);
    if (grid.local_size[d].is_symbolic && !terms.constant_value(item.group[d])) {
      item.position[d] = below(grid.global_size[d], "global", nullptr);
    }
  }
  return item;
}

void SymbolicLaunch::relate_ids() {
  smt::Terms& terms = context.terms;
  for (size_t d = 0; d < 3; ++d) {
    const Term local_size = size(grid.local_size[d]);
    const Term position = terms.add(terms.mul(self.group[d], local_size), self.local[d]);
    add_fact(terms.ult(self.group[d], size(grid.num_groups[d])), {self.group[d]});
    add_fact(terms.ult(self.local[d], local_size), {self.local[d]});
    add_fact(terms.eq(self.position[d], position), {self.group[d], self.local[d]});
    const Term is_inside = terms.ult(self.position[d], size(grid.global_size[d]));
    if (position != self.position[d]) {
      add_fact(is_inside, {self.position[d]});
    } else if (!grid.is_uniform) {
      add_fact(is_inside, {self.group[d], self.local[d]});
    }
  }
}

Term SymbolicLaunch::query(WorkItemQuery what, uint64_t dimension) const {
  if (what == WorkItemQuery::GlobalId && dimension < 3) {
    return context.terms.add(self.position[dimension], size(grid.offset[dimension]));
  }
  semantics::Grid::Values group;
  semantics::Grid::Values local;
  for (size_t d = 0; d < 3; ++d) {
    group[d] = context.value_of(self.group[d]);
    local[d] = context.value_of(self.local[d]);
  }
  return size(grid.query(context, what, dimension, group, local));
}

Term SymbolicLaunch::linear_local_id() const {
  smt::Terms& terms = context.terms;
  Term id = self.local[2];
  for (const size_t d : {1, 0}) id = terms.add(terms.mul(id, query(WorkItemQuery::LocalSize, d)), self.local[d]);
  return id;
}

Term SymbolicLaunch::total(WorkItemQuery size) const {
  Term product = context.terms.constant(64, 1);
  for (size_t d = 0; d < 3; ++d) product = context.terms.mul(product, query(size, d));
  return product;
}

const ir::Type* SymbolicLaunch::parameter_type(semantics::ObjectId object) const {
  for (size_t i = 0; i < launch.arguments.size(); ++i) {
    const std::vector<Value>& lanes = launch.arguments[i];
    if (!lanes.empty() && lanes[0].object == object) return launch.kernel->parameters[i].variable->type;
  }
  return nullptr;
}

Term SymbolicLaunch::is_leader() const {
  smt::Terms& terms = context.terms;
  Term all = terms.truth(true);
  for (const Term id : self.local) all = terms.both(all, terms.eq(id, terms.constant(64, 0)));
  return all;
}

Term SymbolicLaunch::of_leader(Term term) const {
  const Term zero = context.terms.constant(64, 0);
  smt::Substitution ids = to_work_item(self.group, {zero, zero, zero});
  return context.terms.substitute(term, ids);
}

Term SymbolicLaunch::exists() const {
  smt::Terms& terms = context.terms;
  Term all = terms.truth(true);
  for (size_t d = 0; d < 3; ++d) {
    const Term local_size = size(grid.local_size[d]);
    const Term position = terms.add(terms.mul(self.group[d], local_size), self.local[d]);
    all = terms.both(all, terms.both(terms.ult(self.local[d], local_size), terms.eq(position, self.position[d])));
    all = terms.both(all, terms.ult(self.position[d], size(grid.global_size[d])));
  }
  return all;
}

Term SymbolicLaunch::other_is_in_another_group() const {
  smt::Terms& terms = context.terms;
  Term differs = terms.truth(false);
  for (size_t d = 0; d < 3; ++d) differs = terms.either(differs, terms.negate(terms.eq(self.group[d], other.group[d])));
  return differs;
}

Term SymbolicLaunch::other_is_distinct() const {
  smt::Terms& terms = context.terms;
  Term differs = terms.truth(false);
  const auto or_differ = [&](Term a, Term b) { differs = terms.either(differs, terms.negate(terms.eq(a, b))); };
  for (size_t d = 0; d < 3; ++d) {
    if (terms.node(self.position[d]).kind == smt::NodeKind::Symbol) {
      or_differ(self.position[d], other.position[d]);
    } else {
      or_differ(self.group[d], other.group[d]);
      or_differ(self.local[d], other.local[d]);
    }
  }
  return differs;
}

smt::Substitution SymbolicLaunch::to_other() const {
  smt::Substitution swap;
  for (size_t i = 0; i < self.variables.size(); ++i) {
    swap.emplace(self.variables[i], other.variables[i]);
    swap.emplace(other.variables[i], self.variables[i]);
  }
  return swap;
}

smt::Substitution SymbolicLaunch::to_work_item(const WorkItem::Ids& group, const WorkItem::Ids& local) const {
  smt::Terms& terms = context.terms;
  smt::Substitution ids;
  const auto replace = [&](Term id, Term value) {
    if (terms.node(id).kind == smt::NodeKind::Symbol) ids.emplace(id, value);
  };
  for (size_t d = 0; d < 3; ++d) {
    replace(self.group[d], group[d]);
    replace(self.local[d], local[d]);
    replace(self.position[d], terms.add(terms.mul(group[d], size(grid.local_size[d])), local[d]));
  }
  return ids;
}

smt::Substitution SymbolicLaunch::to_first() const {
  const Term zero = context.terms.constant(64, 0);
  return to_work_item({zero, zero, zero}, {zero, zero, zero});
}

smt::Substitution SymbolicLaunch::to_last() const {
  smt::Terms& terms = context.terms;
  const Term one = terms.constant(64, 1);
  WorkItem::Ids group;
  WorkItem::Ids local;
  smt::Substitution positions;
  for (size_t d = 0; d < 3; ++d) {
    const Term local_size = size(grid.local_size[d]);
    const Term last = terms.sub(size(grid.global_size[d]), one);
    group[d] = terms.sub(size(grid.num_groups[d]), one);
    local[d] = grid.is_uniform ? terms.sub(local_size, one) : terms.sub(last, terms.mul(group[d], local_size));
    if (terms.node(self.position[d]).kind == smt::NodeKind::Symbol) positions.emplace(self.position[d], last);
  }
  positions.merge(to_work_item(group, local));
  return positions;
}

}  // namespace clverify::checker::summary
