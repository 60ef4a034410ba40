// An endless run ends up in one strongly connected component. Groups only ever start and finish, so within a component
// the same ones are owed steps. A group is treated fairly there if each of its units either has a step inside the
// component or is disabled somewhere in it, since a run can visit all of a component again and again.
//
// Some promises hold only of groups that step: their own work-items all run, and under `lobe` the lower groups too.
// The steps of a group for which that fails are removed, and what remains of the component is examined again.
#include "checker/explorer/state_graph.h"

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <functional>
#include <map>
#include <set>

namespace clverify::checker {
namespace {

using Edges = std::vector<StateGraph::Edge>;

// The edges of each component that has any.
std::vector<Edges> cyclic_components(const Edges& edges) {
  std::unordered_map<uint32_t, uint32_t> vertices;
  std::vector<std::pair<uint32_t, uint32_t>> arcs;
  const auto vertex = [&](uint32_t node) { return vertices.try_emplace(node, vertices.size()).first->second; };
  for (const StateGraph::Edge& edge : edges) {
    const uint32_t from = vertex(edge.from);
    arcs.emplace_back(from, vertex(edge.to));
  }
  if (arcs.empty()) return {};
  const boost::compressed_sparse_row_graph<> graph(boost::edges_are_unsorted_multi_pass, arcs.begin(), arcs.end(),
                                                   vertices.size());
  std::vector<size_t> component(vertices.size());
  std::vector<Edges> inner(boost::strong_components(
      graph, boost::make_iterator_property_map(component.begin(), get(boost::vertex_index, graph))));
  for (size_t i = 0; i < edges.size(); ++i) {
    if (component[arcs[i].first] == component[arcs[i].second]) inner[component[arcs[i].first]].push_back(edges[i]);
  }
  std::erase_if(inner, [](const Edges& own) { return own.empty(); });
  return inner;
}

// The groups with a unit that is enabled throughout the component, and never steps.
std::set<uint64_t> starved_groups(const StateGraph& graph, const Edges& component) {
  std::vector<Agent> idle = graph.nodes[component.front().from].enabled;
  std::set<uint32_t> nodes;
  std::set<Agent> stepping;
  for (const StateGraph::Edge& edge : component) {
    nodes.insert(edge.from);
    stepping.insert(edge.unit);
  }
  std::erase_if(idle, [&](Agent unit) { return stepping.contains(unit); });
  for (const uint32_t node : nodes) {
    const std::vector<Agent>& enabled = graph.nodes[node].enabled;
    std::erase_if(idle, [&](Agent unit) { return !std::binary_search(enabled.begin(), enabled.end(), unit); });
  }
  std::set<uint64_t> groups;
  for (const Agent unit : idle) groups.insert(group_of(unit));
  return groups;
}

// Whether all who are owed steps get them, whoever else takes any.
bool serves_all_owed(const Fairness& fairness, const StateGraph::Node& node, const std::set<uint64_t>& starved) {
  const uint64_t unstarted = fairness.group_count - node.started_groups;
  if (node.live.size() - starved.size() < std::min(fairness.resident_groups, node.live.size() + unstarted))
    return false;
  switch (fairness.model) {
    case Progress::Fair:
      return starved.empty() && unstarted == 0;
    case Progress::Obe:
    case Progress::Device:
      return std::none_of(node.moved.begin(), node.moved.end(),
                          [&](uint64_t group) { return starved.contains(group); });
    case Progress::Hsa:
      return !starved.contains(node.live.front());
    case Progress::Lobe:
      return starved.empty() || *starved.begin() >= node.moved_below;
    case Progress::Spec:
      break;
  }
  return true;
}

bool may_step(const Fairness& fairness, uint64_t group, const std::set<uint64_t>& starved) {
  if (fairness.model == Progress::Lobe) return starved.empty() || group < *starved.begin();
  return fairness.model == Progress::Hsa || !starved.contains(group);
}

// The shortest way from a node to an edge that is a goal, with that edge.
Edges path_to_edge(const Edges& edges, uint32_t start, const std::function<bool(const StateGraph::Edge&)>& is_goal) {
  std::unordered_map<uint32_t, std::vector<const StateGraph::Edge*>> leaving;
  for (const StateGraph::Edge& edge : edges) leaving[edge.from].push_back(&edge);
  std::unordered_map<uint32_t, const StateGraph::Edge*> reached_by{{start, nullptr}};
  std::vector<uint32_t> queue{start};
  for (size_t next = 0; next < queue.size(); ++next) {
    for (const StateGraph::Edge* edge : leaving[queue[next]]) {
      if (is_goal(*edge)) {
        Edges path;
        for (; edge != nullptr; edge = reached_by[edge->from]) path.push_back(*edge);
        return {path.rbegin(), path.rend()};
      }
      if (reached_by.emplace(edge->to, edge).second) queue.push_back(edge->to);
    }
  }
  return {};
}

Edges tour_of(const Edges& component, uint32_t start) {
  constexpr size_t kMaxUnitsShown = 16;
  Edges tour;
  std::set<Agent> stepped;
  while (stepped.size() < kMaxUnitsShown) {
    const Edges leg = path_to_edge(component, tour.empty() ? start : tour.back().to,
                                   [&](const StateGraph::Edge& edge) { return !stepped.contains(edge.unit); });
    if (leg.empty()) break;
    stepped.insert(leg.back().unit);
    tour.insert(tour.end(), leg.begin(), leg.end());
  }
  if (tour.back().to != start) {
    const Edges back =
        path_to_edge(component, tour.back().to, [&](const StateGraph::Edge& edge) { return edge.to == start; });
    tour.insert(tour.end(), back.begin(), back.end());
  }
  return tour;
}

}  // namespace

std::optional<StateGraph::Lasso> StateGraph::find_endless_run(const Fairness& fairness) const {
  Edges repeatable;
  std::copy_if(edges.begin(), edges.end(), std::back_inserter(repeatable),
               [](const Edge& edge) { return !edge.makes_headway; });
  std::vector<Edges> pending = cyclic_components(repeatable);
  std::vector<Edges> traps;
  std::unordered_map<uint32_t, size_t> trap_of;
  while (!pending.empty()) {
    Edges component = std::move(pending.back());
    pending.pop_back();
    const std::set<uint64_t> starved = starved_groups(*this, component);
    if (!serves_all_owed(fairness, nodes[component.front().from], starved)) continue;
    if (std::erase_if(component, [&](const Edge& edge) { return !may_step(fairness, group_of(edge.unit), starved); }) ==
        0) {
      for (const Edge& edge : component) trap_of[edge.from] = traps.size();
      traps.push_back(std::move(component));
      continue;
    }
    for (Edges& part : cyclic_components(component)) pending.push_back(std::move(part));
  }
  if (traps.empty()) return std::nullopt;
  Lasso lasso{path_to_edge(edges, 0, [&](const Edge& edge) { return trap_of.contains(edge.to); })};
  lasso.loop = tour_of(traps[trap_of[lasso.stem.back().to]], lasso.stem.back().to);
  return lasso;
}

std::vector<StateGraph::Edge> StateGraph::shortest_path(uint32_t to) const {
  return path_to_edge(edges, 0, [&](const Edge& edge) { return edge.to == to; });
}

bool StateGraph::symmetry_hides_cycles() const {
  const auto is_reduced = [](const Edge& edge) { return edge.stands_for_others; };
  if (std::none_of(edges.begin(), edges.end(), is_reduced)) return false;
  const std::vector<Edges> components = cyclic_components(edges);
  return std::any_of(components.begin(), components.end(), [&](const Edges& component) {
    return std::any_of(component.begin(), component.end(), is_reduced);
  });
}

}  // namespace clverify::checker
