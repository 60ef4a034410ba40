// The states are settled worlds, compared by fingerprint, and each paused process gives a transition. Three reductions
// keep them few:
//  - A step that changes nothing, such as a failed try at a lock, is a self-loop. What it adds to the clocks is
//    dropped, and it does not count as starting its group: a run without it is a run too, with no fewer races.
//  - If all paused members of a group stand at steps on local memory, outside any loop, only they are expanded. No
//    other group can interfere with those steps, and they lie on no cycle.
//  - Of processes that cannot be told apart, only the first is expanded. If that hides part of a cycle, whose fairness
//    depends on who steps, the search is repeated in full.
#include "checker/explorer/search.h"

#include <algorithm>
#include <unordered_map>

namespace clverify::checker {
namespace {

constexpr int64_t kFuelForTransition = 400;
constexpr int64_t kFuelWithoutHope = 3'000'000;
constexpr size_t kMaxBranching = 20;
constexpr size_t kFirstAnalysis = 16;  // states; the graph is examined each time that it doubles

class Search {
 public:
  Search(Machine& machine, const SearchOptions& options) : machine_(machine), options_(options) {}

  SearchResult run() {
    graph_.nodes.emplace_back();
    pending_.push_back({start(), {}, std::nullopt});
    for (size_t next_analysis = kFirstAnalysis; !pending_.empty() && goes_on();) {
      Pending next = std::move(pending_.back());
      pending_.pop_back();
      if (next.node) {
        expand(*next.node, next.world);
      } else {
        follow(std::move(next.world), next.move);
      }
      if (graph_.nodes.size() < next_analysis) continue;
      next_analysis *= 2;
      look_for_deadlock();
    }
    if (!is_stopped_) look_for_deadlock();
    if (machine_.fuel <= 0) machine_.note_exhaustion();
    if (options_.runs_groups_apart && result_.executions == 0 && !is_stopped_)
      machine_.note_obstacle({}, "no run of this launch ends");
    if (pending_.empty() && !is_stopped_ && (before_last_group_.has_trap() || machine_.may_guess_for_ever()))
      machine_.note_obstacle({}, "a loop may never end, which keeps other work-items from being looked at");
    result_.is_complete = pending_.empty() && !is_stopped_ && !machine_.obstacle;
    result_.states = graph_.nodes.size() - 1;
    if (result_.executions != 1 || !result_.is_complete || has_choices_ || machine_.has_merged) result_.memory.reset();
    return std::move(result_);
  }

  bool has_hidden_cycles() const { return options_.fairness && graph_.symmetry_hides_cycles(); }

 private:
  struct Move {
    StateGraph::Edge edge;                // but for where it leads
    std::vector<StateGraph::Edge> twins;  // of processes in the same state as its mover
    bool is_local = false;
  };

  struct Pending {
    World world;
    Move move;                     // that it is in the middle of,
    std::optional<uint32_t> node;  // unless it is settled
  };

  bool goes_on() const { return !is_stopped_ && machine_.fuel > 0; }

  World start() {
    World world = machine_.first_world();
    if (options_.start) {
      options_.start(world);
    } else {
      for (uint64_t group = 0; group < (options_.runs_groups_apart ? 1 : options_.groups); ++group)
        machine_.start_group(world, group);
    }
    return world;
  }

  // False if the execution ends on the way.
  bool settle(World& world, std::vector<World>& forks) {
    for (;;) {
      const Machine::Status status = machine_.advance(world, forks);
      if (!machine_.findings.empty() && options_.on_findings) is_stopped_ |= !options_.on_findings(world);
      if (is_stopped_ || status == Machine::Status::Dropped || status == Machine::Status::Abandoned) return false;
      if (status == Machine::Status::Found) continue;
      if (!options_.runs_groups_apart || world.live_groups != 0 || world.started_groups == options_.groups) return true;
      machine_.start_group(world, world.started_groups);
    }
  }

  void follow(World world, const Move& move) {
    std::vector<World> forks;
    const bool is_settled = settle(world, forks);
    for (World& fork : forks) pending_.push_back({std::move(fork), move, std::nullopt});
    // A world that ends on a guess has merged with another, which speaks for it.
    const bool has_ended = is_settled ? world.live_groups == 0 : !world.has_guessed;
    if (has_ended || world.started_groups != graph_.nodes[move.edge.from].started_groups)
      before_last_group_.add_exit(move.edge.from);
    if (!is_settled) return;
    if (world.live_groups != 0) return arrive(std::move(world), move);
    ++result_.executions;
    result_.memory = std::move(world.processes.memory);
  }

