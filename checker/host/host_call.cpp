#include "checker/host/host_call.h"

#include <fmt/format.h>

#include "checker/checks/fault_checks.h"
#include "checker/host/kernel_results.h"
#include "checker/host/lazy.h"
#include "checker/host/symbolic_access.h"
#include "ir/undefined_calls.h"

namespace clverify::checker::host {
namespace {

constexpr uint64_t kMostUnknownCharacters = 4096;
constexpr int64_t kStepsForComparison = 100'000;

// A function that returns `void *` is taken to be a wrapper, so its caller's variable says more than its own.
const ir::Variable* receiver_of_block(const semantics::Process& process) {
  size_t frame = process.stack.size() - 1;
  for (; frame > 0; --frame) {
    const ir::Type& result = *process.stack[frame].function->type->element;
    if (result.kind != ir::TypeKind::Pointer || result.element->kind != ir::TypeKind::Void) break;
  }
  return semantics::next_instruction(process.stack[frame]).variable;
}

}  // namespace

void HostCall::perform(models::libc::Model model) {
  if (model == nullptr) {
    unsupported(ir::describe_undefined(name()) +
                (ir::names_construct(name()) ? "" : "; give the file that defines it"));
  }
  session_.count_steps(kStepsPerLibraryCall);
  Value result = model(*this);
  // A model that cannot compare unknown bytes makes up a value.
  if (result.is_symbolic && result.object == semantics::kNoObject && has_read_results()) {
    const Term term = result.term();
    const smt::Node& node = session_.terms.node(term);
    const bool is_guess = node.kind == smt::NodeKind::Symbol && !session_.terms.info(node.symbol).is_input;
    if (is_guess && !session_.results.are_in(result)) {
      result = context().value_of(session_.terms.variable(
          {lazy_name(callee_.name, true), session_.terms.width(term), session_.terms.range(term)}));
    }
  }
  complete(result);
}

void HostCall::complete(Value result) {
  const ir::Scalar type = machine_.instruction().type;
  const semantics::TaintId taint = result.taint;
  if (type == ir::Scalar::Void) {
    result = {};
  } else if (type != ir::Scalar::Pointer) {
    if (result.object != semantics::kNoObject) result = semantics::address_of(context(), result);
    result = result.is_symbolic ? context().value_of(session_.terms.resize(result.term(), ir::width_of(type)))
                                : Value::of(result.bits & ir::mask_of(ir::width_of(type)));
    result.taint = taint;
  }
  session_.interpreter.complete(machine_.process, result);
}

void HostCall::require_argument(size_t index) const {
  if (index < argument_count()) return;
  throw Unsupported(range().place(), fmt::format("`{}` is called with too few arguments", name()));
}

Value HostCall::argument(size_t index) const {
  require_argument(index);
  return semantics::operand(machine_.process, index + 1);
}

ir::Scalar HostCall::argument_type(size_t index) const {
  require_argument(index);
  return (*machine_.frame().function)[machine_.instruction().operands[index + 1]].type;
}

void HostCall::stop_at_fault() {
  has_reported_error_ = true;
  end_program();
}

Value HostCall::must_be_set(Value value) {
  if (!context().is_unset(value)) return value;
  session_.interpreter.announce_use(machine_.process, value, semantics::Use::Argument);
  stop_at_fault();
}

Value HostCall::decide(Value value, ir::Scalar type) {
  if (value.taint == 0 && !value.is_symbolic) return value;
  value = session_.settled(must_be_set(value));
  if (value.is_symbolic) throw NeedsValue{value.term()};
  const bool is_bare_address = type == ir::Scalar::Pointer && value.object == semantics::kNoObject;
  return is_bare_address ? semantics::pointer_at(context(), value) : value;
}

std::vector<Value> HostCall::variadic_arguments(Value cursor) {
  const std::span<const Value> rest = semantics::variadic_arguments(machine_.process, cursor);
  return {rest.begin(), rest.end()};
}

bool HostCall::is_result_used() {
  return session_.flows.is_used(*machine_.frame().function, semantics::next_value(machine_.frame()));
}

Value HostCall::load(Value pointer, ir::Scalar type) { return load_anywhere(session_, must_be_set(pointer), type); }

void HostCall::store(Value pointer, ir::Scalar type, Value value) {
  store_anywhere(session_, must_be_set(pointer), type, value);
}

bool HostCall::touch(Value pointer, uint64_t bytes, bool writes) {
  pointer = decide(pointer, ir::Scalar::Pointer);
  return bytes == 0 || session_.interpreter.announce(memory(), machine_.process, pointer, bytes, writes);
}

// What lies past the end of an object is not known, so the path ends there.
std::string HostCall::string(Value pointer, uint64_t limit) {
  pointer = decide(pointer, ir::Scalar::Pointer);
  const semantics::Object& object = memory()[pointer.object];
  const semantics::Location start = memory().locate(pointer);
  const semantics::Contents& contents = memory()[start.object].contents;
  std::string text;
  while (text.size() < limit && object.holds(pointer.bits, text.size() + 1)) {
    const Value byte = decide(contents.load(context(), start.offset + text.size(), 1).value, ir::Scalar::I8);
    if (byte.bits == 0) break;
    text += static_cast<char>(byte.bits);
  }
  if (!touch(pointer, std::min(text.size() + 1, limit), false)) stop_at_fault();
  return text;
}

void HostCall::check_string(Value pointer, uint64_t limit) {
  pointer = decide(pointer, ir::Scalar::Pointer);
  const semantics::Object& object = memory()[pointer.object];
  const semantics::Location start = memory().locate(pointer);
  smt::Terms& terms = session_.terms;
  std::vector<Term> unknown;  // bytes that might end it
  Value byte = Value::of(1);
  uint64_t length = 0;
  while (length < limit && !byte.is_null() && object.holds(pointer.bits, length + 1) && !context().is_unset(byte)) {
    byte = memory()[start.object].contents.load(context(), start.offset + length++, 1).value;
    if (byte.is_symbolic) unknown.push_back(byte.term());
    if (unknown.size() > kMostUnknownCharacters) throw NeedsValue{byte.term()};
  }
  const bool ends = !context().is_unset(byte) && (byte.is_null() || length == limit);
  if (unknown.empty()) {
    touch(pointer, ends || context().is_unset(byte) ? length : length + 1, false);
    session_.interpreter.announce_use(machine_.process, byte, semantics::Use::Argument);
    return;
  }
  session_.note_read(pointer, length);
  if (ends) return;
  Term runs_on = terms.truth(true);
  for (const Term character : unknown) {
    runs_on = terms.both(runs_on, terms.negate(terms.eq(character, terms.constant(8, 0))));
  }
  session_.suspect(context().is_unset(byte) ? Kind::Uninitialized : Kind::OutOfBounds, runs_on,
                   [&] { return fmt::format("the string in `{}` may have no terminator", object.name); });
}

void HostCall::copy(Value destination, Value source, Value bytes) {
  copy_anywhere(session_, must_be_set(destination), must_be_set(source), bytes);
}

void HostCall::fill(Value destination, Value byte, Value bytes) {
  fill_anywhere(session_, must_be_set(destination), byte, bytes);
}

bool HostCall::may_read(Value pointer, Value bytes) { return read_anywhere(session_, must_be_set(pointer), bytes); }

void HostCall::scramble(Value pointer, Value bytes) {
  scramble_anywhere(session_, must_be_set(pointer), bytes, has_read_results());
}

Value HostCall::allocate(uint64_t bytes, bool is_zeroed) {
  const ir::Variable* variable = receiver_of_block(machine_.process);
  const bool is_named = variable != nullptr && variable->type->kind == ir::TypeKind::Pointer;
  semantics::Object block{is_named ? variable->name : fmt::format("the block from line {}", range().place().line)};
  if (is_named && variable->type->element->is_complete) block.type = variable->type->element;
  block.is_buffer = true;
  block.origin = range();
  block.size = bytes;
  if (!is_zeroed) {
    const semantics::TaintId taint = context().add_taint({semantics::Taint::Cause::Unset, block.name, block.origin});
    block.contents = semantics::Contents(semantics::Run::unset(taint));
  }
  const ObjectId object = memory().add(std::move(block));
  session_.log({.object = object, .is_allocation = true});
  return Value::pointer(object);
}

// In a trial, one value stands for those of all iterations.
Value HostCall::input(models::libc::InputKind kind, unsigned width, smt::Range range) {
  if (session_.trial == nullptr) return session_.inputs.draw(machine_, name(), kind, width, range);
  return context().value_of(session_.terms.variable({std::string(name()), width, range}));
}

std::shared_ptr<const std::string> HostCall::read_file(const std::string& path) {
  return session_.device.open_file(path, range());
}

std::optional<Value> HostCall::invoke(Value function, std::span<const Value> arguments) {
  semantics::Interpreter& interpreter = session_.interpreter;
  const ir::Function* callee = interpreter.function_at(function);
  if (callee == nullptr || !callee->is_defined() || session_.trial != nullptr) return std::nullopt;
  semantics::Process caller = std::exchange(machine_.process, {.globals = machine_.process.globals});
  interpreter.call(machine_.process, *callee, arguments);
  try {
    for (int64_t fuel = kStepsForComparison; fuel > 0 && !machine_.process.is_finished();) {
      const semantics::Stop::Reason reason = interpreter.run(memory(), machine_.process, fuel).reason;
      if (reason == semantics::Stop::Reason::External) {
        const ir::Function& external = *interpreter.function_at(semantics::operand(machine_.process, 0));
        HostCall(session_, external).perform(models::libc::find_model(external.name));
      } else if (reason != semantics::Stop::Reason::Breakpoint) {
        break;
      }
    }
  } catch (const NeedsValue&) {
    machine_.process = std::move(caller);
    return std::nullopt;
  }
  const semantics::Process done = std::exchange(machine_.process, std::move(caller));
  return done.is_finished() ? std::optional(done.result) : std::nullopt;
}

void HostCall::call_back(Value function, std::vector<Value> arguments) {
  machine_.callbacks.push_back({function, std::move(arguments)});
}

void HostCall::report(Diagnostic diagnostic) {
  has_reported_error_ = has_reported_error_ || diagnostic.is_error();
  session_.report({std::move(diagnostic), {.actors = {describe_actor(session_.module, machine_.process)}}});
}

void HostCall::suspect(const Diagnostic& diagnostic) { session_.suspect_until_computed(diagnostic, nullptr); }

void HostCall::set_exit_status(Value status) {
  machine_.exit_status = status;
  exits_ = true;
}

void HostCall::throw_end_of_program() {
  machine_.is_cut_short = !exits_;
  machine_.exit_site = range();
  if (has_reported_error_) session_.suspect_rest();
  throw ProgramEnds();
}

}  // namespace clverify::checker::host
