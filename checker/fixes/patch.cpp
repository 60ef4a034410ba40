#include "checker/fixes/patch.h"

#include <algorithm>
#include <cctype>

namespace clverify::checker {
namespace {

// One level, as the function around the statement has it.
std::string indent_unit(const Outline& outline, const Statement& statement) {
  const Statement* body = &statement;
  while (body->parent != nullptr) body = body->parent;
  const std::string unit = outline.indent_of(body->first + 1);
  return unit.empty() ? "  " : unit;
}

template <class Predicate>
bool any_token(TokenSpan span, const Predicate& holds) {
  for (size_t token = span.first; token < span.end; ++token) {
    if (holds(token)) return true;
  }
  return false;
}

}  // namespace

Patch& Patch::replace(TokenSpan span, std::string text) {
  edits_.push_back({outline_->begin_of(span.first), outline_->end_of(span.end - 1), std::move(text)});
  return *this;
}

Patch& Patch::insert(size_t offset, std::string text) {
  edits_.push_back({offset, offset, std::move(text)});
  return *this;
}

size_t Patch::end_with_comment(const Statement& statement) const {
  const size_t end = outline_->end_of(statement.end - 1);
  const std::string_view rest = outline_->text().substr(end, outline_->text().find('\n', end) - end);
  const std::string_view next = rest.substr(std::min(rest.find_first_not_of(" \t"), rest.size()));
  const bool is_comment = next.starts_with("//") || (next.starts_with("/*") && next.find("*/") + 2 == next.size());
  return next.empty() || is_comment ? end + rest.size() : end;
}

Patch& Patch::add_statement_after(const Statement& statement, const std::string& text) {
  const Statement& parent = *statement.parent;
  if (parent.form == Statement::Form::Block) {
    return insert(end_with_comment(statement), "\n" + outline_->indent_of(statement.first) + text);
  }
  const std::string indent = outline_->indent_of(parent.first);
  insert(outline_->end_of(statement.first - 1), " {");
  return insert(end_with_comment(statement),
                "\n" + indent + indent_unit(*outline_, statement) + text + "\n" + indent + "}");
}

Patch& Patch::guard(const Statement& first, const Statement& last, const std::string& condition) {
  const std::string indent = outline_->indent_of(first.first);
  const std::string unit = indent_unit(*outline_, first);
  const size_t begin = outline_->begin_of(first.first);
  const size_t end = end_with_comment(last);
  const bool needs_braces = &first != &last || first.form != Statement::Form::Simple;
  insert(begin, "if (" + condition + (needs_braces ? ") {\n" : ")\n") + indent + unit);
  const std::string_view text = outline_->text();
  for (size_t at = text.find('\n', begin); at < end; at = text.find('\n', at + 1)) {
    if (text[at + 1] != '\n') insert(at + 1, unit);
  }
  return needs_braces ? insert(end, "\n" + indent + "}") : *this;
}

std::string Patch::result() const {
  std::vector<Edit> edits = edits_;
  std::stable_sort(edits.begin(), edits.end(), [](const Edit& a, const Edit& b) { return a.begin < b.begin; });
  std::string text;
  size_t copied = 0;
  for (const Edit& edit : edits) {
    text.append(outline_->text().substr(copied, edit.begin - copied)).append(edit.text);
    copied = edit.end;
  }
  return text.append(outline_->text().substr(copied));
}

bool is_barrier_name(std::string_view word) { return word == "barrier" || word == "work_group_barrier"; }

bool is_barrier(const Outline& outline, const Statement& statement) {
  return statement.form == Statement::Form::Simple && is_barrier_name(outline[statement.first]) &&
         outline.partner_of(statement.first + 1) + 2 == statement.end;
}

bool holds_barrier(const Outline& outline, TokenSpan span) {
  return any_token(span, [&](size_t token) { return is_barrier_name(outline[token]); });
}

bool is_declaration(const Outline& outline, const Statement& statement) {
  const std::string_view word = outline[statement.first];
  return statement.form == Statement::Form::Simple && outline.is_name(statement.first) && word != "return" &&
         word != "goto" && word != "case" &&
         (outline.is_name(statement.first + 1) || outline[statement.first + 1] == "*");
}

bool is_assignment_operator(std::string_view word) {
  return word == "++" || word == "--" ||
         (word.ends_with('=') && word != "==" && word != "!=" && word != "<=" && word != ">=");
}

bool may_fault(const Outline& outline, TokenSpan expression) {
  return any_token(expression, [&](size_t token) {
    const std::string_view word = outline[token];
    const bool is_number = std::isdigit(static_cast<unsigned char>(outline[token + 1].front())) != 0;
    const bool follows_operand =
        outline.is_name(token - 1) || std::isdigit(static_cast<unsigned char>(outline[token - 1].front())) != 0;
    const bool is_call = outline.is_name(token) && outline[token + 1] == "(";
    return word == "[" || word == "->" || (word == "*" && !follows_operand && !is_number) ||
           ((word == "/" || word == "%") && !is_number) ||
           (is_call && !word.starts_with("get_") && word != "min" && word != "max" && word != "sizeof");
  });
}

bool may_assign(const Outline& outline, TokenSpan expression) {
  return any_token(expression, [&](size_t token) { return is_assignment_operator(outline[token]); });
}

std::string unused_name(const Outline& outline, std::string name) {
  while (outline.mentions({0, outline.size()}, name)) name += '_';
  return name;
}

}  // namespace clverify::checker
