// At a symbolic branch, each arm runs on its own to the branch's post-dominator, where they are merged. An arm that
// calls OpenCL or ends the program before that becomes a path of its own, with a copy of the runtime. So branches that
// only compute or print cost one merge, and only those that matter multiply the paths.
#include <fmt/format.h>

#include <algorithm>

#include "checker/host/executor.h"
#include "checker/host/merge.h"

namespace clverify::checker::host {
namespace {

constexpr unsigned kMostNesting = 200;
constexpr uint64_t kMostForks = 512;
constexpr size_t kMostValuesTried = 32;
constexpr int kJoinsTried = 4;
constexpr int kLargestSimpleTerm = 64;

// Small, and free of floats, about which the solver knows nothing.
bool is_simple(const smt::Terms& terms, Term term, int& room) {
  const smt::Node& node = terms.node(term);
  if (--room < 0) return false;
  if (node.kind != smt::NodeKind::Operation) return true;
  return node.operation.op < ir::Op::FAdd &&
         std::ranges::all_of(node.operands, [&](Term operand) { return is_simple(terms, operand, room); });
}

std::string too_many_values(const smt::Terms& terms, Term term) {
  const std::vector<Term> parts = terms.subterms({&term, 1});
  const auto is_symbol = [&](Term part) { return terms.node(part).kind == smt::NodeKind::Symbol; };
  const smt::SymbolInfo& source = terms.info(terms.node(*std::ranges::find_if(parts, is_symbol)).symbol);
  return fmt::format("this needs a definite value, but depends on {}, which {}", source.name,
                     source.is_input ? "has too many values to try" : "was not computed");
}

}  // namespace

// Following a path that cannot be taken costs only time, so this asks only easy questions.
bool Executor::is_feasible(const Machine& machine, Term condition, smt::Effort effort) {
  smt::Terms& terms = session_.terms;
  if (terms.is_false(condition) || std::ranges::count(machine.facts, terms.negate(condition)) != 0) return false;
  const auto is_easy = [&](Term term) {
    int room = kLargestSimpleTerm;
    return is_simple(terms, term, room);
  };
  if ((session_.trial != nullptr && session_.trial->is_probe) || !is_easy(condition)) return true;
  std::vector<Term> conjuncts;
  std::ranges::copy_if(machine.facts, std::back_inserter(conjuncts), is_easy);
  if (conjuncts.empty()) return true;
  conjuncts.push_back(condition);
  return session_.solver.check(conjuncts, effort).result != smt::Satisfiability::Unsatisfiable;
}

Executor::Join Executor::join_after(const Machine& machine, size_t depth, ir::BlockId block) {
  for (; depth > 0; --depth) {
    const semantics::Frame& frame = machine.process.stack[depth - 1];
    if (block == ir::kNone) block = semantics::next_instruction(frame).block;
    block = session_.flows.of(*frame.function).post_dominator[block];
    if (block != ir::kNone) return {frame.function, depth, block};
  }
  return {};
}

Executor::Successors Executor::branch(Machine& machine, const semantics::Stop& stop, const Join& outer) {
  const Term conditions[] = {session_.terms.negate(stop.term), stop.term};
  for (const uint64_t side : {0, 1}) {
    if (is_feasible(machine, conditions[side], smt::Effort::Cheap)) continue;
    semantics::Interpreter::decide(machine.process, stop, 1 - side);
    return std::nullopt;
  }
  session_.overhead += kStepsPerQuestion;
  Alternatives arms;
  for (const uint64_t side : {1, 0}) {
    Machine& arm = arms.machines.emplace_back(machine);
    arm.facts.push_back(conditions[side]);
    arm.is_certain = false;
    semantics::Interpreter::decide(arm.process, stop, side);
  }
  return rejoin(machine, std::move(arms), join_after(machine, machine.process.stack.size(), ir::kNone), outer);
}

Executor::Successors Executor::enumerate(Machine& machine, Term term, const Join& outer) {
  if (session_.trial != nullptr) throw CannotSummarise();
  smt::Terms& terms = session_.terms;
  std::vector<Term> conjuncts = machine.facts;
  Alternatives cases;
  smt::Answer answer = session_.solver.check(conjuncts, smt::Effort::Brief);
  for (; answer.result == smt::Satisfiability::Satisfiable && cases.machines.size() < kMostValuesTried;
       answer = session_.solver.check(conjuncts, smt::Effort::Brief)) {
    const uint64_t bits = answer.model.evaluate(terms, term);
    const Term has_value = terms.eq(term, terms.constant(terms.width(term), bits));
    Machine& chosen = cases.machines.emplace_back(machine);
    chosen.facts.push_back(has_value);
    chosen.known.emplace_back(term, bits);
    chosen.is_certain = false;
    if (session_.runtime->is_poll_choice(term)) ++chosen.facts_at_last_call;
    conjuncts.push_back(terms.negate(has_value));
    session_.overhead += kStepsPerQuestion;
  }
  if (answer.result == smt::Satisfiability::Unsatisfiable) {
    return rejoin(machine, std::move(cases), join_after(machine, machine.process.stack.size(), ir::kNone), outer);
  }
  session_.obstruct({machine.instruction().range.place(), too_many_values(terms, term)}, term);
  machine.process.stack.clear();
  machine.is_cut_short = true;
  return std::nullopt;
}

// Machines that cannot be merged at one join often can at the next, when the pointer that parted them is dead.
std::vector<Machine> Executor::rejoin(const Machine& origin, Alternatives alternatives, Join join, const Join& outer) {
  if (session_.nesting >= kMostNesting) {
    throw Unsupported(origin.instruction().range.place(), "too many branches on unknown values nest here");
  }
  const uint64_t strays_before = strays_;
  if (!alternatives.are_all) ++strays_;
  std::vector<Machine> machines = std::move(alternatives.machines);
  {
    const Scoped nesting(session_.nesting, session_.nesting + 1);
    for (Machine& ended : alternatives.ended) return_from_process(ended);
    for (int joins = 0; machines.size() > 1 && joins < kJoinsTried; ++joins) {
      std::vector<Machine> arrived;
      for (Machine& machine : machines) {
        if (&machine == &machines.back() && arrived.empty()) {
          arrived.push_back(std::move(machine));
          break;
        }
        std::ranges::move(advance(std::move(machine), join), std::back_inserter(arrived));
      }
      machines = merge_machines(session_, std::move(arrived), Parting::at(origin));
      if (machines.size() <= 1 || join == outer) break;
      join = join_after(machines.front(), join.depth, join.block);
    }
  }
  if (machines.size() == 1 && strays_ == strays_before) {
    machines.front().facts.resize(origin.facts.size());
    machines.front().is_certain = origin.is_certain;
  }
  return machines;
}

std::vector<Machine> Executor::fork(Machine machine) {
  if (!is_feasible(machine, session_.terms.truth(true), smt::Effort::Brief)) return {};
  ++strays_;
  machine.writes.clear();
  machine.has_lost_writes = false;
  if (++forks_ <= kMostForks || machine.process.is_finished()) {
    paths_.push_back({std::move(machine), *session_.runtime});
    return {};
  }
  session_.machine = &machine;
  session_.obstruct({machine.instruction().range.place(),
                     fmt::format("unknown values lead the host along more than {} paths", kMostForks)});
  return {};
}

}  // namespace clverify::checker::host
