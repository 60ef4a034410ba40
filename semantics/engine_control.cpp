// The interpreter's loop. Plain numbers take a short path through it; symbolic or tainted values, pointers and
// everything rare take the general one.
#include <fmt/core.h>

#include <cstring>
#include <utility>

#include "semantics/engine.h"
#include "semantics/number_kinds.h"

namespace clverify::semantics {
namespace {

using ir::Op;

constexpr size_t kMaxCallDepth = 100'000;

constexpr int64_t kStepsBetweenDeadlineTests = 1 << 16;

// Nonzero unless the value is a concrete, untainted number.
uint64_t peculiarities(const Value& value) {
  uint64_t word = 0;
  std::memcpy(&word, reinterpret_cast<const char*>(&value) + sizeof value.bits, sizeof word);
  return word;
}

// Registers are written and read a word at a time, since a wider read would have to wait for both writes.
void set_register(Value& to, uint64_t bits, const Value& like) {
  const uint64_t word = peculiarities(like);
  to.bits = bits;
  std::memcpy(reinterpret_cast<char*>(&to) + sizeof to.bits, &word, sizeof word);
}

// As a callee sees an argument that was passed without a prototype.
Value as_type(Context& context, Value value, ir::Scalar type) {
  if (type == ir::Scalar::Pointer) return value;
  if (value.object != kNoObject) value = address_of(context, value);
  const TaintId taint = value.taint;
  value = value.is_symbolic ? context.value_of(context.terms.resize(value.term(), ir::width_of(type)))
                            : Value::of(value.bits & ir::mask_of(ir::width_of(type)));
  value.taint = taint;
  return value;
}

}  // namespace

Code& Interpreter::Engine::code_of(const ir::Function& function) {
  return code_.try_emplace(&function, context, function).first->second;
}

void Interpreter::Engine::push_frame(Process& process, const ir::Function& function, std::span<const Value> arguments) {
  if (process.stack.size() >= kMaxCallDepth) {
    throw Unsupported(function.range.place(), fmt::format("calls nest more than {} deep", kMaxCallDepth));
  }
  const Code& code = code_of(function);
  if (process.stack.capacity() == 0) process.stack = spare_stacks_.take();
  Frame frame{&function, &code, 0, spare_registers_.take()};
  frame.registers = code.first_registers;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (i >= code.parameters.size()) {
      frame.variadic.push_back(arguments[i]);
    } else if (const ir::ValueId id = code.parameters[i]; id != ir::kNone) {
      frame.registers[id] = as_type(context, arguments[i], function[id].type);
    }
  }
  process.stack.push_back(std::move(frame));
}

void Interpreter::Engine::take_edge(Frame& frame, const Edge& edge) {
  Value* const registers = frame.registers.data();
  frame.position = edge.position;
  if (!edge.moves_overlap) {
    for (const Edge::Move& move : edge.moves)
      set_register(registers[move.to], registers[move.from].bits, registers[move.from]);
    return;
  }
  scratch_.clear();
  for (const Edge::Move& move : edge.moves) scratch_.push_back(registers[move.from]);
  for (size_t i = 0; i < scratch_.size(); ++i) registers[edge.moves[i].to] = scratch_[i];
}

Stop Interpreter::Engine::run(Memory& memory, Process& process, int64_t& fuel) {
  while (!process.is_finished()) {
    Frame& frame = process.stack.back();
    const Code& code = *frame.code;
    Value* const registers = frame.registers.data();
    const Step* step = &code.steps[frame.position];
    for (;; ++step) {
      const Value& a = registers[step->operands[0]];
      if (step->operation.op == Op::PointerAdd) {
        const Value& b = registers[step->operands[1]];
        if (a.is_symbolic || peculiarities(b) != 0) break;
        set_register(registers[step->result], a.bits + b.bits, a);
        continue;
      }
      if (step->operation.op == Op::Load || step->operation.op == Op::Store) {
        if (a.is_symbolic || a.taint != 0 || step->instruction->flags.is_volatile) break;
        frame.position = static_cast<uint32_t>(step - code.steps.data());
        load_or_store(memory, process, *step);
        continue;
      }
      if (!ir::is_pure(step->operation.op)) break;
      const Value& b = registers[step->operands[1]];
      const Value& c = registers[step->operands[2]];
      if ((peculiarities(a) | peculiarities(b) | peculiarities(c)) != 0) break;
      registers[step->result] = Value::of(ir::evaluate(step->operation, a.bits, b.bits, c.bits));
    }
    frame.position = static_cast<uint32_t>(step - code.steps.data());

    if (step->operation.op != Op::Jump && step->operation.op != Op::Branch) {
      if (const std::optional<Stop> stop = perform(memory, process, *step)) return *stop;
      continue;
    }
    const Value& condition = registers[step->operands[0]];
    if (step->operation.op == Op::Branch && peculiarities(condition) != 0) {
      if (const std::optional<Stop> stop = need_concrete(process, {0}, Use::Branch)) return *stop;
    }
    const Edge& edge = code.edges[step->operands[step->operation.op == Op::Jump || condition.bits != 0 ? 1 : 2]];
    take_edge(frame, edge);
    fuel -= edge.cost;
    until_deadline_test_ -= edge.cost;
    if (until_deadline_test_ < 0) {
      until_deadline_test_ = kStepsBetweenDeadlineTests;
      context.deadline.enforce();
    }
    if (owner_.stops_at_every_block || code.breakpoints[edge.target] != 0) {
      return {Stop::Reason::Breakpoint, &next_instruction(frame)};
    }
    if (fuel <= 0) return {Stop::Reason::OutOfFuel, &next_instruction(frame)};
  }
  return {};
}