  void arrive(World world, const Move& move) {
    StateGraph::Edge edge = move.edge;
    edge.makes_headway = world.made_headway;
    const Digest fingerprint = machine_.fingerprint(world);
    const bool is_same = edge.from != 0 && fingerprint == graph_.nodes[edge.from].fingerprint;
    if (world.is_refused || (is_same && (!machine_.rules.compares_clocks || world.accesses <= 1))) {
      edge.to = edge.from;
      graph_.edges.push_back(edge);
      for (const StateGraph::Edge& twin : move.twins)
        graph_.edges.push_back({edge.from, edge.to, twin.mover, twin.unit, edge.makes_headway});
      return;
    }
    StateGraph::Node node = node_for(world, move);
    node.fingerprint = fingerprint;
    Digest key = digest_of(fingerprint, node.moved_below);
    for (const uint64_t group : node.moved) key = digest_of(key, group);
    if (machine_.rules.compares_clocks) key = digest_of(key, world.races.shadow.fingerprint(world.races.order));
    const auto [known, is_new] = numbers_.try_emplace(key, graph_.nodes.size());
    edge.to = known->second;
    if (options_.runs_groups_apart && world.started_groups < options_.groups) {
      before_last_group_.add_state(edge.to);
      before_last_group_.add_step(edge.from, edge.to);
    }
    edge.stands_for_others = std::any_of(move.twins.begin(), move.twins.end(),
                                         [&](const StateGraph::Edge& twin) { return twin.unit != edge.unit; });
    if (options_.fairness) graph_.edges.push_back(edge);
    if (!is_new) return;
    const bool is_stuck = options_.fairness && node.enabled.empty();
    graph_.nodes.push_back(std::move(node));
    if (is_stuck) return replay({graph_.shortest_path(edge.to)});
    pending_.push_back({std::move(world), {}, edge.to});
  }

  Agent unit_of(const World& world, semantics::ProcessId id) const {
    return agent_of(world.processes.groups[id.slot]->index, machine_.unit_of(id.member));
  }

  StateGraph::Node node_for(const World& world, const Move& move) const {
    StateGraph::Node node{.started_groups = world.started_groups};
    if (!options_.fairness) return node;
    for (const semantics::ProcessId id : Machine::paused(world)) node.enabled.push_back(unit_of(world, id));
    node.enabled.erase(std::unique(node.enabled.begin(), node.enabled.end()), node.enabled.end());
    const StateGraph::Node& before = graph_.nodes[move.edge.from];
    const bool moves = move.edge.from != 0 && !move.is_local;
    const uint64_t mover = group_of(move.edge.unit);
    const Progress model = options_.fairness->model;
    for (const CopyOnWrite<semantics::Group>& group : world.processes.groups) {
      if (!group->is_live()) continue;
      node.live.push_back(group->index);
      const bool has_moved = (moves && group->index == mover) ||
                             std::binary_search(before.moved.begin(), before.moved.end(), group->index);
      if (has_moved && (model == Progress::Obe || model == Progress::Device)) node.moved.push_back(group->index);
    }
    if (model == Progress::Lobe) node.moved_below = std::max(before.moved_below, moves ? mover + 1 : 0);
    return node;
  }

  std::vector<semantics::ProcessId> movers_of(const World& world) const {
    const std::vector<semantics::ProcessId> paused = Machine::paused(world);
    for (auto first = paused.begin(); first != paused.end();) {
      const auto end =
          std::find_if(first, paused.end(), [&](semantics::ProcessId id) { return id.slot != first->slot; });
      const bool is_independent = std::all_of(first, end, [&](semantics::ProcessId id) {
        return machine_.is_local_step(world.processes[id]) && !machine_.may_repeat_step(world.processes[id]);
      });
      if (is_independent) return {first, end};
      first = end;
    }
    return paused;
  }

  // Equal for two processes if exchanging them, and their groups, leaves the state as it is.
  Digest symmetry_key(uint32_t node, const World& world, semantics::ProcessId id) {
    const uint64_t group = world.processes.groups[id.slot]->index;
    const Agent agent = agent_of(group, id.member);
    const bool has_clocks = machine_.rules.checks_safety;
    if (!options_.uses_symmetry || machine_.peer_of(id.member) == ir::kNone ||
        (has_clocks && world.races.shadow.has_records_of(agent))) {
      return digest_of(agent);
    }
    const bool order_matters = has_clocks || (options_.fairness && (options_.fairness->model == Progress::Hsa ||
                                                                    options_.fairness->model == Progress::Lobe));
    const std::vector<uint64_t>& moved = graph_.nodes[node].moved;
    return digest_of(order_matters ? group : machine_.fingerprint(world, id.slot),
                     std::binary_search(moved.begin(), moved.end(), group), machine_.peer_of(id.member),
                     machine_.fingerprint(world, id), has_clocks ? world.races.order.identity_of_clocks(agent) : 0);
  }

