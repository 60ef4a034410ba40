// The instructions that touch memory. Each announces its access, and then makes it unless it is stray.
#include "semantics/engine.h"
#include "semantics/number_kinds.h"

namespace clverify::semantics {
namespace {

// In a buffer of unknown length, bytes may lead up to offset 0 from below, which no ByteRange can say.
bool wraps(Value pointer, uint64_t bytes) { return pointer.bits + bytes < pointer.bits; }

Value advanced(Value pointer, uint64_t bytes) { return Value::pointer(pointer.object, pointer.bits + bytes); }

bool is_shared(ir::Space space) { return space == ir::Space::Global || space == ir::Space::Local; }

}  // namespace

bool Interpreter::Engine::announce(const Memory& memory, const Process& process, Value pointer, uint64_t bytes,
                                   bool reads, bool writes, const Value* stored) {
  const Object& object = memory[pointer.object];
  const Location location =
      object.view_of == kNoObject ? Location{pointer.object, pointer.bits} : memory.locate(pointer);
  const bool is_stray = !object.holds(pointer.bits, bytes) || !memory[location.object].holds(location.offset, bytes);
  if (!is_stray && (object.space == ir::Space::Private || (object.space == ir::Space::Constant && !writes)))
    return true;
  const ir::Instruction& instruction = next_instruction(process);
  // An unset address was reported as such, and has no value that could be at fault.
  if (instruction.flags.is_ghost || (is_stray && context.is_unset(pointer))) return !is_stray;
  const Access access{process, instruction, memory, pointer, location, bytes, reads, writes, is_stray, stored};
  for (Observer* observer : owner_.observers) observer->on_access(access);
  return !is_stray;
}

bool Interpreter::Engine::is_mistyped(const Loaded& loaded, ir::Scalar type) const {
  return loaded.tag.side != side_ && are_different_numbers(type, loaded.tag.type) && loaded.value.taint == 0 &&
         (loaded.value.is_symbolic || loaded.value.bits != 0);
}

Value Interpreter::Engine::load(Memory& memory, const Process& process, Value pointer, ir::Scalar type) {
  if (!announce(memory, process, pointer, ir::size_of(type), true, false)) {
    return context.approximation("a stray read", ir::width_of(type));
  }
  Loaded loaded = memory.load(context, pointer, type);
  if (context.is_unset(loaded.value) && next_instruction(process).flags.keeps_neighbours) return {};
  if (loaded.tag.type == type || !is_mistyped(loaded, type)) return loaded.value;
  const ir::Instruction& instruction = next_instruction(process);
  if (instruction.flags.is_reinterpreted) return loaded.value;
  TaintId& taint = taints_[{&instruction, pointer.object, loaded.tag.type}];
  if (taint == 0) {
    taint = context.add_taint({Taint::Cause::Mistyped, memory[pointer.object].name, instruction.range, loaded.tag});
  }
  loaded.value.taint = taint;
  return loaded.value;
}

void Interpreter::Engine::store(Memory& memory, const Process& process, Value pointer, ir::Scalar type, Value value) {
  // A scattered store misses the cache, and the observers take about as long as that.
  if (side_ == Side::Device) memory[pointer.object].contents.prefetch(pointer.bits);
  if (!announce(memory, process, pointer, ir::size_of(type), false, true, &value)) return;
  const ir::Flags flags = next_instruction(process).flags;
  Tag tag{flags.is_reinterpreted && side_ == Side::Device ? ir::Scalar::I8 : type, side_};
  if (has_cause(value, Taint::Cause::Mistyped)) {
    tag = context.taint(value.taint).written_as;  // a plain copy leaves the bytes what they were
    value.taint = 0;
  } else if (value.taint != 0 && side_ == Side::Device && !flags.is_copy &&
             memory[pointer.object].space == ir::Space::Global) {
    announce_use(process, value, Use::StoreToGlobal);
    value.taint = 0;
  }
  memory.store(context, pointer, type, value, tag);
}

void Interpreter::Engine::copy(Memory& memory, const Process& process, Value destination, Value source,
                               uint64_t bytes) {
  if (bytes == 0) return;
  const bool can_read = announce(memory, process, source, bytes, true, false);
  if (!announce(memory, process, destination, bytes, false, true)) return;
  if (can_read && (wraps(source, bytes) || wraps(destination, bytes))) {
    const Memory before = memory;
    for (uint64_t i = 0; i < bytes; ++i) {
      context.deadline.enforce();
      const Loaded byte = before.load(context, advanced(source, i), ir::Scalar::I8);
      memory.store(context, advanced(destination, i), ir::Scalar::I8, byte.value, byte.tag);
    }
  } else if (can_read) {
    memory.copy(destination, source, bytes);
  } else {
    memory.fill(destination, bytes, Run::unknown(context.add_unknown("a stray read", false)));
  }
}

void Interpreter::Engine::fill(Memory& memory, const Process& process, Value destination, Value byte, uint64_t bytes) {
  if (bytes == 0 || !announce(memory, process, destination, bytes, false, true)) return;
  for (; wraps(destination, bytes); destination = advanced(destination, 1), --bytes) {
    context.deadline.enforce();
    memory.store(context, destination, ir::Scalar::I8, byte, {});
  }
  Run run = context.is_unset(byte) ? Run::unset(byte.taint) : Run::zeroes();
  if (byte.bits != 0) run.pattern = std::make_shared<const std::string>(1, static_cast<char>(byte.bits));
  memory.fill(destination, bytes, std::move(run));
}

Value Interpreter::Engine::allocate(Memory& memory, Frame& frame, const Step& step, uint64_t bytes) {
  const ir::Variable* variable = step.instruction->variable;
  Object object;
  object.name = variable != nullptr ? variable->name : "a temporary";
  object.type = variable != nullptr ? variable->type : nullptr;
  object.origin = variable != nullptr ? variable->declared : step.instruction->range;
  object.space = side_ == Side::Device ? ir::Space::Private : ir::Space::Generic;
  object.size = bytes;
  object.is_recyclable = !frame.code->escapes[step.result];
  object.is_live = step.instruction->immediate == 0;
  object.contents = unset_variable(*step.instruction, object);
  return Value::pointer(frame.allocations.emplace_back(memory.add(std::move(object))));
}

Contents Interpreter::Engine::unset_variable(const ir::Instruction& allocation, const Object& variable) {
  TaintId& taint = taints_[{&allocation, kNoObject, ir::Scalar::Void}];
  if (taint == 0) taint = context.add_taint({Taint::Cause::Unset, variable.name, variable.origin});
  return Contents(Run::unset(taint));
}

void Interpreter::Engine::enter_scope(Memory& memory, const Frame& frame, const Step& step) {
  const ObjectId id = frame.registers[step.operands[0]].object;
  if (memory[id].is_live) return;
  Object& variable = memory.edit(id);
  variable.is_live = true;
  variable.contents = unset_variable((*frame.function)[step.operands[0]], variable);
}

void Interpreter::Engine::end_variable(Memory& memory, ObjectId object, const ir::Instruction& leave,
                                       bool may_recycle) {
  if (!memory[object].is_live) return;
  if (!memory[object].is_recyclable) {
    for (Observer* observer : owner_.observers) observer->on_escaped_variable_ends(object, leave);
  }
  memory.release(object, may_recycle && memory[object].is_recyclable);
}

// Most of an interpreted program's time is spent here.
[[gnu::flatten]] void Interpreter::Engine::load_or_store(Memory& memory, Process& process, const Step& step) {
  Frame& frame = process.stack.back();
  const Value& pointer = frame.registers[step.operands[0]];
  if (step.operation.op == ir::Op::Load) {
    frame.registers[step.result] = load(memory, process, pointer, step.instruction->type);
  } else {
    store(memory, process, pointer, (*frame.function)[step.operands[1]].type, frame.registers[step.operands[1]]);
  }
  ++frame.position;
}

std::optional<Stop> Interpreter::Engine::perform_access(Memory& memory, Process& process, const Step& step) {
  Frame& frame = process.stack.back();
  const ir::Instruction& instruction = *step.instruction;
  const bool is_scalar = instruction.op == ir::Op::Load || instruction.op == ir::Op::Store;
  const std::optional<Stop> stop = is_scalar || instruction.op == ir::Op::Atomic
                                       ? need_concrete(process, {0}, Use::Address)
                                       : need_concrete(process, {0, 1, 2}, Use::Address);
  if (stop) return stop;

  const Value pointer = frame.registers[step.operands[0]];
  const bool is_watched =
      instruction.flags.is_volatile && !instruction.flags.is_ghost &&
      (side_ == Side::Device ? is_shared(memory[pointer.object].space) : owner_.stops_at_volatile_accesses);
  if (is_scalar && !is_watched) {
    load_or_store(memory, process, step);
    return std::nullopt;
  }
  const Value source = frame.registers[step.operands[1]];
  const uint64_t bytes = frame.registers[step.operands[2]].bits;
  if (instruction.op == ir::Op::Copy) {
    copy(memory, process, pointer, source, bytes);
  } else if (instruction.op == ir::Op::Fill) {
    fill(memory, process, pointer, source, bytes);
  } else {
    return Stop{Stop::Reason::Shared, &instruction};
  }
  finish_step(frame);
  return std::nullopt;
}

std::optional<Stop> Interpreter::Engine::perform_shared(Memory& memory, Process& process) {
  Frame& frame = process.stack.back();
  const Step& step = frame.code->steps[frame.position];
  switch (step.operation.op) {
    case ir::Op::Atomic:
      return perform_atomic(memory, process, step);
    case ir::Op::Pipe:
      perform_pipe(memory, process, step);
      break;
    case ir::Op::Load:
    case ir::Op::Store:
      load_or_store(memory, process, step);
      break;
    default:
      finish_step(frame);
  }
  return std::nullopt;
}

std::optional<Stop> Interpreter::Engine::perform_atomic(Memory& memory, Process& process, const Step& step) {
  Frame& frame = process.stack.back();
  const ir::Instruction& instruction = *step.instruction;
  const auto op = instruction.as<ir::AtomicOp>();
  const unsigned width = ir::width_of(instruction.type);
  const Value pointer = frame.registers[step.operands[0]];
  const Value operand = frame.registers[step.operands[1]];
  const Value expected = frame.registers[step.operands[2]];

  const Location location = memory.locate(pointer);
  const bool exists = memory[pointer.object].holds(pointer.bits, width / 8) && memory[location.object].is_live;
  Value old =
      exists ? memory.load(context, pointer, instruction.type).value : context.approximation("a stray read", width);
  Value updated = atomic_update(context, op, width, old, operand, expected);
  bool writes = op != ir::AtomicOp::Load;
  if (op == ir::AtomicOp::CompareExchange) {
    const Value matches = context.binary(ir::Op::Eq, width, old, expected);
    announce_use(process, matches, Use::Branch);
    if (matches.is_symbolic && !process.decision) return Stop{Stop::Reason::NeedsValue, &instruction, matches.term()};
    writes = (matches.is_symbolic ? *process.decision : matches.bits) != 0;
    process.decision.reset();
    updated = operand;
    if (writes && old.is_symbolic) old = expected;
  }
  if (announce(memory, process, pointer, width / 8, op != ir::AtomicOp::Store, writes, &updated) && writes) {
    if (memory[pointer.object].space == ir::Space::Global) announce_use(process, updated, Use::StoreToGlobal);
    memory.store(context, pointer, instruction.type, updated, {instruction.type, side_});
  }
  finish_step(frame, old);
  return std::nullopt;
}

void Interpreter::Engine::perform_pipe(Memory& memory, Process& process, const Step& step) {
  Frame& frame = process.stack.back();
  const ObjectId pipe = frame.registers[step.operands[0]].object;
  const uint64_t number = frame.registers[step.operands[1]].bits;
  const Value packet = frame.registers[step.operands[2]];
  const std::optional<PipeShape> shape = memory[pipe].pipe;
  const Value taken = memory.load(context, Value::pointer(pipe, 0), ir::Scalar::I64).value;
  const Value given = memory.load(context, Value::pointer(pipe, 8), ir::Scalar::I64).value;
  if (!shape || taken.is_symbolic || given.is_symbolic) {
    throw Unsupported(step.instruction->range.place(), "the state of this pipe is not known; give the host program");
  }
  const uint64_t held = given.bits - taken.bits;
  const auto reserve = [&](uint64_t counter, uint64_t next, uint64_t room) {
    if (number > room) return UINT64_MAX;
    memory.store(context, Value::pointer(pipe, counter), ir::Scalar::I64, Value::of(next + number), {});
    return next;
  };
  const Value slot = Value::pointer(pipe, PipeShape::kHeaderBytes + number % shape->capacity * shape->packet_bytes);
  uint64_t result = 0;
  switch (step.instruction->as<ir::PipeOp>()) {
    case ir::PipeOp::ReserveRead:
      result = reserve(0, taken.bits, held);
      break;
    case ir::PipeOp::ReserveWrite:
      result = reserve(8, given.bits, shape->capacity - held);
      break;
    case ir::PipeOp::Packets:
      result = held;
      break;
    case ir::PipeOp::Capacity:
      result = shape->capacity;
      break;
    case ir::PipeOp::Read:
      if (announce(memory, process, packet, shape->packet_bytes, false, true))
        memory.copy(packet, slot, shape->packet_bytes);
      break;
    case ir::PipeOp::Write:
      if (announce(memory, process, packet, shape->packet_bytes, true, false))
        memory.copy(slot, packet, shape->packet_bytes);
      break;
  }
  finish_step(frame, Value::of(result));
}

}  // namespace clverify::semantics