std::optional<Stop> Interpreter::Engine::perform(Memory& memory, Process& process, const Step& step) {
  Frame& frame = process.stack.back();
  const ir::Instruction& instruction = *step.instruction;
  const Value a = frame.registers[step.operands[0]];
  Value result;
  switch (instruction.op) {
    case Op::Load:
    case Op::Store:
    case Op::Copy:
    case Op::Fill:
    case Op::Atomic:
    case Op::Pipe:
      return perform_access(memory, process, step);
    case Op::Check:
    case Op::Assume:
      return perform_test(process, step);
    case Op::Call:
      return perform_call(memory, process, step);
    case Op::Return:
      perform_return(memory, process, step);
      return std::nullopt;
    case Op::Fence:
      return Stop{Stop::Reason::Shared, &instruction};
    case Op::GlobalAddress:
      result = (*process.globals)[instruction.immediate];
      break;
    case Op::WorkItem:
      if (peculiarities(a) != 0) {
        if (auto stop = need_concrete(process, {0}, Use::Argument)) return stop;
      }
      result = work_item_value(process, instruction.as<ir::WorkItemQuery>(), instruction.operands.empty() ? 0 : a.bits);
      break;
    case Op::ImageInfo:
      result = image_value(memory, a, instruction.as<ir::ImageQuery>());
      break;
    case Op::Allocate:
      if (auto stop = need_concrete(process, {0}, Use::Address)) return stop;
      result = allocate(memory, frame, step, a.bits);
      break;
    case Op::EnterScope:
      enter_scope(memory, frame, step);
      break;
    case Op::LeaveScope:
      end_variable(memory, a.object, instruction, false);
      break;
    case Op::PointerAdd:
      result = context.binary(Op::Add, 64, a, frame.registers[step.operands[1]]);
      result.object = a.object;
      break;
    case Op::Unspecified: {
      const unsigned width = step.operation.width;
      const bool is_open = !owner_.takes_legal_values && (a.is_symbolic || a.bits == 0);
      const Value otherwise =
          is_open ? context.approximation("an unspecified result", width) : frame.registers[step.operands[2]];
      result = context.select(width, a, frame.registers[step.operands[1]], otherwise);
      break;
    }
    case Op::PointerToInt:
      result = address_of(context, a);
      break;
    case Op::IntToPointer:
      result = pointer_at(context, a);
      break;
    case Op::SpaceOf:
      result = Value::of(static_cast<uint64_t>(memory[a.object].space));
      break;
    case Op::VaStart:
      result = Value::of(uint64_t{process.stack.size() - 1} << 32);
      break;
    case Op::VaArg: {
      const std::span<const Value> rest = variadic_arguments(process, a);
      if (rest.empty()) throw Unsupported(instruction.range.place(), "`va_arg` reads an argument that was not passed");
      result = as_type(context, rest.front(), instruction.type);
      break;
    }
    default:
      if (ir::is_pure(instruction.op)) return perform_pure(process, step);
      return Stop{Stop::Reason::Synchronises, &instruction};
  }
  finish_step(frame, result);
  return std::nullopt;
}

std::optional<Stop> Interpreter::Engine::perform_pure(Process& process, const Step& step) {
  Frame& frame = process.stack.back();
  const Op op = step.operation.op;
  std::array<Value, 3> values;
  const std::span operands = std::span(values).first(step.instruction->operands.size());
  for (size_t i = 0; i < operands.size(); ++i) operands[i] = frame.registers[step.operands[i]];

  if (op == Op::Select) {
    if (has_cause(values[0], Taint::Cause::Failure)) announce_use(process, values[0], Use::Branch);
    // One value cannot stand for two objects, or be both set and unset.
    if (values[0].is_symbolic && (values[1].object != values[2].object || values[1].taint != values[2].taint)) {
      return Stop{Stop::Reason::NeedsValue, step.instruction, values[0].term(), step.operands[0]};
    }
  } else {
    const bool same_object = values[0].object == values[1].object && op == Op::Eq;
    for (Value& value : operands) {
      if (value.object != kNoObject && !same_object) value = address_of(context, value);
      if (!has_cause(value, Taint::Cause::Mistyped)) continue;
      if (is_arithmetic(op)) announce_use(process, value, Use::Arithmetic);
      value.taint = 0;
    }
  }
  finish_step(frame, context.apply(step.operation, operands));
  return std::nullopt;
}

