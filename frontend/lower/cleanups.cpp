#include "frontend/lower/cleanups.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/lower/calls.h"
#include "frontend/lower/cpp_library.h"
#include "ir/escapes.h"

namespace clverify::frontend {

void limit_to_block(Unit& unit, ir::ValueId variable, SourceRange range) {
  Body& body = *unit.body;
  if (unit.dialect.is_opencl() || unit.dialect.is_cvl() || body.is_library || unit.symbols.depth() != body.block_depth)
    return;
  body.builder.function().instructions[variable].immediate = 1;
  unit.at(range).emit(ir::Op::EnterScope, ir::Scalar::Void, {variable});
  body.cleanups.push_back({.action = Cleanup::Action::LeaveScope, .start = range, .address = variable});
}

void drop_unseen_scopes(ir::Function& function) {
  const auto marks_scope = [](const ir::Instruction& instruction) {
    return instruction.op == ir::Op::EnterScope || instruction.op == ir::Op::LeaveScope;
  };
  if (std::ranges::none_of(function.instructions, marks_scope)) return;
  const std::vector<bool> escapes = ir::find_escapes(function);
  for (ir::Instruction& mark : function.instructions) {
    if (!marks_scope(mark) || escapes[mark.operands[0]]) continue;
    function.instructions[mark.operands[0]].immediate = 0;
    mark.block = ir::kNone;
  }
  for (ir::Block& block : function.blocks) {
    std::erase_if(block.instructions, [&](ir::ValueId id) { return function[id].block == ir::kNone; });
  }
}

void emit_cleanups(Unit& unit, std::span<const Cleanup> from, std::span<const Cleanup> to, SourceRange range) {
  const auto [shared_end, first_entered] = std::mismatch(from.begin(), from.end(), to.begin(), to.end());
  const auto is_closed = [](const Cleanup& cleanup) { return cleanup.action != Cleanup::Action::LeaveScope; };
  if (const auto entered = std::find_if(first_entered, to.end(), is_closed); entered != to.end()) {
    fail(range,
         fmt::format("a jump cannot enter the {} on line {}",
                     entered->action == Cleanup::Action::EndAtomicBlock ? "`$atomic` block" : "scope that starts",
                     entered->start.line));
  }
  for (auto cleanup = from.rbegin(); cleanup.base() != shared_end; ++cleanup) {
    if (cleanup->action == Cleanup::Action::EndAtomicBlock)
      call_external(unit, "$atomic_end", unit.common.void_type, {}, range);
    if (cleanup->action == Cleanup::Action::Destroy)
      destroy_object(unit, lvalue_at(cleanup->address, {cleanup->object}, range));
    if (cleanup->action == Cleanup::Action::LeaveScope && !unit.builder().is_terminated())
      unit.at(range).emit(ir::Op::LeaveScope, ir::Scalar::Void, {cleanup->address});
  }
  for (auto entered = first_entered; entered != to.end(); ++entered) {
    unit.at(range).emit(ir::Op::EnterScope, ir::Scalar::Void, {entered->address});
  }
}

void close_cleanups(Unit& unit, size_t count, SourceRange range) {
  std::vector<Cleanup>& cleanups = unit.body->cleanups;
  emit_cleanups(unit, std::span(cleanups).subspan(count), {}, range);
  cleanups.resize(count);
}

void destroy_temporaries(Unit& unit, SourceRange range) {
  for (const auto& [block, cleanup] : std::exchange(unit.body->temporaries, {})) {
    if (block == unit.builder().current_block()) emit_cleanups(unit, {&cleanup, 1}, {}, range);
  }
}

}  // namespace clverify::frontend
