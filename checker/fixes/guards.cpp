// Edits that bring a whole group to its barriers, or keep an index in bounds. Each work-item still makes the accesses
// that it made before, but for those that were out of bounds.
#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <span>

#include "checker/fixes/patch.h"

namespace clverify::checker {
namespace {

using Form = Statement::Form;
using Statements = std::span<const Statement* const>;

// In brackets, unless it is a name, a number or a call.
std::string as_operand(const Outline& outline, TokenSpan expression) {
  const bool is_call = outline.is_name(expression.first) && outline[expression.first + 1] == "(" &&
                       outline.partner_of(expression.first + 1) + 1 == expression.end;
  return expression.size() == 1 || is_call ? outline.text_of(expression) : "(" + outline.text_of(expression) + ")";
}

// An arm of an `if`, cut at its first barrier. Each part starts just after a brace, and has no blanks at its end.
struct CutArm {
  std::string before;
  std::string barrier;
  std::string after;
  bool shares_names = false;  // the second part uses a name from a declaration of the first
};

CutArm cut_arm(const Outline& outline, const Statement& block) {
  const auto slice = [&](size_t after_token, size_t before_token) {
    const size_t begin = outline.end_of(after_token);
    return boost::trim_right_copy(std::string(outline.text().substr(begin, outline.begin_of(before_token) - begin)));
  };
  const auto barrier = std::find_if(block.children.begin(), block.children.end(),
                                    [&](const Statement* child) { return is_barrier(outline, *child); });
  if (barrier == block.children.end()) return {slice(block.first, block.end - 1)};
  CutArm arm{slice(block.first, (*barrier)->first), outline.text_of(**barrier),
             slice((*barrier)->end - 1, block.end - 1)};
  for (auto child = block.children.begin(); child != barrier; ++child) {
    if (!is_declaration(outline, **child)) continue;
    for (const TokenSpan declarator : outline.split({(*child)->first, (*child)->end - 1}, ",")) {
      const TokenSpan named = outline.split(outline.split(declarator, "=").front(), "[").front();
      arm.shares_names = arm.shares_names || outline.mentions({(*barrier)->end, block.end}, outline[named.end - 1]);
    }
  }
  return arm;
}

bool may_change(const Outline& outline, TokenSpan condition, TokenSpan code) {
  if (may_fault(outline, condition) || may_assign(outline, condition)) return true;
  for (size_t token = code.first; token < code.end; ++token) {
    if (!outline.is_name(token) || !outline.mentions(condition, outline[token])) continue;
    const std::string_view before = outline[token - 1];
    if (before == "&" || before == "++" || before == "--" || outline[token + 1] == "." ||
        is_assignment_operator(outline[token + 1])) {
      return true;
    }
  }
  return false;
}

// if (c) { A; barrier; B } else { C; barrier; D }  ->  if (c) { A } else { C }  barrier;  if (c) { B } else { D }
std::optional<std::string> hoisted(const Outline& outline, const Statement& branch) {
  std::vector<CutArm> arms;
  for (const Statement* arm : branch.children) {
    if (arm->form != Form::Block || arms.emplace_back(cut_arm(outline, *arm)).shares_names) return std::nullopt;
  }
  arms.resize(2);
  const std::string& barrier = arms[0].barrier.empty() ? arms[1].barrier : arms[0].barrier;
  if (barrier.empty() || (!arms[1].barrier.empty() && arms[1].barrier != barrier)) return std::nullopt;

  const std::string line = "\n" + outline.indent_of(branch.first);
  const Statement& then = *branch.children.front();
  const size_t parenthesis = outline.begin_of(branch.header.end);
  const std::string opening(outline.text().substr(parenthesis, outline.end_of(then.first) - parenthesis));
  std::string condition = outline.text_of(branch.header);
  std::string text;
  const bool has_second_part = !arms[0].after.empty() || !arms[1].after.empty();
  if (has_second_part && may_change(outline, branch.header, {branch.header.end, branch.end})) {
    const std::string name = unused_name(outline, "taken");
    text = fmt::format("const bool {} = {};{}", name, std::exchange(condition, name), line);
  }
  const auto part = [&](const std::string& first, const std::string& second) {
    const std::string otherwise = second.empty() ? "" : outline.text_of({then.end - 1, then.end + 2}) + second + line;
    return fmt::format("if ({}{}{}{}{}}}", condition, opening, first, line, otherwise);
  };
  if (!has_second_part || !arms[0].before.empty() || !arms[1].before.empty())
    text += part(arms[0].before, arms[1].before) + line;
  return text + barrier + (has_second_part ? line + part(arms[0].after, arms[1].after) : "");
}

// A work-item that skips the body still gets through this loop.
bool counts_by_itself(const Outline& outline, const Statement& loop) {
  const std::vector<TokenSpan> clauses = outline.split(loop.header, ";");
  if (outline[loop.first] != "for" || clauses.size() != 3 || may_fault(outline, loop.header)) return false;
  for (size_t token = clauses[2].first; token < clauses[2].end; ++token) {
    if (outline.is_name(token) && outline.mentions(clauses[1], outline[token])) return true;
  }
  return false;
}

void guard_initialisers(const Outline& outline, const Statement& declaration, const std::string& condition,
                        Patch& patch) {
  for (const TokenSpan declarator : outline.split({declaration.first, declaration.end - 1}, ",")) {
    const TokenSpan value{outline.split(declarator, "=").front().end + 1, declarator.end};
    if (value.first >= value.end || (!may_fault(outline, value) && !may_assign(outline, value))) continue;
    patch.replace(value, fmt::format("{} ? {} : 0", condition, outline.text_of(value)));
  }
}

// Guards all but the barriers, and the statements around them. False if that cannot be done.
bool guard_all(const Outline& outline, Statements statements, const std::string& flag, Patch& patch) {
  const auto is_plain = [&](const Statement* each) {
    return !holds_barrier(outline, *each) && !is_declaration(outline, *each);
  };
  for (auto next = statements.begin(); next != statements.end(); ++next) {
    const Statement& statement = **next;
    if (is_plain(&statement)) {
      next = std::find_if_not(next, statements.end(), is_plain) - 1;
      patch.guard(statement, **next, flag);
    } else if (is_declaration(outline, statement)) {
      guard_initialisers(outline, statement, flag, patch);
    } else if (!is_barrier(outline, statement)) {
      const bool is_safe_branch =
          statement.form == Form::If && !may_fault(outline, statement.header) && !may_assign(outline, statement.header);
      const bool has_blocks = std::all_of(statement.children.begin(), statement.children.end(),
                                          [](const Statement* child) { return child->form == Form::Block; });
      const bool can_enter =
          statement.form == Form::Block ||
          (has_blocks && (is_safe_branch || (statement.form == Form::Loop && counts_by_itself(outline, statement))));
      if (!can_enter || !guard_all(outline, statement.children, flag, patch)) return false;
    }
  }
  return true;
}

// The keyword of `if (c) return;`, `if (c) { break; }` and the like.
std::string_view exit_of(const Outline& outline, const Statement& statement) {
  if (statement.form != Form::If || statement.children.size() != 1) return "";
  const Statement& arm = *statement.children.front();
  const size_t braces = arm.form == Form::Block ? 1 : 0;
  return arm.size() == 2 + 2 * braces ? outline[arm.first + braces] : "";
}

void propose_exit_guard(const FixSite& site, const Statement& block, size_t position, std::vector<Patch>& patches) {
  const Outline& outline = site.outline;
  const Statement& test = *block.children[position];
  const std::string_view exit = exit_of(outline, test);
  const Statement* loop = block.parent != nullptr && block.parent->form == Form::Loop ? block.parent : nullptr;
  const Statements rest = Statements(block.children).subspan(position + 1);
  const std::string flag = unused_name(outline, "active");
  const std::string stays = "!" + as_operand(outline, test.header);
  Patch patch(outline, fmt::format("turn the early `{}` into guards", exit));
  if (exit == "break" && loop != nullptr && loop->parent->form == Form::Block && counts_by_itself(outline, *loop)) {
    if (site.intent.leaves_loop_on_shared_data) return;
    patch.insert(outline.begin_of(loop->first),
                 fmt::format("bool {} = true;\n{}", flag, outline.indent_of(loop->first)));
    patch.replace(test, fmt::format("{0} = {0} && {1};", flag, stays));
    if (!guard_all(outline, Statements(block.children).first(position), flag, patch) ||
        !guard_all(outline, rest, flag, patch))
      return;
  } else if ((exit == "return" && block.parent == nullptr) || (exit == "continue" && loop != nullptr)) {
    const auto last =
        std::find_if(rest.rbegin(), rest.rend(), [&](const Statement* each) { return holds_barrier(outline, *each); });
    if (last == rest.rend() || !guard_all(outline, {rest.begin(), last.base()}, flag, patch)) return;
    patch.replace(test, fmt::format("const bool {} = {};", flag, stays));
    if (last != rest.rbegin()) patch.add_statement_after(**last, fmt::format("if (!{}) {};", flag, exit));
  } else {
    return;
  }
  patches.push_back(std::move(patch));
}

// An array's extent as it is declared, or the arguments that equal a buffer's length.
std::vector<std::string> lengths_of(const FixSite& site, size_t name) {
  const Outline& outline = site.outline;
  const Witness& witness = site.finding.witness;
  std::vector<std::string> lengths;
  for (size_t token = name; token-- > 1 && lengths.empty();) {
    if (outline[token] != outline[name] || outline[token + 1] != "[" || !outline.is_name(token - 1)) continue;
    if (outline[token - 1] != "return" && outline[token - 1] != "else")
      lengths.push_back(outline.text_of({token + 2, outline.partner_of(token + 1)}));
  }
  if (!witness.launch || witness.actors.empty()) return lengths;
  for (const WitnessBuffer& buffer : witness.launch->buffers) {
    for (const WitnessArgument& argument : witness.launch->arguments) {
      const bool is_length = argument.lanes.size() == 1 && argument.lanes[0] * witness.actors[0].size == buffer.size;
      if (buffer.name == outline[name] && is_length) lengths.push_back(argument.shown.name);
    }
  }
  return lengths;
}

}  // namespace

void propose_hoisting(const FixSite& site, std::vector<Patch>& patches) {
  for (const Statement* statement : site.statements) {
    const Statement* branch = statement->parent != nullptr ? statement->parent->parent : nullptr;
    if (branch == nullptr || branch->form != Form::If || branch->parent->form != Form::Block) continue;
    if (const std::optional<std::string> text = hoisted(site.outline, *branch)) {
      patches.emplace_back(site.outline, "move the barrier out of the branch").replace(*branch, *text);
    }
  }
}

// if (c) x = work_group_reduce_add(v);  ->  const int sum = work_group_reduce_add(c ? v : 0);  if (c) x = sum;
void propose_collective_hoisting(const FixSite& site, std::vector<Patch>& patches) {
  const Outline& outline = site.outline;
  for (const size_t name : site.tokens) {
    const Statement& statement = *outline.statement_at(name);
    const bool adds = outline[name].ends_with("_add") && outline[name + 1] == "(";
    if (!adds || site.intent.collective_type.empty() || statement.form != Form::Simple) continue;
    const bool opens_block = statement.parent->form == Form::Block && statement.parent->children.front() == &statement;
    const Statement* arm = opens_block ? statement.parent : &statement;
    const Statement* branch = arm->parent;
    if (branch == nullptr || branch->form != Form::If || branch->children.front() != arm ||
        branch->parent->form != Form::Block || may_assign(outline, branch->header))
      continue;
    // Elsewhere in the statement, the call might be skipped or come after an effect.
    const TokenSpan call{name, outline.partner_of(name + 1) + 1};
    if (!is_assignment_operator(outline[name - 1]) || call.end + 1 != statement.end) continue;
    const bool is_choice = outline.mentions(branch->header, "?") || outline.mentions(branch->header, ",");
    const std::string sum = unused_name(outline, "sum");
    patches.emplace_back(outline, "let every work-item take part, and add 0 if it has nothing to add")
        .insert(outline.begin_of(branch->first),
                fmt::format("const {} {} = {}({} ? {} : 0);\n{}", site.intent.collective_type, sum, outline[name],
                            is_choice ? as_operand(outline, branch->header) : outline.text_of(branch->header),
                            outline.text_of({name + 2, call.end - 1}), outline.indent_of(branch->first)))
        .replace(call, sum);
  }
}

void propose_exit_guards(const FixSite& site, std::vector<Patch>& patches) {
  for (const Statement* statement : site.statements) {
    for (const Statement* block = statement->parent; block != nullptr; block = block->parent) {
      // The last exit first: an earlier one then guards its flag too.
      for (size_t position = block->children.size(); block->form == Form::Block && position-- > 0;) {
        propose_exit_guard(site, *block, position, patches);
      }
    }
  }
}

void propose_bounds_guards(const FixSite& site, std::vector<Patch>& patches) {
  if (!site.intent.is_past_the_data) return;
  const Outline& outline = site.outline;
  for (const size_t token : site.tokens) {
    const Statement& statement = *outline.statement_at(token);
    if (statement.form != Form::Simple || statement.parent->form != Form::Block || outline[token + 1] != "[") continue;
    const TokenSpan index{token + 2, outline.partner_of(token + 1)};
    if (may_assign(outline, index)) continue;
    const std::string shown = as_operand(outline, index);
    for (const std::string& length : lengths_of(site, token)) {
      Patch& patch = patches.emplace_back(outline, "add a bounds guard");
      if (is_declaration(outline, statement)) {
        guard_initialisers(outline, statement, fmt::format("{} < {}", shown, length), patch);
      } else {
        patch.guard(statement, statement, fmt::format("{} < {}", shown, length));
      }
    }
  }
}

}  // namespace clverify::checker
