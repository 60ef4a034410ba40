// A command can wait only for events that already exist, so the graph has no cycle of its own. Every cycle goes through
// the host: it waits for a command, that waits for a user event, that only the host can complete.
#include "models/opencl/command_graph.h"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/breadth_first_search.hpp>

namespace clverify::models::opencl {

void Order::add(const Order& other) {
  clock.add(other.clock);
  held.insert(held.end(), other.held.begin(), other.held.end());
  has_failed |= other.has_failed;
  for (const Submission& submission : other.submissions) add(submission);
}

void Order::add(const Submission& submission) {
  const auto same = std::find_if(submissions.begin(), submissions.end(),
                                 [&](const Submission& old) { return old.queue == submission.queue; });
  if (same == submissions.end()) {
    submissions.push_back(submission);
  } else if (same->number < submission.number) {
    *same = submission;
  }
}

NodeId CommandGraph::hold(Node node) {
  held_.emplace_hint(held_.end(), next_id_, std::move(node));
  return next_id_++;
}

void CommandGraph::complete(NodeId id, Order outcome) {
  held_.erase(id);
  outcomes_.emplace(id, std::move(outcome));
}

bool CommandGraph::settle(Order& order) const {
  const auto has_run = [&](NodeId id) {
    const auto outcome = outcomes_.find(id);
    if (outcome == outcomes_.end()) return false;
    order.add(outcome->second);  // which holds nothing back
    return true;
  };
  order.held.erase(std::remove_if(order.held.begin(), order.held.end(), has_run), order.held.end());
  return order.held.empty();
}

std::optional<std::pair<NodeId, CommandGraph::Node>> CommandGraph::next_ready(NodeId first) {
  for (auto entry = held_.lower_bound(first); entry != held_.end(); ++entry) {
    Node& node = entry->second;
    if (!node.is_user_event && settle(node.after) && settle(node.turn)) return *entry;
  }
  return std::nullopt;
}

Order CommandGraph::held_commands() const {
  Order order;
  for (const auto& [id, node] : held_) {
    if (!node.is_user_event && node.command.purpose != Command::Purpose::Reaction) order.held.push_back(id);
  }
  return order;
}

void CommandGraph::explain(const Order& order, Diagnostic& diagnostic) const {
  const NodeId host = next_id_;
  boost::adjacency_list<> waits_for(host + 1);
  for (const NodeId id : order.held) boost::add_edge(host, id, waits_for);
  for (const auto& [id, node] : held_) {
    for (const NodeId awaited : node.after.held) boost::add_edge(id, awaited, waits_for);
    for (const NodeId awaited : node.turn.held) boost::add_edge(id, awaited, waits_for);
  }
  std::vector<size_t> waiter(host + 1, SIZE_MAX);
  std::vector<boost::default_color_type> colors(host + 1);
  const auto record = boost::record_predecessors(waiter.data(), boost::on_tree_edge());
  boost::breadth_first_search(waits_for, host,
                              boost::visitor(boost::make_bfs_visitor(record)).color_map(colors.data()));

  const auto label = [&](const Actor& actor, std::string text) {
    const Label next{actor.site.place(), std::move(text)};
    if (std::find(diagnostic.labels.begin(), diagnostic.labels.end(), next) == diagnostic.labels.end()) {
      diagnostic.labels.push_back(next);
    }
  };
  for (const auto& [id, node] : held_) {
    if (!node.is_user_event || waiter[id] == SIZE_MAX) continue;
    if (waiter[id] != host) {
      const Actor& command = held_.at(static_cast<NodeId>(waiter[id])).command.actor;
      label(command, command.name() + " waits for a user event");
    }
    label(node.command.actor, "the user event is created here, and has no status yet");
  }
  diagnostic.notes.push_back({"help", "call `clSetUserEventStatus` on the event first"});
}

}  // namespace clverify::models::opencl
