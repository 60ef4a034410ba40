#include "checker/explorer/machine.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/explorer/race_report.h"

namespace clverify::checker {
namespace {

// Processes take turns, so that a fault which two of them meet early is found even if they run for ever.
constexpr int64_t kFuelForTurn = 20'000;
constexpr int64_t kFuelForStop = 8;
constexpr int64_t kFuelForTerm = 100;
constexpr int64_t kFuelForFork = 2000;
constexpr size_t kMaxAccessesWatched = 10'000;

}  // namespace

Machine::Machine(semantics::Context& context, const ir::Module& module, std::vector<smt::Term> facts, Rules chosen,
                 unsigned dimensions, bool has_only_barriers)
    : rules(chosen),
      oracle(context, std::move(facts), chosen.max_values),
      context_(context),
      module_(module),
      dimensions_(dimensions),
      interpreter_(context, module),
      fault_checks_(context, module, dimensions),
      race_check_(context, has_only_barriers,
                  [this](const Race& race, const semantics::Access& access) { on_race(race, access); }) {
  interpreter_.observers = {this, &fault_checks_};
  interpreter_.stops_at_every_block = rules.is_lock_step;
  if (!rules.is_concrete) {
    race_check_.may_hold = [this](smt::Term condition) {
      return oracle.values_of(world_->path, condition, fuel).possible.back() != 0;
    };
  }
  interpreter_.takes_legal_values = rules.is_concrete;
}

Machine::Status Machine::advance(World& world, std::vector<World>& forks) {
  world_ = &world;
  forks_ = &forks;
  race_check_.state = &world.races;
  interruption_.reset();
  try {
    while (!world.unsettled.empty() && !interruption_) {
      const uint32_t slot = world.unsettled.front();
      const bool is_running = run_group(slot);
      if (interruption_) break;
      const bool has_changed = coordinate(slot);
      collect_faults();
      world.unsettled.erase(world.unsettled.begin());
      if (is_running || has_changed) world.unsettled.push_back(slot);
    }
  } catch (const Unsupported& unsupported) {
    abandon(unsupported.place(), unsupported.what());
  }
  if (world.last_guess && interruption_ != Status::Found) {
    guesses_.add_exit(*world.last_guess);
    world.last_guess.reset();
  }
  return interruption_.value_or(Status::Settled);
}

// Gives each member that can run one turn. True if any can still run.
bool Machine::run_group(uint32_t slot) {
  const auto members = [&]() -> const auto& { return world_->processes.groups[slot]->members; };
  bool is_running = false;
  for (uint32_t turn = 0; turn < members().size() && !interruption_; ++turn) {
    const uint32_t index = rules.runs_backwards ? static_cast<uint32_t>(members().size()) - 1 - turn : turn;
    if (!members()[index]->can_run()) continue;
    set_running({slot, index});
    run_member();
    collect_faults();
    is_running |= members()[index]->can_run();
    if (world_->has_guessed && !interruption_) merge_with_other_guesses();
  }
  fuel -= static_cast<int64_t>(members().size());
  return is_running;
}

// Otherwise a branch on data that each work-item takes would double the executions with each of them.
void Machine::merge_with_other_guesses() {
  World& world = *world_;
  const Digest clocks = rules.compares_clocks ? world.races.shadow.fingerprint(world.races.order) : 0;
  const Digest key = digest_of(world.step, fingerprint(world), clocks, world.accesses > 1, world.made_headway);
  const auto [state, is_new] = after_guesses_.try_emplace(key, after_guesses_.size());
  guesses_.add_state(state->second);
  if (world.last_guess) guesses_.add_step(*world.last_guess, state->second);
  world.last_guess = is_new ? std::optional(state->second) : std::nullopt;
  world.has_guessed = !is_new;
  if (is_new) return;
  has_merged = true;
  drop();
}

void Machine::set_running(semantics::ProcessId id) {
  running_ = id;
  race_check_.agent = agent_of(world_->processes.groups[id.slot]->index, id.member);
}

void Machine::run_member() {
  using enum semantics::Stop::Reason;
  const int64_t end_of_turn = fuel - kFuelForTurn;
  while (member().can_run() && interruption_.value_or(Status::Found) == Status::Found) {
    if (fuel <= 0) {
      interruption_ = Status::Abandoned;
      return note_exhaustion();
    }
    if (fuel <= end_of_turn && member().atomic_depth == 0) return;
    int64_t turn = kFuelForTurn;
    const size_t earlier_terms = context_.terms.size();
    const semantics::Stop stop = interpreter_.run(memory(), member().process, turn);
    fuel -= kFuelForTurn - turn + kFuelForStop + std::exchange(race_check_.work, 0);
    fuel -= kFuelForTerm * static_cast<int64_t>(context_.terms.size() - earlier_terms);
    // Findings are confirmed with the path that led to them, so they are handed over before it forks.
    collect_faults();
    if (stop.reason == NeedsValue) {
      if (interruption_) return;
      choose_value(stop);
    } else if (stop.reason != OutOfFuel) {
      handle(stop);
    }
  }
}

std::vector<semantics::ProcessId> Machine::paused(const World& world, uint32_t first_slot) {
  std::vector<semantics::ProcessId> ids;
  for (uint32_t slot = first_slot; slot < world.processes.groups.size(); ++slot) {
    const auto& members = world.processes.groups[slot]->members;
    for (uint32_t member = 0; member < members.size(); ++member) {
      if (members[member]->state == semantics::Member::State::Paused) ids.push_back({slot, member});
    }
  }
  return ids;
}

void Machine::begin_step(World& world, semantics::ProcessId id) {
  context_.deadline.enforce();
  world.processes.edit(id).state = semantics::Member::State::Stepping;
  world.unsettled.push_back(id.slot);
  world.step = ++steps_;
  world.accesses = world.processes.edit_group(id.slot).idle_passes = 0;
  world.made_headway = world.only_tests = world.is_refused = false;
}

bool Machine::is_out_of_patience(World& world, uint32_t slot) {
  semantics::Group& group = world.processes.edit_group(slot);
  return ++group.idle_passes > 16 * (group.members.size() + 4);
}

int64_t Machine::cost_of_copy(const World& world) {
  size_t members = 0;
  for (const CopyOnWrite<semantics::Group>& group : world.processes.groups)
    members = std::max(members, group->members.size());
  const size_t tables = world.processes.memory.object_count() + world.processes.groups.size() +
                        world.path.facts().size() + world.path.guesses().size();
  return static_cast<int64_t>(4 * tables + 16 * (members + world.trail->size() + world.races.shadow.size()));
}

void Machine::fork(size_t alternatives, const std::function<void(World&, size_t)>& take) {
  world_->only_tests &= alternatives == 1;
  for (size_t alternative = alternatives - 1; alternative > 0; --alternative) {
    take(forks_->emplace_back(*world_), alternative);
    fuel -= kFuelForFork + cost_of_copy(*world_);
  }
  take(*world_, 0);
}

void Machine::choose_value(const semantics::Stop& stop) {
  const Place place = rules.is_concrete || !obstacle ? stop.instruction->range.place() : Place{};
  if (rules.is_concrete) {
    const std::optional<uint64_t> value = oracle.settle(stop.term);
    needs_lazy_contents |= !value;
    if (!value) return abandon(place, "this depends on buffer contents that were not computed");
    return semantics::Interpreter::decide(member().process, stop, *value);
  }
  smt::Terms& terms = context_.terms;
  const bool is_guess =
      rules.guesses_comparisons && stop.instruction->op == ir::Op::Branch && oracle.compares_data(stop.term);
  const Oracle::Values values = is_guess ? Oracle::Values{{0, 1}} : oracle.values_of(world_->path, stop.term, fuel);
  terms.for_each_subterm(std::array{stop.term}, [&](smt::Term part) {
    const smt::Node& node = terms.node(part);
    --fuel;
    is_deciding_on_lazy_contents_ |=
        node.kind == smt::NodeKind::Symbol && !node.operands.empty() && !terms.info(node.symbol).is_input;
  });
  if (!values.has_all) note_obstacle(place, "this depends on an input that has too many values to try them all");
  if (values.possible.empty()) return drop();
  fork(values.possible.size(), [&](World& world, size_t alternative) {
    const uint64_t value = values.possible[alternative];
    semantics::Interpreter::decide(world.processes.edit(running_).process, stop, value);
    const unsigned width = terms.width(stop.term);
    const smt::Term fact = width > 1    ? terms.eq(stop.term, terms.constant(width, value))
                           : value != 0 ? stop.term
                                        : terms.negate(stop.term);
    if (is_guess) {
      world.path.add_guess(fact);
      world.has_guessed = true;
    } else if (values.possible.size() > 1 || !values.has_all) {
      world.path.add_fact(fact);
    }
  });
}

void Machine::assume(semantics::Value condition) {
  if (condition.is_symbolic && rules.is_concrete) {
    const std::optional<uint64_t> holds = oracle.settle(condition.term());
    needs_lazy_contents |= !holds;
    condition = semantics::Value::of(holds.value_or(0));
  }
  if (condition.is_symbolic) {
    const std::vector<uint64_t>& outcomes = oracle.values_of(world_->path, condition.term(), fuel).possible;
    if (outcomes.size() > 1) world_->path.add_fact(condition.term());
    condition = semantics::Value::of(outcomes.back());
  }
  if (condition.bits == 0) {
    failed_assumption = semantics::next_instruction(member().process).range.place();
    return drop();
  }
  interpreter_.complete(member().process);
}

void Machine::check_race(const semantics::Access& access) {
  if (!rules.checks_safety) return;
  race_check_.on_access(access);
  if (variables_.size() < kMaxAccessesWatched &&
      std::find(watched.begin(), watched.end(), race_check_.agent) != watched.end()) {
    variables_[{race_check_.agent, &access.instruction, access.location.offset}] =
        describe_actor(module_, access.process).variables;
  }
}

void Machine::on_race(const Race& race, const semantics::Access& access) {
  Race seen = race;
  if (race.values_differ != smt::Term::None && rules.is_concrete) {
    const std::optional<uint64_t> differ = oracle.settle(race.values_differ);
    needs_lazy_contents |= !differ;
    if (!differ) return note_obstacle(access.instruction.range.place(), "this stores a value that was not computed");
    seen.is_benign = *differ == 0;
  } else if (race.values_differ != smt::Term::None) {
    wanted.push_back(race.values_differ);
  }
  if (seen.is_benign) {
    const auto stores_constant = [&](const ir::Instruction* store) {
      const ir::Function& function = *access.process.stack.back().function;
      return store == &access.instruction && store->op == ir::Op::Store &&
             function[store->operands[1]].op == ir::Op::Constant;
    };
    has_benign_race_on_data |= !stores_constant(race.earlier.instruction) || !stores_constant(race.later.instruction);
  }
  Actor later = describe_actor(module_, access.process, dimensions_);
  if (is_copy(race.later.agent)) later = actor_of(race.later);
  Actor earlier = actor_of(race.earlier);
  const auto kept = variables_.find({race.earlier.agent, race.earlier.instruction, race.location.offset});
  if (kept != variables_.end()) earlier.variables = kept->second;
  report(describe_race(seen, access, std::move(earlier), std::move(later), module_.language));
}

void Machine::collect_faults() {
  for (Finding& finding : std::exchange(fault_checks_.findings, {})) report(std::move(finding));
}

void Machine::report(Finding finding) {
  const Diagnostic& diagnostic = finding.diagnostic;
  if (rules.kinds.contains(diagnostic.kind)) {
    findings.push_back(std::move(finding));
    interruption_ = interruption_.value_or(Status::Found);
  } else if (diagnostic.kind == Kind::DataRace || diagnostic.kind == Kind::Uninitialized) {
    // One schedule, or one value, no longer stands for all.
    note_obstacle(diagnostic.labels.front().place, fmt::format("{}, so its effects are not known; check `{}` too",
                                                               diagnostic.message, clverify::name_of(diagnostic.kind)));
  }
}

void Machine::report_last(Finding finding) {
  if (interruption_ == Status::Abandoned) return;
  abandon(finding.diagnostic.labels.front().place, finding.diagnostic.message + ", and what follows is undefined");
  report(std::move(finding));
}

void Machine::record(Event event) {
  const semantics::Process& process = member().process;
  event.process = running_;
  event.work_item = process.work_item;
  event.function = process.stack.back().function;
  world_->trail.edit().push_back(std::move(event));
}

void Machine::note_obstacle(Place place, std::string text) {
  if (!obstacle) obstacle = Label{std::move(place), std::move(text)};
}

void Machine::note_exhaustion() { note_obstacle({}, "there are too many steps, schedules or inputs to try them all"); }

void Machine::abandon(Place place, std::string text) {
  note_obstacle(std::move(place), std::move(text));
  interruption_ = Status::Abandoned;
}

Digest Machine::fingerprint_of(const World& /*world*/, semantics::ProcessId /*owner*/, semantics::Value value) const {
  return digest_of(value.bits, value.object, value.taint * 2 + (value.is_symbolic ? 1 : 0));
}

Digest Machine::fingerprint(const World& world, semantics::ProcessId id) {
  const semantics::Member& member = world.processes[id];
  if (member.fingerprint) return *member.fingerprint;
  Digest hash = digest_of(member.state, member.atomic_depth, member.iteration, own_memory_fingerprint(world, id));
  for (const uint32_t passes : member.loop_passes) hash = digest_of(hash, passes);
  for (const semantics::Frame& frame : member.process.stack) {
    Liveness& liveness = liveness_.try_emplace(frame.function, *frame.function, relevant_values()).first->second;
    const ir::Instruction& next = semantics::next_instruction(frame);
    const Liveness::Live& live = liveness.before(next);
    const uint64_t group = world.processes.groups[id.slot]->index;
    hash =
        digest_of(hash, reinterpret_cast<uintptr_t>(&next), live.local_id ? id.member : 0, live.group_id ? group : 0);
    for (const ir::ValueId value : live.values)
      hash = digest_of(hash, fingerprint_of(world, id, frame.registers[value]));
    for (const semantics::Value value : frame.variadic) hash = digest_of(hash, fingerprint_of(world, id, value));
  }
  return *(member.fingerprint = hash);
}

Digest Machine::fingerprint(const World& world, uint32_t slot) {
  const semantics::Group& group = *world.processes.groups[slot];
  if (group.fingerprint) return *group.fingerprint;
  Digest hash = digest_of(local_memory_fingerprint(world, slot), group.size[0], group.size[1]);
  for (uint32_t member = 0; member < group.members.size(); ++member) {
    hash = digest_of(hash, fingerprint(world, {slot, member}));
  }
  for (const ir::BlockId block : group.last_blocks) hash = digest_of(hash, block);
  for (const uint64_t event : group.pending_copies) hash = digest_of(hash, event);
  return *(group.fingerprint = hash);
}

Digest Machine::fingerprint(const World& world) {
  Digest hash = digest_of(memory_fingerprint(world), world.path.fingerprint(), world.started_groups);
  for (uint32_t slot = 0; slot < world.processes.groups.size(); ++slot) {
    const semantics::Group& group = *world.processes.groups[slot];
    if (group.is_live()) hash += digest_of(group.index, fingerprint(world, slot));
  }
  fuel -= static_cast<int64_t>(world.processes.groups.size());
  return hash;
}

}  // namespace clverify::checker
