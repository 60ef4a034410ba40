// Each block is written once, under its immediate dominator: after the outermost loop that it leaves; or else in the
// arm of an `if`, when only one edge leads to it; or else after that `if`. An edge to any other place is nothing, a
// `continue`, a `break` or a `goto`, whichever gets there. That is right for every graph, and reads well for most.
#include "report/cvl/body_writer.h"

#include <fmt/format.h>

#include <list>
#include <utility>

#include "ir/control_flow.h"

namespace clverify::report {
namespace {

using ir::BlockId;

constexpr unsigned kDeepestNesting = 24;  // deeper blocks go to the end of the function

struct CLine {
  enum class Role : uint8_t { Plain, Leaves, Opens, Closes, ClosesAndOpens, Label };

  std::string text;
  Role role = Role::Plain;
  uint32_t source_line = 0;
  BlockId block = ir::kNone;  // of a label
  std::string stays_while;    // of `if (...) break;`
};
using CLines = std::list<CLine>;

class BodyWriter {
 public:
  BodyWriter(const ir::Function& kernel, ValueWriter& values)
      : kernel_(kernel), flow_(kernel), values_(values), blocks_(kernel.blocks.size()) {}

  std::string run() {
    for (BlockId block = 0; block < blocks_.size(); ++block) translate(block);
    for (BlockId block = 1; block < blocks_.size(); ++block) find_place(block);
    CLines lines;
    postponed_ = {0};
    for (size_t i = 0; i < postponed_.size(); ++i)  // NOLINT(modernize-loop-convert): it grows
      lines.splice(lines.end(), write_tree(postponed_[i], {}));
    if (lines.back().text == "return;") lines.pop_back();
    const std::string declarations = values_.declarations();
    return declarations + (declarations.empty() ? "" : "\n") + indented(lines);
  }

 private:
  struct Block {
    CLines statements;
    std::vector<CLines> on_edges;
    bool is_in_arm = false;
    bool needs_label = false;
    std::vector<BlockId> after_branch;
    std::vector<BlockId> after_loop;  // if it is a header
  };

  // Where control goes when it falls off the end, continues or breaks.
  struct Surroundings {
    BlockId next = ir::kNone;
    BlockId header = ir::kNone;
    BlockId exit = ir::kNone;
    unsigned depth = 0;
  };

  bool is_header(BlockId block) const {
    return flow_.loop_of[block] != ir::kNone && flow_.loops[flow_.loop_of[block]].header == block;
  }

  // In the order of the blocks, so that each variable gets its type from what is first put in it.
  void translate(BlockId block) {
    for (const ir::ValueId id : kernel_.blocks[block].instructions) {
      const ir::Instruction& instruction = kernel_[id];
      if (ir::is_terminator(instruction.op)) break;
      if (std::optional<std::string> text = values_.statement(id))
        blocks_[block].statements.push_back({.text = std::move(*text), .source_line = instruction.range.line});
    }
    for (const BlockId to : kernel_.blocks[block].successors) {
      CLines& lines = blocks_[block].on_edges.emplace_back();
      for (std::string& text : values_.assignments(block, to)) lines.push_back({std::move(text)});
    }
  }

  void find_place(BlockId block) {
    const BlockId above = flow_.dominator[block];
    uint32_t left = ir::kNone;
    for (uint32_t loop = flow_.loop_of[above]; loop != ir::kNone && !flow_.contains(loop, block);
         loop = flow_.loops[loop].parent) {
      left = loop;
    }
    if (left != ir::kNone) {
      blocks_[flow_.loops[left].header].after_loop.push_back(block);
    } else if (kernel_.blocks[block].predecessors.size() == (is_header(block) ? 2U : 1U)) {
      blocks_[block].is_in_arm = true;
    } else {
      blocks_[above].after_branch.push_back(block);
    }
  }

  CLines write_tree(BlockId block, Surroundings around) {
    CLines lines{{.role = CLine::Role::Label, .block = block}};
    if (!is_header(block)) {
      lines.splice(lines.end(), write_block(block, around));
      return lines;
    }
    const std::vector<BlockId>& after = blocks_[block].after_loop;
    CLines body = write_block(block, {block, block, after.empty() ? around.next : after.front(), around.depth + 1});
    const bool has_test = !body.empty() && !body.front().stays_while.empty();
    lines.push_back({has_test ? fmt::format("while ({}) {{", body.front().stays_while) : "for (;;) {",
                     CLine::Role::Opens, has_test ? body.front().source_line : 0});
    if (has_test) body.pop_front();
    lines.splice(lines.end(), body);
    lines.push_back({"}", CLine::Role::Closes});
    lines.splice(lines.end(), write_sequence(after, around));
    return lines;
  }

