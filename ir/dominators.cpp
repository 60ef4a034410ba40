#include "ir/dominators.h"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/dominator_tree.hpp>
#include <utility>

namespace clverify::ir {
namespace {

using Edges = std::vector<std::pair<BlockId, BlockId>>;

std::vector<BlockId> immediate_dominators(const Edges& edges, BlockId count, BlockId root) {
  using Graph = boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS>;
  using Vertices = std::vector<Graph::vertex_descriptor>;
  const Graph graph(edges.begin(), edges.end(), count);
  const auto index = get(boost::vertex_index, graph);
  const auto as_map = [&](Vertices& values) { return boost::make_iterator_property_map(values.begin(), index); };
  // Boost's shorter overload numbers unreachable vertices 0, and then takes them for the root.
  Vertices numbers(count, Graph::null_vertex());
  Vertices parents(count, Graph::null_vertex());
  Vertices by_number(count, Graph::null_vertex());
  Vertices dominators(count, Graph::null_vertex());
  boost::lengauer_tarjan_dominator_tree(graph, root, index, as_map(numbers), as_map(parents), by_number,
                                        as_map(dominators));
  static_assert(kNone == static_cast<BlockId>(SIZE_MAX), "the null vertex narrows to kNone");
  return {dominators.begin(), dominators.end()};
}

}  // namespace

Dominators::Dominators(const Function& function)
    : position_(function.blocks.size(), 0), descendants_(function.blocks.size(), 1) {
  const auto count = static_cast<BlockId>(function.blocks.size());
  Edges edges;
  for (BlockId block = 0; block < count; ++block) {
    for (const BlockId successor : function.blocks[block].successors) edges.emplace_back(block, successor);
  }
  immediate_ = immediate_dominators(edges, count, 0);

  // A dominator comes before its blocks, so two sweeps number the tree.
  for (BlockId block = count - 1; block > 0; --block) descendants_[immediate_[block]] += descendants_[block];
  std::vector<uint32_t> next_child(count, 1);
  for (BlockId block = 1; block < count; ++block) {
    position_[block] = next_child[immediate_[block]];
    next_child[immediate_[block]] += descendants_[block];
    next_child[block] = position_[block] + 1;
  }
}

std::vector<BlockId> Dominators::preorder() const {
  std::vector<BlockId> order(position_.size());
  for (BlockId block = 0; block < position_.size(); ++block) order[position_[block]] = block;
  return order;
}

std::vector<BlockId> immediate_post_dominators(const Function& function) {
  const auto end = static_cast<BlockId>(function.blocks.size());
  Edges reversed;
  for (BlockId block = 0; block < end; ++block) {
    const std::vector<BlockId>& successors = function.blocks[block].successors;
    if (successors.empty()) reversed.emplace_back(end, block);
    for (const BlockId successor : successors) reversed.emplace_back(successor, block);
  }
  std::vector<BlockId> result = immediate_dominators(reversed, end + 1, end);
  result.pop_back();
  std::replace(result.begin(), result.end(), end, kNone);
  return result;
}

}  // namespace clverify::ir
