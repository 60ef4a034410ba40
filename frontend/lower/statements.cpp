#include "frontend/lower/statements.h"

#include <fmt/core.h>

#include "frontend/lower/choices.h"
#include "frontend/lower/civl.h"
#include "frontend/lower/cleanups.h"
#include "frontend/lower/conversions.h"
#include "frontend/lower/declarations.h"
#include "frontend/lower/expressions.h"
#include "frontend/lower/functions.h"
#include "frontend/lower/operators.h"

namespace clverify::frontend {
namespace {

using ast::StatementKind;

void continue_in(ir::Builder& builder, ir::BlockId block) {
  if (!builder.is_terminated()) builder.jump(block);
  builder.move_to(block);
}

void lower_block(Unit& unit, std::span<const ast::Statement* const> statements, SourceRange end) {
  const BlockScope scope(unit);
  const Temporarily depth(unit.body->block_depth, unit.symbols.depth());
  const size_t outside = unit.body->cleanups.size();
  for (const ast::Statement* statement : statements) lower_statement(unit, *statement);
  close_cleanups(unit, outside, end);
}

void lower_in_scope(Unit& unit, const ast::Statement& statement) {
  const ast::Statement* only = &statement;
  lower_block(unit, {&only, 1}, statement.end);
}

void lower_if(Unit& unit, const ast::Statement& statement) {
  ir::Builder& builder = unit.builder();
  const ir::BlockId then = builder.add_block();
  const ir::BlockId after = builder.add_block();
  const ir::BlockId otherwise = statement.otherwise != nullptr ? builder.add_block() : after;
  branch_on(unit, *statement.value, then, otherwise);
  builder.move_to(then);
  lower_in_scope(unit, *statement.body);
  continue_in(unit.at(statement.range), after);
  if (statement.otherwise == nullptr) return;
  builder.move_to(otherwise);
  lower_in_scope(unit, *statement.otherwise);
  continue_in(unit.at(statement.range), after);
}

void end_source_loop(Unit& unit, ir::BlockId header, ir::BlockId next) {
  if (!unit.dialect.is_opencl()) return;
  ir::Function& function = unit.builder().function();
  function.source_loops.push_back({header, next, static_cast<ir::BlockId>(function.blocks.size()),
                                   static_cast<ir::ValueId>(function.instructions.size())});
}

// `for`, `while` and `do`.
void lower_loop(Unit& unit, const ast::Statement& loop) {
  const BlockScope scope(unit);
  const Temporarily depth(unit.body->block_depth, unit.symbols.depth());
  const size_t outside = unit.body->cleanups.size();
  if (loop.declaration != nullptr) lower_declaration(unit, *loop.declaration);
  if (loop.first != nullptr) lower_effects(unit, *loop.first);
  Body& body = *unit.body;
  ir::Builder& builder = unit.at(loop.range);
  const ir::BlockId header = start_block(builder);
  const ir::BlockId next = builder.add_block();
  const ir::BlockId after = builder.add_block();
  if (loop.kind != StatementKind::Do && loop.value != nullptr) {
    const ir::BlockId inside = builder.add_block();
    branch_on(unit, *loop.value, inside, after);
    builder.move_to(inside);
  }
  {
    const Temporarily breaks(body.break_target, {after, body.cleanups});
    const Temporarily continues(body.continue_target, {next, body.cleanups});
    lower_in_scope(unit, *loop.body);
  }
  continue_in(unit.at(loop.range), next);
  if (loop.step != nullptr) lower_effects(unit, *loop.step);
  if (loop.kind == StatementKind::Do) branch_on(unit, *loop.value, header, after);
  continue_in(unit.at(loop.range), header);
  end_source_loop(unit, header, next);
  builder.move_to(after);
  close_cleanups(unit, outside, loop.end);
}

ir::ValueId matches_case(Unit& unit, const Operand& value, const SwitchCase& label) {
  ir::Builder& builder = unit.at(label.range);
  const ir::ValueId first = builder.constant(value.type->scalar, label.first);
  if (label.first == label.last) return builder.binary(ir::Op::Eq, value.id(), first, value.type->is_signed);
  const ir::ValueId span = builder.constant(value.type->scalar, label.last - label.first);
  return builder.binary(ir::Op::ULe, builder.binary(ir::Op::Sub, value.id(), first), span);
}

// The body is lowered first, to learn its cases; the tests then go where the statement began.
void lower_switch(Unit& unit, const ast::Statement& statement) {
  const Operand value = promote(unit, lower_value(unit, *statement.value));
  if (!is_integer(*value.type)) fail(value.range, "a `switch` needs an integer");
  Body& body = *unit.body;
  ir::Builder& builder = unit.at(statement.range);
  const ir::BlockId tests = start_block(builder);
  const ir::BlockId after = builder.add_block();
  Switch cases{body.cleanups};
  const Temporarily innermost(body.innermost_switch, &cases);
  const Temporarily breaks(body.break_target, {after, body.cleanups});
  builder.move_to(builder.add_block());
  lower_in_scope(unit, *statement.body);
  continue_in(unit.at(statement.range), after);
  builder.move_to(tests);
  std::set<uint64_t> seen;
  for (const SwitchCase& label : cases.cases) {
    if (!seen.insert(label.first).second) fail(label.range, "this `switch` already has a case for this value");
    const ir::BlockId next = builder.add_block();
    const ir::ValueId matches = matches_case(unit, value, label);
    unit.at(value.range).branch(matches, label.block, next);
    builder.move_to(next);
  }
  builder.jump(cases.otherwise != ir::kNone ? cases.otherwise : after);
  builder.move_to(after);
}

void lower_case_labels(Unit& unit, std::span<const ast::CaseLabel> labels) {
  Switch* cases = unit.body->innermost_switch;
  if (cases == nullptr) fail(labels[0].range, "this label is not inside a `switch`");
  const ir::BlockId block = start_block(unit.at(labels[0].range));
  emit_cleanups(unit, cases->cleanups, unit.body->cleanups, labels[0].range);  // it only enters scopes
  for (const ast::CaseLabel& label : labels) {
    if (label.first == nullptr) {
      if (cases->otherwise != ir::kNone) fail(label.range, "this `switch` already has a `default`");
      cases->otherwise = block;
      continue;
    }
    const int64_t first = integer_constant(unit, *label.first);
    const int64_t last = label.last != nullptr ? integer_constant(unit, *label.last) : first;
    if (first <= last)
      cases->cases.push_back({static_cast<uint64_t>(first), static_cast<uint64_t>(last), block, label.range});
  }
}

const Token& label_in(const ast::Statement& statement) {
  if (statement.value == nullptr || statement.value->kind != ast::ExprKind::Name) {
    fail(statement.range,
         statement.kind == StatementKind::Goto ? "expected a label after `goto`" : "expected `;` before `:`");
  }
  return *statement.value->token;
}

void lower_label(Unit& unit, const ast::Statement& statement) {
  const Token& name = label_in(statement);
  const JumpTarget target{start_block(unit.at(name.range)), unit.body->cleanups};
  if (!unit.body->labels.emplace(name.name, target).second) {
    fail(name.range, fmt::format("there is already a label `{}`", name.text()));
  }
  lower_statement(unit, *statement.body);
}

void lower_goto(Unit& unit, const ast::Statement& statement) {
  ir::Builder& builder = unit.at(statement.range);
  unit.body->gotos.push_back({&label_in(statement), {start_block(builder), unit.body->cleanups}});
  if (const auto earlier = unit.body->labels.find(label_in(statement).name); earlier != unit.body->labels.end()) {
    end_source_loop(unit, earlier->second.block, earlier->second.block);
  }
  builder.move_to(builder.add_block());
}

void leave_to(Unit& unit, const ast::Statement& statement, const JumpTarget& target) {
  if (statement.value != nullptr) fail(statement.value->range, "expected `;` here");
  if (target.block == ir::kNone) fail(statement.range, "there is no loop or `switch` to leave here");
  emit_cleanups(unit, unit.body->cleanups, target.cleanups, statement.range);
  unit.at(statement.range).jump(target.block);
}

}  // namespace

void lower_statement(Unit& unit, const ast::Statement& statement) {
  if (!statement.cases.empty()) lower_case_labels(unit, statement.cases);
  switch (statement.kind) {
    case StatementKind::Empty:
      return;
    case StatementKind::Block:
      return lower_block(unit, statement.statements, statement.end);
    case StatementKind::Declaration:
      lower_declaration(unit, *statement.declaration);
      return destroy_temporaries(unit, statement.end);
    case StatementKind::Expression:
      lower_effects(unit, *statement.value);
      return destroy_temporaries(unit, statement.end);
    case StatementKind::Label:
      return lower_label(unit, statement);
    case StatementKind::If:
      return lower_if(unit, statement);
    case StatementKind::While:
    case StatementKind::Do:
    case StatementKind::For:
      return lower_loop(unit, statement);
    case StatementKind::Switch:
      return lower_switch(unit, statement);
    case StatementKind::Return:
      if (unit.body->is_outlined) fail(statement.range, "`return` cannot leave a `$parfor`");
      return lower_return(unit, statement.value, statement.range);
    case StatementKind::Goto:
      return lower_goto(unit, statement);
    case StatementKind::Break:
      return leave_to(unit, statement, unit.body->break_target);
    case StatementKind::Continue:
      return leave_to(unit, statement, unit.body->continue_target);
    case StatementKind::When:
    case StatementKind::Atomic:
      return lower_atomic_block(unit, statement);
    case StatementKind::Parfor:
      return lower_parfor(unit, statement);
  }
}

Operand lower_statement_expression(Unit& unit, const ast::Expr& expr) {
  const BlockScope scope(unit);
  const Temporarily cleanups(unit.body->cleanups,
                             unit.body->cleanups);  // its objects may be its value, so they live on
  unit.body->cleanups.push_back({.start = expr.range});
  for (const ast::Statement* statement : expr.block->statements) {
    if (statement == expr.block->statements.back() && statement->kind == StatementKind::Expression) {
      return lower_value(unit, *statement->value);
    }
    lower_statement(unit, *statement);
  }
  // After a `return`, the rest of the expression still needs an open block.
  if (unit.builder().is_terminated()) unit.builder().move_to(unit.builder().add_block());
  return void_value(unit, expr.range);
}

void resolve_gotos(Unit& unit) {
  for (const auto& [label, from] : unit.body->gotos) {
    const auto found = unit.body->labels.find(label->name);
    if (found == unit.body->labels.end()) fail(label->range, fmt::format("there is no label `{}`", label->text()));
    unit.builder().move_to(from.block);
    emit_cleanups(unit, from.cleanups, found->second.cleanups, label->range);
    unit.at(label->range).jump(found->second.block);
  }
}

ir::BlockId start_block(ir::Builder& builder) {
  const ir::BlockId block = builder.add_block();
  continue_in(builder, block);
  return block;
}

}  // namespace clverify::frontend