  CLines write_sequence(const std::vector<BlockId>& blocks, const Surroundings& around) {
    CLines lines;
    for (size_t i = 0; i < blocks.size(); ++i) {
      Surroundings own = around;
      if (i + 1 < blocks.size()) own.next = blocks[i + 1];
      lines.splice(lines.end(), write_tree(blocks[i], own));
    }
    return lines;
  }

  CLines write_block(BlockId block, const Surroundings& around) {
    CLines lines = std::move(blocks_[block].statements);
    const std::vector<BlockId>& after = blocks_[block].after_branch;
    Surroundings own = around;
    if (!after.empty()) own.next = after.front();
    const size_t targets = kernel_.blocks[block].successors.size();
    lines.splice(lines.end(), targets == 0   ? CLines{{"return;", CLine::Role::Leaves}}
                              : targets == 1 ? write_edge(block, 0, own)
                                             : write_branch(block, own));
    lines.splice(lines.end(), write_sequence(after, around));
    return lines;
  }

  CLines write_edge(BlockId from, size_t position, const Surroundings& around) {
    CLines lines = std::move(blocks_[from].on_edges[position]);
    const BlockId to = kernel_.blocks[from].successors[position];
    const bool is_here = blocks_[to].is_in_arm && flow_.dominator[to] == from;
    if (is_here && around.depth < kDeepestNesting) {
      lines.splice(lines.end(), write_tree(to, around));
    } else if (to != around.next) {
      if (is_here) postponed_.push_back(to);
      std::string jump = to == around.header ? "continue;"
                         : to == around.exit ? "break;"
                         : only_returns(to)  ? "return;"
                                             : "";
      blocks_[to].needs_label |= jump.empty();
      lines.push_back({jump.empty() ? fmt::format("goto block{};", to) : jump, CLine::Role::Leaves});
    }
    return lines;
  }

  bool only_returns(BlockId block) const {
    return kernel_.blocks[block].instructions.size() == 1 && kernel_.blocks[block].successors.empty();
  }

  CLines write_branch(BlockId block, Surroundings around) {
    ++around.depth;
    CLines first = write_edge(block, 0, around);
    CLines second = write_edge(block, 1, around);
    const auto leaves = [](const CLines& arm) { return !arm.empty() && arm.back().role == CLine::Role::Leaves; };
    const bool is_swapped = first.empty() || (leaves(second) && (!leaves(first) || second.size() < first.size()));
    if (is_swapped) first.swap(second);
    const ir::Instruction& branch = kernel_[kernel_.blocks[block].instructions.back()];
    const std::string test = fmt::format("if ({})", values_.condition(branch.operands[0], is_swapped));
    const bool needs_else = !second.empty() && !leaves(first);
    if (first.size() == 1 && leaves(first)) {
      CLine line{fmt::format("{} {}", test, first.front().text), CLine::Role::Plain, branch.range.line};
      if (first.front().text == "break;") line.stays_while = values_.condition(branch.operands[0], !is_swapped);
      second.push_front(std::move(line));
      return second;
    }
    first.push_front({test + " {", CLine::Role::Opens, branch.range.line});
    first.push_back(needs_else ? CLine{"} else {", CLine::Role::ClosesAndOpens} : CLine{"}", CLine::Role::Closes});
    first.splice(first.end(), second);
    if (needs_else) first.push_back({"}", CLine::Role::Closes});
    return first;
  }

  // A statement says which line of the kernel it comes from, when that changes.
  std::string indented(const CLines& lines) const {
    using enum CLine::Role;
    std::string text;
    size_t depth = 1;
    uint32_t last_line = 0;
    for (const CLine& line : lines) {
      if (line.role == Label) {
        if (blocks_[line.block].needs_label) text += fmt::format("block{}:;\n", line.block);
        continue;
      }
      if (line.role == Closes || line.role == ClosesAndOpens) --depth;
      text += std::string(2 * depth, ' ') + line.text;
      if (line.source_line != 0 && std::exchange(last_line, line.source_line) != line.source_line)
        text += fmt::format("  // line {}", line.source_line);
      text += '\n';
      if (line.role == Opens || line.role == ClosesAndOpens) ++depth;
    }
    return text;
  }

  const ir::Function& kernel_;
  const ir::ControlFlow flow_;
  ValueWriter& values_;
  std::vector<Block> blocks_;
  std::vector<BlockId> postponed_;
};

}  // namespace

std::string write_body(const ir::Function& kernel, ValueWriter& values) { return BodyWriter(kernel, values).run(); }

}  // namespace clverify::report