std::optional<Stop> Interpreter::Engine::perform_test(Process& process, const Step& step) {
  Frame& frame = process.stack.back();
  const ir::Instruction& instruction = *step.instruction;
  const Value condition = frame.registers[step.operands[0]];
  if (instruction.op == Op::Assume) {
    if (condition.is_symbolic) return Stop{Stop::Reason::Assumes, &instruction, condition.term(), step.operands[0]};
    if (condition.bits == 0 && !context.is_unset(condition)) {
      return Stop{Stop::Reason::Assumes, &instruction, context.terms.truth(false), step.operands[0]};
    }
  } else if (!instruction.flags.is_ghost && (peculiarities(condition) != 0 || condition.bits == 0)) {
    if (auto stop = need_concrete(process, {0}, Use::Branch)) return stop;
    if (condition.bits == 0 && !context.is_unset(condition)) {
      for (Observer* observer : owner_.observers) observer->on_failed_check(process, instruction);
    }
  }
  finish_step(frame);
  return std::nullopt;
}

std::optional<Stop> Interpreter::Engine::perform_call(Memory& memory, Process& process, const Step& step) {
  if (auto stop = need_concrete(process, {0}, Use::Address)) return stop;
  const Frame& frame = process.stack.back();
  const auto& operands = step.instruction->operands;
  const ir::Function* callee = owner_.function_at(frame.registers[operands[0]]);
  if (callee == nullptr) {
    announce(memory, process, Value::of(0), 1, true, false);
    throw Unsupported(step.instruction->range.place(), "this calls through a pointer that points to no function");
  }
  if (!callee->is_defined()) return Stop{Stop::Reason::External, step.instruction};
  scratch_.clear();
  for (size_t i = 1; i < operands.size(); ++i) scratch_.push_back(frame.registers[operands[i]]);
  push_frame(process, *callee, scratch_);
  process.stack.back().answers_call = true;
  return std::nullopt;
}

void Interpreter::Engine::perform_return(Memory& memory, Process& process, const Step& step) {
  const Frame& frame = process.stack.back();
  const Value result = step.instruction->operands.empty() ? Value{} : frame.registers[step.operands[0]];
  for (const ObjectId object : frame.allocations) end_variable(memory, object, *step.instruction, true);
  const bool answers_call = frame.answers_call;
  spare_registers_.keep(std::move(process.stack.back().registers));
  process.stack.pop_back();
  if (process.stack.empty()) spare_stacks_.keep(std::exchange(process.stack, {}));
  if (!answers_call) {
    process.result = result;
    return;
  }
  const ir::Scalar type = next_instruction(process).type;
  finish_step(process.stack.back(), type == ir::Scalar::Void ? Value{} : as_type(context, result, type));
}

std::optional<Stop> Interpreter::Engine::need_concrete(Process& process, std::initializer_list<size_t> operands,
                                                       Use use) {
  Frame& frame = process.stack.back();
  const ir::Instruction& instruction = next_instruction(frame);
  for (const size_t index : operands) {
    if (index >= instruction.operands.size()) continue;
    const ir::ValueId id = instruction.operands[index];
    const Value value = frame.registers[id];
    if (value.taint != 0) announce_use(process, value, use);
    if (value.is_symbolic) return Stop{Stop::Reason::NeedsValue, &instruction, value.term(), id};
  }
  return std::nullopt;
}

void Interpreter::Engine::announce_use(const Process& process, Value value, Use use) {
  const ir::Instruction& instruction = next_instruction(process);
  if (value.taint == 0 || instruction.flags.is_ghost) return;
  for (Observer* observer : owner_.observers) observer->on_tainted_use(process, instruction, use, value.taint);
}

Value Interpreter::Engine::work_item_value(const Process& process, ir::WorkItemQuery what, uint64_t dimension) const {
  if (!owner_.grid) {
    throw Unsupported(next_instruction(process).range.place(),
                      "only a work-item has ids, and no `$launch` has made this process one");
  }
  const auto values = [](const Triple& id) {
    return Grid::Values{Value::of(id[0]), Value::of(id[1]), Value::of(id[2])};
  };
  return owner_.grid->query(context, what, dimension, values(process.work_item.group), values(process.work_item.local));
}

Value Interpreter::Engine::image_value(const Memory& memory, Value image, ir::ImageQuery what) {
  if (const std::optional<uint64_t> known = image_info(memory[image.object], what)) return Value::of(*known);
  const auto [fact, is_new] = open_image_facts_.try_emplace({image.object, what});
  if (is_new) fact->second = context.input("a property of " + memory[image.object].name, 64, {1, kMaxImageExtent});
  return fact->second;
}

}  // namespace clverify::semantics
