// Every loop starts by being stepped through, which keeps short ones exact and costs them nothing. A review watches the
// loops that are running. Each is summarised at its next header if the rest of it would take too long, so a nest goes
// from the inside out. A summary that leaves a suspicion is not used if stepping is affordable. Otherwise it is cut
// short before the iteration that the solver names, and that iteration is stepped through: the fault is then concrete.
#include "checker/host/loop_pacer.h"

#include <algorithm>

#include "checker/checks/fault_checks.h"

namespace clverify::checker::host {
namespace {

constexpr Steps kStepsBetweenReviews = 8'000;
constexpr Steps kLeastStepsForSummary = 3'000'000;
constexpr Steps kMostStepsForSummary = 100'000'000;
constexpr Steps kStepsToClearSuspicion = 20'000'000;
constexpr Steps kExtraStepsIfUncounted = 500'000;
constexpr Steps kLongestDelay = 10'000'000;
constexpr size_t kFramesReviewed = 16;
constexpr unsigned kDeepestNesting = 100;
constexpr uint64_t kFewIterations = 3;
constexpr uint64_t kIterationsToStep = 4096;
constexpr unsigned kMostFailures = 4;
constexpr unsigned kMostUnsetReadsFollowed = 2;

Steps product_of(Steps a, Steps b) {
  constexpr Steps kEndless = Steps{1} << 56;
  return b != 0 && a > kEndless / b ? kEndless : a * b;
}

template <class T>
void move_to_end(std::vector<T>& to, std::vector<T>& from) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
  from.clear();
}

}  // namespace

int64_t LoopPacer::fuel() const {
  const Steps now = session_.clock();
  if (session_.trial != nullptr) return kStepsBetweenReviews;
  return static_cast<int64_t>(std::max(next_review_, now + 1) - now);
}

void LoopPacer::rest() {
  clock_at_rest_ = session_.clock();
  steps_at_rest_ = session_.steps;
  next_review_ = std::max(next_review_, clock_at_rest_ + kStepsBetweenReviews);
}

void LoopPacer::enforce_budget() const {
  if (session_.clock() > give_up_at_) throw CannotSummarise();
}

void LoopPacer::review(const Machine& machine) {
  const Steps now = session_.clock();
  if (now < next_review_) return;
  slowdown_ = (now - clock_at_rest_) / std::max<Steps>(session_.steps - steps_at_rest_, 1);
  rest();
  ++reviews_;
  const std::span<const semantics::Frame> stack = machine.process.stack;
  for (const semantics::Frame& frame : stack.last(std::min(stack.size(), kFramesReviewed))) {
    for (const ir::BlockId header : session_.flows.headers_around(frame)) {
      Record& record = records_[&frame.function->blocks[header]];
      if (record.last_review + 1 < reviews_) record.running_since = now;
      record.last_review = reviews_;
      // The slowdown is this loop's own only once it has run from one review to the next.
      if (now < record.next_try || (spares_unknowns && record.running_since == now)) continue;
      record.is_watched = true;
      session_.interpreter.set_breakpoint(*frame.function, header, true);
    }
  }
}

std::optional<Alternatives> LoopPacer::at_header(Machine& machine, uint32_t loop) {
  if (session_.trial != nullptr) return summarise_in_trial(machine, loop);
  const ir::Function& function = *machine.frame().function;
  const ir::BlockId header = machine.instruction().block;
  Record& record = records_[&function.blocks[header]];
  if (!record.is_watched && session_.nesting < kDeepestNesting) return std::nullopt;
  record.is_watched = false;
  session_.interpreter.set_breakpoint(function, header, false);

  session_.row_tables = {};
  const Steps start = session_.clock();
  // Each level of a nest multiplies the trials, so a deep one has to earn its summary by running for a while.
  give_up_at_ = start + std::min(kLeastStepsForSummary + (start - record.running_since), kMostStepsForSummary);
  std::optional<Alternatives> results;
  try {
    results = summarise(machine, loop, record);
  } catch (const CannotSummarise&) {
    record.delay = std::max(record.delay, 4 * (session_.clock() - start));
  }
  record.delay = results ? 0 : std::max(record.delay, std::min(2 * record.delay + kStepsBetweenReviews, kLongestDelay));
  record.next_try = session_.clock() + record.delay;
  session_.machine = &machine;
  rest();
  return results;
}

std::optional<Alternatives> LoopPacer::summarise_in_trial(Machine& machine, uint32_t loop) {
  LoopSummary summary(session_, run_trial_, machine, loop);
  if (!summary.guess() || summary.iterations() == 1 || !summary.establish(summary.iterations())) return std::nullopt;
  Trial& outer = *session_.trial;
  Trial& inner = summary.trial();
  move_to_end(outer.suspicions, inner.suspicions);
  move_to_end(outer.unset_reads, inner.unset_reads);
  move_to_end(outer.reads, inner.reads);
  move_to_end(outer.row_writes, inner.row_writes);
  move_to_end(outer.watched, inner.watched);
  outer.steps += product_of(inner.steps, summary.iterations().value_or(kFewIterations));
  outer.is_blurred = outer.is_blurred || inner.is_blurred;
  Alternatives results = summary.results();
  outer.may_not_end = outer.may_not_end || !results.are_all;
  return results;
}