  void expand(uint32_t node, const World& world) {
    std::vector<Move> moves;
    std::unordered_map<Digest, size_t, LowBits> by_symmetry;
    const std::vector<semantics::ProcessId> movers = movers_of(world);
    has_choices_ |= movers.size() > 1;
    for (const semantics::ProcessId id : movers) {
      const StateGraph::Edge edge{node, 0, id, unit_of(world, id)};
      const auto [first, is_new] = by_symmetry.try_emplace(symmetry_key(node, world, id), moves.size());
      if (is_new) {
        moves.push_back({edge, {}, machine_.is_local_step(world.processes[id])});
      } else {
        moves[first->second].twins.push_back(edge);
      }
    }
    machine_.fuel -= 10 * static_cast<int64_t>(movers.size());
    const size_t earlier = pending_.size();
    const int64_t cost = kFuelForTransition + Machine::cost_of_copy(world);
    size_t branches = 0;
    for (auto move = moves.begin(); move != moves.end() && goes_on(); ++move) {
      World next = world;
      const size_t known_nodes = graph_.nodes.size();
      machine_.fuel -= cost;
      machine_.begin_step(next, move->edge.mover);
      follow(std::move(next), *move);
      branches += graph_.nodes.size() > known_nodes ? 1 : 0;
      if (branches <= kMaxBranching || graph_.nodes.size() == known_nodes) continue;
      // Each subset of them is a state, so no proof can come of it.
      if (!is_stopped_) pending_.pop_back();
      machine_.note_obstacle({}, "too many work-items contend here to try every order of them");
      machine_.limit_fuel(kFuelWithoutHope);
    }
    std::reverse(pending_.begin() + static_cast<ptrdiff_t>(earlier), pending_.end());
  }

  void look_for_deadlock() {
    if (!options_.fairness) return;
    if (const auto lasso = graph_.find_endless_run(*options_.fairness)) replay(*lasso);
  }

  // Worlds are not kept, so the way to a deadlock is run again.
  void replay(const StateGraph::Lasso& lasso) {
    machine_.fuel = INT32_MAX;
    Deadlock deadlock{start()};
    const auto retake = [&](const StateGraph::Edge& edge) { return take(deadlock.world, edge); };
    bool is_repeated = std::all_of(lasso.stem.begin(), lasso.stem.end(), retake);
    deadlock.repeats_from = deadlock.world.trail->size();
    is_repeated = is_repeated && std::all_of(lasso.loop.begin(), lasso.loop.end(), retake);
    is_stopped_ = true;
    if (!is_repeated) return machine_.note_obstacle({}, "a run that may not end depends on arbitrary values");
    for (const StateGraph::Edge& edge : lasso.loop) deadlock.spinners.push_back(edge.mover);
    std::sort(deadlock.spinners.begin(), deadlock.spinners.end());
    deadlock.spinners.erase(std::unique(deadlock.spinners.begin(), deadlock.spinners.end()), deadlock.spinners.end());
    for (const semantics::ProcessId id : deadlock.spinners) show_refusal(deadlock.world, id);
    deadlock.unstarted_groups = machine_.group_count() - deadlock.world.started_groups;
    result_.deadlock = std::move(deadlock);
  }

  // Moves a process on to the guard that refuses it, if one does.
  void show_refusal(World& world, semantics::ProcessId id) {
    if (world.processes[id].state != semantics::Member::State::Paused) return;
    World tried = world;
    std::vector<World> forks;
    machine_.begin_step(tried, id);
    if (machine_.advance(tried, forks) == Machine::Status::Settled && tried.is_refused) world = std::move(tried);
  }

  bool take(World& world, const StateGraph::Edge& edge) {
    std::vector<World> outcomes{world};
    if (edge.from != 0) machine_.begin_step(outcomes.back(), edge.mover);
    while (!outcomes.empty()) {
      World outcome = std::move(outcomes.back());
      outcomes.pop_back();
      if (!settle(outcome, outcomes)) continue;
      if (outcome.is_refused && edge.to == edge.from) return true;
      if (machine_.fingerprint(outcome) != graph_.nodes[edge.to].fingerprint) continue;
      world = std::move(outcome);
      return true;
    }
    return false;
  }

  Machine& machine_;
  const SearchOptions& options_;
  StateGraph graph_;  // node 0 is before the start
  std::unordered_map<Digest, uint32_t, LowBits> numbers_;
  TrapFinder before_last_group_;  // if groups run apart
  std::vector<Pending> pending_;
  SearchResult result_;
  bool is_stopped_ = false;
  bool has_choices_ = false;
};

}  // namespace

SearchResult search(Machine& machine, const SearchOptions& options) {
  Search reduced(machine, options);
  SearchResult result = reduced.run();
  if (!result.is_complete || !reduced.has_hidden_cycles()) return result;
  SearchOptions in_full = options;
  in_full.uses_symmetry = false;
  return Search(machine, in_full).run();
}

}  // namespace clverify::checker
