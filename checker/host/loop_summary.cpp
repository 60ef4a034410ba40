// A loop's variables are its phis, and the scalars that it writes at fixed addresses.
//
// A probe runs the body with every variable unknown, and suggests that each stays as it is, moves by a steady step, or
// is arbitrary within a range. It also suggests the number of iterations. None of that is trusted. A trial then runs
// the body for an unknown iteration k, with each variable as guessed, and with arbitrary bytes wherever one iteration
// may write what another reads. If it comes back to the header as guessed for k + 1, then by induction it stands for
// every iteration. Otherwise the guesses are weakened, and it runs again.
//
// Any number of iterations is sound: the machine is put back at the header after that many, and runs on.
#include "checker/host/loop_summary.h"

#include <algorithm>

#include "checker/host/iteration_count.h"
#include "checker/host/kernel_results.h"
#include "checker/host/lazy.h"
#include "checker/host/merge.h"

namespace clverify::checker::host {
namespace {

constexpr size_t kMostVariables = 256;
constexpr int kTrialsBeforeWidening = 2;
constexpr int kMostTrials = 8;

bool is_handle(Value value, ir::Scalar type) {
  return type == ir::Scalar::Pointer && value.object == semantics::kNoObject && !value.is_symbolic;
}

}  // namespace

bool LoopSummary::Variable::is_cell_of(const Write& write) const {
  return write.object == cell.object && write.hull == bytes() && write.type == type;
}

Value LoopSummary::read(const Machine& machine, const Variable& variable) const {
  if (variable.phi != ir::kNone) return machine.frame().registers[variable.phi];
  return machine.memory.load(session_.context, variable.cell, variable.type).value;
}

void LoopSummary::write(Machine& machine, const Variable& variable, Value value) const {
  if (variable.phi != ir::kNone) {
    machine.process.stack.back().registers[variable.phi] = value;
  } else if (value != read(machine, variable)) {
    machine.memory.store(session_.context, variable.cell, variable.type, value, {variable.type});
  }
}

std::string LoopSummary::name_of(const Variable& variable) const {
  if (variable.phi == ir::kNone) return entry_.memory[variable.cell.object].name;
  const ir::Variable* source = (*entry_.frame().function)[variable.phi].variable;
  return source != nullptr ? source->name : "a value in a loop";
}

Value LoopSummary::value_at(const Variable& variable, Term iteration) const {
  if (variable.change == Variable::Change::None) return variable.initial;
  semantics::Context& context = session_.context;
  const unsigned width = ir::width_of(variable.type);
  Value value =
      variable.change == Variable::Change::Arbitrary
          ? some_value(context, lazy_name(name_of(variable), variable.is_result), variable.type, variable.range)
          : context.value_of(terms_.add(context.term_of(variable.initial, width),
                                        terms_.mul(terms_.resize(iteration, width), variable.step)));
  value.object = variable.initial.object;
  return value;
}

bool LoopSummary::run(Machine start, bool is_probe) {
  Trial* const outer = session_.trial;
  trial_ = {entry_.frame().function, entry_.process.stack.size(), loop_, is_probe || (outer && outer->is_probe)};
  start.writes.clear();
  start.has_lost_writes = false;
  const Scoped trial_scope(session_.trial, &trial_);
  const Scoped nesting_scope(session_.nesting, session_.nesting + 1);
  const uint64_t earlier_reads = session_.reads_of_results;
  run_trial_(std::move(start));
  uses_results_ = uses_results_ || session_.reads_of_results != earlier_reads;
  trial_.continuing = merge_machines(session_, std::move(trial_.continuing), {entry_.facts.size(), 0});
  if (trial_.continuing.empty()) return false;
  require_same_objects();
  trace_results();
  return true;
}

void LoopSummary::trace_results() {
  const Machine& back = trial_.continuing.front();
  uses_results_ = uses_results_ || std::ranges::any_of(back.writes, &Write::is_result);
  for (Variable& variable : variables_) {
    variable.is_result = variable.is_result || session_.results.are_in(variable.initial) ||
                         session_.results.are_in(read(back, variable));
  }
}

void LoopSummary::require_same_objects() const {
  const Machine& back = trial_.continuing.front();
  const auto is_kept = [&](const Write& write) {
    return entry_.memory[write.object].is_live == back.memory[write.object].is_live;
  };
  const auto points_alike = [&](const Variable& variable) {
    const Value next = read(back, variable);
    return is_handle(next, variable.type) ? next == variable.current : next.object == variable.initial.object;
  };
  const auto is_read_directly = [&](const RowWrite& write) {
    return std::ranges::any_of(trial_.reads, [&](const Trial::Read& read) {
      return std::ranges::binary_search(write.rows->objects, read.object);
    });
  };
  if (trial_.continuing.size() > 1 || std::ranges::any_of(trial_.row_writes, is_read_directly) ||
      back.has_lost_writes || back.library != entry_.library ||
      back.frame().allocations != entry_.frame().allocations || !std::ranges::all_of(back.writes, is_kept) ||
      !std::ranges::all_of(variables_, points_alike)) {
    throw CannotSummarise();
  }
}

std::vector<Write> LoopSummary::lasting_writes() const {
  std::vector<Write> writes;
  std::ranges::copy_if(trial_.continuing.front().writes, std::back_inserter(writes),
                       [&](const Write& write) { return entry_.memory[write.object].is_live; });
  return writes;
}

bool LoopSummary::probe() {
  Machine start = entry_;
  for (Variable& variable : variables_) {
    variable.change = is_handle(variable.initial, variable.type) ? Variable::Change::None : Variable::Change::Arbitrary;
    variable.range = all_values(variable.type);
    variable.current = value_at(variable, Term::None);
    write(start, variable, variable.current);
  }
  return run(std::move(start), true);
}

bool LoopSummary::find_cells() {
  const size_t known = variables_.size();
  for (const Write& write : lasting_writes()) {
    const auto overlaps = [&](const Variable& old) {
      return old.cell.object == write.object && old.bytes().overlaps(write.hull);
    };
    if (!write.is_cell() || variables_.size() >= kMostVariables || std::ranges::any_of(variables_, overlaps)) continue;
    Variable cell{.cell = Value::pointer(write.object, write.hull.begin), .type = write.type};
    cell.initial = read(entry_, cell);
    variables_.push_back(cell);
  }
  return variables_.size() > known;
}

void LoopSummary::guess_change(Variable& variable, smt::Symbol first_new) {
  semantics::Context& context = session_.context;
  const Value next = read(trial_.continuing.front(), variable);
  if (next == variable.current) variable.change = Variable::Change::None;
  if (next == variable.current || variable.initial.taint != 0) return;
  const unsigned width = ir::width_of(variable.type);
  const Term initial = context.term_of(variable.initial, width);
  smt::Substitution at_start{{variable.current.term(), initial}};
  if (terms_.substitute(context.term_of(next, width), at_start) == initial) {
    variable.change = Variable::Change::None;
    return;
  }
  if (ir::is_float(variable.type) || variable.type == ir::Scalar::Bool) return;
  variable.step = terms_.sub(context.term_of(next, width), variable.current.term());
  const auto varies = [&](Term term) {
    return terms_.node(term).kind == smt::NodeKind::Symbol && terms_.node(term).symbol >= first_new;
  };
  if (std::ranges::none_of(terms_.subterms({&variable.step, 1}), varies)) variable.change = Variable::Change::Steady;
}

smt::Substitution LoopSummary::substitution_at(Term iteration) const {
  smt::Substitution substitution;
  for (const Variable& variable : variables_) {
    if (variable.change == Variable::Change::Arbitrary || !variable.current.is_symbolic) continue;
    substitution[variable.current.term()] =
        session_.context.term_of(value_at(variable, iteration), ir::width_of(variable.type));
  }
  return substitution;
}

// A flag, or the index of the best element so far, stays within what one iteration can make of it.
void LoopSummary::guess_range(Variable& variable) {
  if (variable.change != Variable::Change::Arbitrary || ir::is_float(variable.type)) return;
  semantics::Context& context = session_.context;
  const unsigned width = ir::width_of(variable.type);
  const Term iteration = terms_.variable({"an iteration", 64, {0, iterations_.value_or(0) - 1}});
  const auto grown = [&](smt::Range range) {
    smt::Substitution substitution = substitution_at(iteration);
    substitution[variable.current.term()] = context.term_of(some_value(context, "", variable.type, range), width);
    const Term next = context.term_of(read(trial_.continuing.front(), variable), width);
    return hull_of(range, terms_.range(terms_.substitute(next, substitution)));
  };
  const smt::Range once = grown(range_of(context, variable.initial, variable.type));
  const smt::Range twice = grown(once);
  if (once.low == twice.low && once.high == twice.high) variable.range = once;
}

bool LoopSummary::guess() {
  const ir::Function& function = *entry_.frame().function;
  for (const ir::ValueId id : function.blocks[entry_.instruction().block].instructions) {
    if (function[id].op != ir::Op::Phi) break;
    variables_.push_back({.phi = id, .type = function[id].type, .initial = entry_.frame().registers[id]});
  }
  const smt::Symbol first_new = terms_.declare({"", 1, {0, 1}});
  if (!probe() || (find_cells() && !probe())) return false;

  const std::vector<Write> writes = lasting_writes();
  std::erase_if(variables_, [&](const Variable& variable) {
    return variable.phi == ir::kNone &&
           std::ranges::none_of(writes, [&](const Write& write) { return variable.is_cell_of(write); });
  });
  for (Variable& variable : variables_) guess_change(variable, first_new);
  const std::span<const Term> conditions = std::span(trial_.continuing.front().facts).subspan(entry_.facts.size());
  iterations_ = count_iterations(terms_, conditions,
                                 [&](uint64_t iteration) { return substitution_at(terms_.constant(64, iteration)); });
  for (Variable& variable : variables_) guess_range(variable);
  return iterations_ != 0;
}

bool LoopSummary::weaken_variables() {
  semantics::Context& context = session_.context;
  const Machine& back = trial_.continuing.front();
  const auto holds = [&](const Variable& variable) {
    const Value next = read(back, variable);
    if (variable.change == Variable::Change::None) return next == variable.initial;
    if (variable.change == Variable::Change::Arbitrary) {
      const smt::Range range = range_of(context, next, variable.type);
      return variable.range.low <= range.low && range.high <= variable.range.high;
    }
    const unsigned width = ir::width_of(variable.type);
    const Term expected = terms_.add(context.term_of(variable.current, width), variable.step);
    const Term agrees = terms_.eq(context.term_of(next, width), expected);
    return next.taint == 0 &&
           (terms_.is_true(agrees) || session_.solver.proves(back.facts, agrees, smt::Effort::Cheap));
  };
  bool has_weakened = false;
  for (Variable& variable : variables_) {
    if (holds(variable)) continue;
    variable.change = Variable::Change::Arbitrary;
    variable.range = all_values(variable.type);
    has_weakened = true;
  }
  return has_weakened;
}

bool LoopSummary::weaken_regions(bool widens) {
  bool has_weakened = false;
  for (const Write& write : lasting_writes()) {
    if (std::ranges::any_of(variables_, [&](const Variable& variable) { return variable.is_cell_of(write); })) continue;
    const size_t dropped = std::erase_if(variables_, [&](const Variable& variable) {
      return variable.cell.object == write.object && variable.bytes().overlaps(write.hull);
    });
    const bool is_read = std::ranges::any_of(trial_.reads, [&](const Trial::Read& read) {
      return read.object == write.object && read.hull.overlaps(write.hull);
    });
    const bool is_known = std::ranges::any_of(regions_, [&](const Trial::Read& region) {
      return region.object == write.object && region.hull.begin <= write.hull.begin &&
             write.hull.end <= region.hull.end;
    });
    if (is_read && !is_known) {
      const ByteRange whole{0, entry_.memory[write.object].size.value_or(write.hull.end)};
      regions_.push_back({write.object, widens && !write.is_cell() ? whole : write.hull});
    }
    has_weakened = has_weakened || dropped != 0 || (is_read && !is_known);
  }
  return has_weakened;
}

bool LoopSummary::establish(std::optional<uint64_t> iterations) {
  iterations_ = iterations;
  const uint64_t last = iterations.value_or(0) - 1;
  counter_ =
      last == 0 ? terms_.constant(32, 0) : terms_.variable({"the iteration", last >> 31 == 0 ? 32U : 64U, {0, last}});
  for (int trials = 0; trials < kMostTrials; ++trials) {
    Machine start = entry_;
    for (const Trial::Read& region : regions_) {
      start.memory.fill(Value::pointer(region.object, region.hull.begin), region.hull.size(),
                        lazy_run(session_.context, lazy_name(start.memory[region.object].name, uses_results_)));
    }
    for (Variable& variable : variables_) {
      variable.current = value_at(variable, counter_);
      write(start, variable, variable.current);
    }
    if (!run(std::move(start), false)) return false;
    const bool has_weakened = weaken_variables();
    if (!weaken_regions(trials >= kTrialsBeforeWidening) && !has_weakened) return true;
  }
  throw CannotSummarise();
}

bool LoopSummary::changes_nothing() const {
  return lasting_writes().empty() && trial_.row_writes.empty() &&
         std::ranges::all_of(variables_,
                             [](const Variable& variable) { return variable.change == Variable::Change::None; });
}

// A sure write stays sure if its address moves by a fixed stride.
Write LoopSummary::over_all_iterations(Write write) const {
  write.is_sure = write.is_sure && iterations_;
  if (!write.is_sure || !write.offset.is_symbolic || iterations_ == 1) return write;
  const auto offset_at = [&](uint64_t iteration) {
    smt::Substitution substitution{{counter_, terms_.constant(terms_.width(counter_), iteration)}};
    return terms_.substitute(write.offset.term(), substitution);
  };
  Term first = offset_at(0);
  const Term step = terms_.sub(offset_at(1), first);
  const std::optional<uint64_t> stride = terms_.constant_value(step);
  const Term is_steady =
      terms_.eq(write.offset.term(), terms_.add(first, terms_.mul(terms_.resize(counter_, 64), step)));
  write.is_sure = stride && !trial_.is_probe &&
                  (terms_.is_true(is_steady) || session_.solver.proves({}, is_steady, smt::Effort::Cheap));
  if (!write.is_sure) return write;
  const bool descends = static_cast<int64_t>(*stride) < 0;
  if (descends) first = offset_at(*iterations_ - 1);
  write.offset = session_.context.value_of(first);
  write.repeats.push_back({descends ? -*stride : *stride, *iterations_});
  close_gaps(write);
  return write;
}

bool LoopSummary::surely_writes(ObjectId object, ByteRange bytes) const {
  std::vector<Write> writes = lasting_writes();
  std::erase_if(writes, [&](const Write& write) { return write.object != object; });
  for (Write& write : writes) write = over_all_iterations(std::move(write));
  return trial_.leaving.empty() && trial_.ended.empty() && surely_covers(writes, bytes);
}

// The variables are left to the caller.
void LoopSummary::apply(Machine& machine, std::vector<Write> writes) {
  std::erase_if(writes, [&](const Write& write) {
    return std::ranges::any_of(variables_, [&](const Variable& variable) { return variable.is_cell_of(write); });
  });
  if (apply_lazily(session_.context, session_.results, machine.memory, writes) && session_.trial == nullptr)
    session_.blur();
}

Machine LoopSummary::after_all_iterations(const std::vector<Write>& writes) {
  Machine machine = entry_;
  apply(machine, writes);
  for (const Variable& variable : variables_) {
    write(machine, variable, value_at(variable, terms_.constant(64, iterations_.value())));
  }
  machine.writes.insert(machine.writes.end(), writes.begin(), writes.end());
  return machine;
}

void LoopSummary::leave_early(Machine& machine, std::vector<Write> writes, Term is_early) {
  for (Write& write : writes) write.is_sure = false;
  apply(machine, writes);
  machine.writes.insert(machine.writes.begin(), writes.begin(), writes.end());
  machine.writes.insert(machine.writes.begin(), entry_.writes.begin(), entry_.writes.end());
  machine.has_lost_writes = machine.has_lost_writes || entry_.has_lost_writes;
  machine.facts.push_back(is_early);
  machine.is_certain = false;
}

Alternatives LoopSummary::results() {
  std::vector<Write> writes = lasting_writes();
  for (Write& write : writes) {
    write = over_all_iterations(std::move(write));
    write.is_result = uses_results_;
  }
  Alternatives results{std::move(trial_.leaving), std::move(trial_.ended), iterations_ && !trial_.may_not_end};
  const bool may_leave_early = !results.machines.empty() || !results.ended.empty();
  const auto is_led = [&](const Machine& machine) { return session_.results.lead(machine); };
  const bool leaves_on_results =
      std::ranges::any_of(results.machines, is_led) || std::ranges::any_of(results.ended, is_led);
  const Term is_early = terms_.variable({lazy_name("whether a loop is left early", leaves_on_results), 1, {0, 1}});
  for (Machine& machine : results.machines) leave_early(machine, writes, is_early);
  for (Machine& machine : results.ended) leave_early(machine, writes, is_early);
  if (iterations_) {
    Machine& done = results.machines.emplace_back(after_all_iterations(writes));
    if (may_leave_early) done.facts.push_back(terms_.negate(is_early));
    if (may_leave_early || !results.are_all) done.is_certain = false;
  }
  for (std::vector<Machine>* machines : {&results.machines, &results.ended}) {
    for (Machine& machine : *machines) {
      if (write_rows_lazily(session_.context, machine, trial_.row_writes, uses_results_)) session_.blur();
    }
  }
  return results;
}

}  // namespace clverify::checker::host