bool LoopPacer::is_long(const LoopSummary& summary, const Record& record) const {
  if (session_.nesting >= kDeepestNesting) return true;
  if (const std::optional<uint64_t> iterations = summary.iterations()) return *iterations > kFewIterations;
  return session_.clock() - record.running_since > patience + kExtraStepsIfUncounted;
}

std::optional<Alternatives> LoopPacer::summarise(Machine& machine, uint32_t loop, Record& record) {
  LoopSummary summary(session_, run_trial_, machine, loop);
  if (!summary.guess() || !is_long(summary, record) || !summary.establish(summary.iterations())) return std::nullopt;
  const Steps steps = product_of(summary.trial().steps, summary.iterations().value_or(UINT64_MAX));
  const Steps cost = product_of(steps, slowdown_);
  const bool must_summarise = session_.nesting >= kDeepestNesting;
  const bool is_spared = spares_unknowns && slowdown_ > 1;
  if (cost <= patience && !must_summarise && !is_spared) {
    if (!spares_unknowns) next_review_ = std::max(next_review_, session_.clock() + cost);
    return std::nullopt;
  }
  session_.machine = &machine;
  if (!stop_before_unset_read(summary, record)) return std::nullopt;
  session_.machine = &machine;
  if (!settle_suspicions(summary, record, must_summarise ? UINT64_MAX : cost)) return std::nullopt;

  session_.machine = &machine;
  for (models::opencl::HostAccess access : summary.trial().watched) {
    const semantics::Location at = machine.memory.locate(access.pointer);
    access.is_sure = access.writes && session_.nesting == 0 &&
                     summary.surely_writes(at.object, {at.offset, at.offset + access.size});
    session_.runtime->on_host_access(machine.memory, access);
  }
  if (summary.trial().is_blurred) session_.blur();
  session_.skipped += steps;
  Alternatives results = summary.results();
  if (results.machines.empty() && results.ended.empty()) report_endless(machine, summary, loop);
  return results;
}

void LoopPacer::suspect_watched_accesses(const Machine& machine, Trial& trial) const {
  for (const models::opencl::HostAccess& access : trial.watched) {
    const std::optional<models::opencl::Fault> fault = session_.runtime->fault_of(machine.memory, access);
    if (!fault) continue;
    const auto status = session_.evidence.outcome.checks.find(fault->kind);
    if (status != session_.evidence.outcome.checks.end() && status->second == Status::Violated) continue;
    trial.suspicions.push_back({fault->kind, nullptr, {access.range.place(), fault->message}, machine.facts});
  }
}

// Only stepping follows an unset value to its use. False if the very next iteration reads one.
bool LoopPacer::stop_before_unset_read(LoopSummary& summary, Record& record) {
  if (record.unset_reads_followed >= kMostUnsetReadsFollowed) return true;
  for (const std::vector<Term>& conditions : summary.trial().unset_reads) {
    const smt::Answer answer = session_.solver.check(conditions, smt::Effort::Cheap);
    if (answer.result != smt::Satisfiability::Satisfiable) continue;
    ++record.unset_reads_followed;
    const uint64_t iteration = summary.iteration_in(answer.model);
    return iteration != 0 && summary.establish(iteration);
  }
  return true;
}

// False if the loop is to be stepped through instead.
bool LoopPacer::settle_suspicions(LoopSummary& summary, Record& record, Steps cost) {
  Evidence& evidence = session_.evidence;
  const Machine& machine = *session_.machine;
  while (true) {
    std::vector<Suspicion>& suspicions = summary.trial().suspicions;
    suspect_watched_accesses(machine, summary.trial());
    std::optional<smt::Model> model;
    while (!suspicions.empty() && !model) {
      if (!evidence.has_no_use_for(suspicions.front())) model = evidence.examine(suspicions.front());
      if (!model) suspicions.erase(suspicions.begin());
    }
    if (!model) return true;
    if (cost <= std::max(patience, kStepsToClearSuspicion)) {
      next_review_ = std::max(next_review_, session_.clock() + cost);
      return false;
    }
    if (++record.failures > kMostFailures) {
      // Stepping through an outer loop still leaves the inner ones to be summarised.
      if (summary.iterations().value_or(UINT64_MAX) <= kIterationsToStep && session_.nesting < kDeepestNesting)
        return false;
      for (const Suspicion& suspicion : suspicions) evidence.suspect(suspicion);
      return true;
    }
    const uint64_t iteration = summary.iteration_in(*model);
    if (iteration == 0 || !summary.establish(iteration)) return false;
  }
}

void LoopPacer::report_endless(const Machine& machine, const LoopSummary& summary, uint32_t loop) {
  const ir::Function& function = *machine.frame().function;
  const ir::ControlFlow& flow = session_.flows.of(function);
  for (const ir::BlockId block : flow.loops[loop].blocks) {
    const auto leaves = [&](ir::BlockId next) { return !flow.contains(loop, next); };
    if (!summary.changes_nothing() || machine.library.handles_signals) break;
    if (std::ranges::none_of(function.blocks[block].successors, leaves)) continue;
    const Place test = function[function.blocks[block].instructions.back()].range.place();
    session_.report(
        {{Kind::Deadlock, "the host waits for ever in this loop", {{test, "nothing changes what it tests"}}},
         {.actors = {describe_actor(session_.module, machine.process)}}});
    break;
  }
  session_.obstruct({machine.instruction().range.place(), "this loop never ends, so what follows it is not checked"});
}

}  // namespace clverify::checker::host
