// The shape of the control-flow graph. Empty blocks between branches stay: they are where work-items reconverge, and
// they keep nested loops apart.
#include <algorithm>
#include <numeric>

#include "ir/control_flow.h"
#include "ir/simplify/steps.h"

namespace clverify::ir {
namespace {

using BlockLists = std::vector<std::vector<BlockId>>;

// The search takes each block's `targets` from the last to the first, so the order has them from first to last.
std::vector<BlockId> reverse_post_order(BlockLists targets) {
  std::vector<BlockId> order;
  std::vector<bool> is_seen(targets.size(), false);
  std::vector<BlockId> path = {0};
  is_seen[0] = true;
  while (!path.empty()) {
    std::vector<BlockId>& remaining = targets[path.back()];
    if (remaining.empty()) {
      order.push_back(path.back());
      path.pop_back();
      continue;
    }
    const BlockId next = remaining.back();
    remaining.pop_back();
    if (!is_seen[next]) path.push_back(next);
    is_seen[next] = true;
  }
  std::reverse(order.begin(), order.end());
  return order;
}

BlockLists successor_lists(const Function& function) {
  BlockLists lists;
  lists.reserve(function.blocks.size());
  for (const Block& block : function.blocks) lists.push_back(block.successors);
  return lists;
}

template <class List>
List items_at(const List& list, const std::vector<size_t>& positions) {
  List items;
  items.reserve(positions.size());
  for (const size_t position : positions) items.push_back(list[position]);
  return items;
}

// Keeps the predecessors at these positions, in this order, with their operands in the block's phis.
void keep_predecessors(Function& function, Block& block, const std::vector<size_t>& positions) {
  block.predecessors = items_at(block.predecessors, positions);
  for (const ValueId id : block.instructions) {
    Instruction& phi = function.instructions[id];
    if (phi.op != Op::Phi) break;
    phi.operands = items_at(phi.operands, positions);
  }
}

void renumber_blocks(Function& function, const std::vector<BlockId>& order) {
  std::vector<BlockId> number(function.blocks.size(), kNone);
  for (BlockId index = 0; index < order.size(); ++index) number[order[index]] = index;

  std::vector<size_t> positions;
  for (const BlockId id : order) {
    Block& block = function.blocks[id];
    positions.clear();
    for (size_t position = 0; position < block.predecessors.size(); ++position) {
      BlockId& predecessor = block.predecessors[position];
      if (number[predecessor] != kNone && has_edge(function, predecessor, id)) positions.push_back(position);
      predecessor = number[predecessor];
    }
    std::sort(positions.begin(), positions.end(),
              [&](size_t a, size_t b) { return block.predecessors[a] < block.predecessors[b]; });
    keep_predecessors(function, block, positions);
  }

  std::vector<Block> blocks;
  blocks.reserve(order.size());
  for (const BlockId id : order) {
    Block& block = blocks.emplace_back(std::move(function.blocks[id]));
    for (BlockId& successor : block.successors) successor = number[successor];
    for (const ValueId value : block.instructions) function.instructions[value].block = number[id];
  }
  function.blocks = std::move(blocks);
}

// Leads the edges into `header` from the predecessors that `is_chosen` accepts through one new block.
template <class Predicate>
void gather_edges(Function& function, BlockId header, const Predicate& is_chosen) {
  std::vector<size_t> chosen;
  std::vector<size_t> others;
  Block& target = function.blocks[header];
  for (size_t position = 0; position < target.predecessors.size(); ++position) {
    (is_chosen(target.predecessors[position]) ? chosen : others).push_back(position);
  }
  if (chosen.size() < 2) return;

  const auto id = static_cast<BlockId>(function.blocks.size());
  Block gathering{.predecessors = items_at(target.predecessors, chosen), .successors = {header}};
  for (const ValueId phi : target.instructions) {
    if (function[phi].op != Op::Phi) break;
    Instruction part = function[phi];
    part.operands = items_at(part.operands, chosen);
    ValueId value = part.operands.front();
    if (std::adjacent_find(part.operands.begin(), part.operands.end(), std::not_equal_to()) != part.operands.end()) {
      value = add_unlisted(function, std::move(part));
      gathering.instructions.push_back(value);
    }
    function.instructions[phi].operands.push_back(value);
  }
  const Instruction& model = function[function.blocks[gathering.predecessors.back()].instructions.back()];
  gathering.instructions.push_back(
      add_unlisted(function, {.op = Op::Jump, .call_site = model.call_site, .range = model.range}));
  for (const BlockId predecessor : gathering.predecessors) {
    std::vector<BlockId>& successors = function.blocks[predecessor].successors;
    std::replace(successors.begin(), successors.end(), header, id);
  }
  others.push_back(target.predecessors.size());
  target.predecessors.push_back(id);
  keep_predecessors(function, target, others);
  function.blocks.push_back(std::move(gathering));
}

// A search that goes from a header straight to the loop's exits finishes them first, which puts them after the loop.
void make_loops_consecutive(Function& function, const ControlFlow& flow) {
  BlockLists targets = successor_lists(function);
  for (uint32_t loop = 0; loop < flow.loops.size(); ++loop) {
    for (const BlockId block : flow.loops[loop].blocks) {
      for (const BlockId successor : function.blocks[block].successors) {
        if (!flow.contains(loop, successor)) targets[flow.loops[loop].header].push_back(successor);
      }
    }
  }
  renumber_blocks(function, reverse_post_order(std::move(targets)));
}

bool has_cycle(const Function& function) {
  for (BlockId block = 1; block < function.blocks.size(); ++block) {
    if (function.blocks[block].predecessors.back() >= block) return true;
  }
  return false;
}

}  // namespace

void order_blocks(Function& function) { renumber_blocks(function, reverse_post_order(successor_lists(function))); }

void merge_blocks(Function& function) {
  std::vector<BlockId> head_of(function.blocks.size());
  std::iota(head_of.begin(), head_of.end(), 0);
  std::vector<BlockId> heads = {0};
  for (BlockId id = 1; id < function.blocks.size(); ++id) {
    Block& block = function.blocks[id];
    const BlockId head_id = head_of[block.predecessors.front()];
    Block& head = function.blocks[head_id];
    if (block.predecessors.size() != 1 || head.successors.size() != 1 ||
        function[block.instructions.front()].op == Op::Phi) {
      heads.push_back(id);
      continue;
    }
    head_of[id] = head_id;
    head.instructions.pop_back();
    head.instructions.insert(head.instructions.end(), block.instructions.begin(), block.instructions.end());
    head.successors = std::move(block.successors);
  }
  if (heads.size() == function.blocks.size()) return;
  for (const BlockId id : heads) {
    for (BlockId& predecessor : function.blocks[id].predecessors) predecessor = head_of[predecessor];
  }
  renumber_blocks(function, heads);
}

void shape_loops(Function& function) {
  if (!has_cycle(function)) return;
  ControlFlow flow(function);
  const size_t count = function.blocks.size();
  for (const Loop& loop : flow.loops) {
    const auto is_old = [&](BlockId block) { return block < count; };
    gather_edges(function, loop.header,
                 [&](BlockId from) { return is_old(from) && flow.dominates(loop.header, from); });
    gather_edges(function, loop.header,
                 [&](BlockId from) { return is_old(from) && !flow.dominates(loop.header, from); });
  }
  if (function.blocks.size() != count) {
    order_blocks(function);
    flow = ControlFlow(function);
  }
  if (flow.is_reducible) make_loops_consecutive(function, flow);
}

}  // namespace clverify::ir
