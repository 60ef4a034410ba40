#include "frontend/lower/civl.h"

#include "frontend/lower/calls.h"
#include "frontend/lower/choices.h"
#include "frontend/lower/cleanups.h"
#include "frontend/lower/conversions.h"
#include "frontend/lower/expressions.h"
#include "frontend/lower/functions.h"
#include "frontend/lower/statements.h"
#include "frontend/lower/types.h"

namespace clverify::frontend {
namespace {

struct Outlined {
  uint32_t function = 0;
  std::vector<const Symbol*> captures;
};

Outlined outline(Unit& unit, const ast::Statement& statement, const QualifiedType& counter) {
  const std::string name = unit.builder().function().name + "'s $parfor";
  Outlined outlined{unit.program.index_of(unit.program.add_function({name, nullptr, statement.range}))};
  ir::Function& function = unit.module().functions[outlined.function];
  Body body(unit.module(), function);
  body.is_outlined = true;
  const Temporarily current(unit.body, &body);
  const BlockScope scope(unit);
  receive_parameter(unit, counter, statement.counter->declarator.name, statement.range);
  lower_statement(unit, *statement.body);
  unit.at(statement.end).return_value(std::nullopt);
  resolve_gotos(unit);

  Signature signature{{unit.common.void_type}, {{counter, statement.counter->declarator.name}}};
  for (const auto& [variable, address] : body.captures) {
    const ir::Type* pointer = unit.types().pointer(variable->type.type, variable->type.qualifiers);
    signature.parameters.push_back({{pointer}});
    function.parameters.push_back(
        {&unit.module().variables.emplace_back(ir::Variable{"", pointer, statement.range}), {address}});
    outlined.captures.push_back(variable);
  }
  function.type = unit.program.function_type(std::move(signature), false);
  return outlined;
}

// Runs `each` on the I64 numbers below `count`.
template <class Each>
void emit_counted_loop(Unit& unit, ir::ValueId count, SourceRange range, Each each) {
  const Operand counter = temporary(unit, unit.common.difference, range);
  store(unit, counter, constant_value(unit, counter.type, 0, range));
  ir::Builder& builder = unit.at(range);
  const ir::BlockId header = start_block(builder);
  const ir::BlockId inside = builder.add_block();
  const ir::BlockId after = builder.add_block();
  const ir::ValueId index = value_of(unit, counter).id();
  builder.branch(builder.binary(ir::Op::SLt, index, count, true), inside, after);
  builder.move_to(inside);
  each(index);
  const ir::ValueId next = builder.binary(ir::Op::Add, index, builder.constant(ir::Scalar::I64, 1), true);
  store(unit, counter, scalar_value(counter.type, next, range));
  builder.jump(header);
  builder.move_to(after);
}

}  // namespace

void lower_atomic_block(Unit& unit, const ast::Statement& statement) {
  call_external(unit, "$atomic_begin", unit.common.void_type, {}, statement.range);
  const size_t outside = unit.body->cleanups.size();
  unit.body->cleanups.push_back({Cleanup::Action::EndAtomicBlock, statement.range});
  if (statement.kind == ast::StatementKind::When) {
    ir::Builder& builder = unit.builder();
    const ir::BlockId test = start_block(builder);
    const ir::BlockId blocked = builder.add_block();
    const ir::BlockId enabled = builder.add_block();
    branch_on(unit, *statement.value, enabled, blocked);
    builder.move_to(blocked);
    call_external(unit, "$blocked", unit.common.void_type, {}, join(statement.range, statement.value->range));
    builder.jump(test);
    builder.move_to(enabled);
  }
  const BlockScope scope(unit);
  lower_statement(unit, *statement.body);
  close_cleanups(unit, outside, statement.end);
}

void lower_parfor(Unit& unit, const ast::Statement& statement) {
  const SourceRange range = statement.range;
  const QualifiedType counter = resolve_type(unit, *statement.counter);
  if (counter.type->kind != ir::TypeKind::Integer) fail(range, "the counter of a `$parfor` must be an integer");
  const ir::ValueId first = as_index(unit, lower_expression(unit, *statement.first));
  const ir::ValueId last = as_index(unit, lower_expression(unit, *statement.value));
  const Outlined outlined = outline(unit, statement, counter);

  ir::Builder& builder = unit.at(range);
  const auto number = [&](uint64_t value) { return builder.constant(ir::Scalar::I64, value); };
  const ir::ValueId span = builder.binary(ir::Op::Add, builder.binary(ir::Op::Sub, last, first, true), number(1), true);
  const ir::ValueId count = builder.select(builder.binary(ir::Op::SLt, last, first, true), number(0), span);
  const auto bytes_of = [&](ir::ValueId slots) { return builder.binary(ir::Op::Mul, slots, number(sizeof(uint64_t))); };
  const ir::ValueId processes = builder.emit(ir::Op::Allocate, ir::Scalar::Pointer, {bytes_of(count)});
  const auto slot = [&](ir::ValueId index) {
    return lvalue_at(builder.pointer_add(processes, bytes_of(index)), {unit.common.size}, range);
  };
  emit_counted_loop(unit, count, range, [&](ir::ValueId index) {
    ir::Instruction spawn{.op = ir::Op::Spawn, .type = ir::Scalar::I64};
    spawn.operands = {builder.emit(ir::Op::FunctionAddress, ir::Scalar::Pointer, {}, outlined.function),
                      builder.resize(builder.binary(ir::Op::Add, first, index, true), counter.type->scalar, true)};
    for (const Symbol* variable : outlined.captures) spawn.operands.push_back(lvalue_of(unit, *variable, range).id());
    const Operand process = scalar_value(unit.common.size, builder.emit(std::move(spawn)), range);
    store(unit, slot(index), process);
  });
  emit_counted_loop(unit, count, range, [&](ir::ValueId index) {
    call_external(unit, "$wait", unit.common.void_type, {value_of(unit, slot(index)).id()}, range);
  });
}

}  // namespace clverify::frontend
