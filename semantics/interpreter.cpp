#include "semantics/interpreter.h"

#include "semantics/engine.h"

namespace clverify::semantics {

Interpreter::Interpreter(Context& context, const ir::Module& module)
    : engine_(std::make_unique<Engine>(*this, context, module)) {}

Interpreter::~Interpreter() = default;

void Interpreter::set_breakpoint(const ir::Function& function, ir::BlockId block, bool is_set) {
  engine_->code_of(function).breakpoints[block] = is_set ? 1 : 0;
}

void Interpreter::call(Process& process, const ir::Function& function, std::span<const Value> arguments) {
  engine_->push_frame(process, function, arguments);
}

Stop Interpreter::run(Memory& memory, Process& process, int64_t& fuel) { return engine_->run(memory, process, fuel); }

std::optional<Stop> Interpreter::step(Memory& memory, Process& process) {
  return engine_->perform_shared(memory, process);
}

void Interpreter::complete(Process& process, Value result) const { finish_step(process.stack.back(), result); }

void Interpreter::decide(Process& process, const Stop& stop, uint64_t bits) {
  if (stop.operand == ir::kNone) {
    process.decision = bits;
    return;
  }
  Frame& frame = process.stack.back();
  Value& value = frame.registers[stop.operand];
  value.bits = bits;
  value.is_symbolic = false;
  if ((*frame.function)[stop.operand].type == ir::Scalar::Pointer && value.object == kNoObject) {
    value.object = object_near(bits);
    value.bits -= address_of_object(value.object);
  }
}

void Interpreter::jump(Process& process, ir::BlockId from, ir::BlockId to) const {
  Frame& frame = process.stack.back();
  engine_->take_edge(frame, frame.code->edge(*frame.function, from, to));
}

Value Interpreter::load(Memory& memory, const Process& process, Value pointer, ir::Scalar type) {
  return engine_->load(memory, process, pointer, type);
}

void Interpreter::store(Memory& memory, const Process& process, Value pointer, ir::Scalar type, Value value) {
  engine_->store(memory, process, pointer, type, value);
}

void Interpreter::copy(Memory& memory, const Process& process, Value destination, Value source, uint64_t bytes) {
  engine_->copy(memory, process, destination, source, bytes);
}

bool Interpreter::announce(const Memory& memory, const Process& process, Value pointer, uint64_t bytes, bool writes) {
  return engine_->announce(memory, process, pointer, bytes, !writes, writes);
}

void Interpreter::announce_use(const Process& process, Value value, Use use) {
  engine_->announce_use(process, value, use);
}

const ir::Function* Interpreter::function_at(Value pointer) const {
  const ObjectId index = pointer.object - kFirstFunction;
  const bool is_function = !pointer.is_symbolic && pointer.bits == 0 && index < engine_->module.functions.size();
  return is_function ? &engine_->module.functions[index] : nullptr;
}

Context& Interpreter::context() const { return engine_->context; }

const ir::Module& Interpreter::module() const { return engine_->module; }

ir::ValueId next_value(const Frame& frame) { return frame.code->steps[frame.position].result; }

const ir::Instruction& next_instruction(const Frame& frame) { return *frame.code->steps[frame.position].instruction; }

const ir::Instruction& next_instruction(const Process& process) { return next_instruction(process.stack.back()); }

std::span<const Value> variadic_arguments(const Process& process, Value cursor) {
  const uint64_t depth = cursor.bits >> 32;
  if (cursor.is_symbolic || depth >= process.stack.size()) return {};
  const std::span<const Value> all = process.stack[depth].variadic;
  return all.subspan(std::min<size_t>(cursor.bits & UINT32_MAX, all.size()));
}

Value operand(const Process& process, size_t index) {
  return process.stack.back().registers[next_instruction(process).operands[index]];
}

}  // namespace clverify::semantics
