// What a team computes together once all its members stand at the same collective or asynchronous copy.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "semantics/processes.h"

namespace clverify::semantics {

// The operands of a collective instruction that must be the same in every participant.
std::span<const ir::ValueId> uniform_operands(const ir::Instruction& instruction);

// Those that must be concrete before it can be performed.
std::span<const ir::ValueId> deciding_operands(const ir::Instruction& instruction);

// The result of an Op::Collective in each member of the team.
std::vector<Value> collective_results(Context& context, const Group& group, Team team);

// Moves the elements of the Op::AsyncCopy at which `process` stands. Each costs a unit of fuel.
void perform_async_copy(Interpreter& interpreter, Memory& memory, const Process& process, int64_t& fuel);

}  // namespace clverify::semantics
