#include "models/libc/host.h"

namespace clverify::models::libc {

State State::start(semantics::Context& context, semantics::Memory& memory, const ir::Module& module,
                   std::span<const Value> globals) {
  const auto variable = [&](const std::string& name, uint64_t bytes) {
    for (size_t index = 0; index < module.globals.size(); ++index) {
      const ir::Global& global = module.globals[index];
      if (global.is_defined || global.variable.name != name) continue;
      memory.edit(globals[index].object).contents = {};
      return globals[index];
    }
    return Value::pointer(memory.add({.name = name, .size = bytes}));
  };
  State state;
  state.streams = {{Stream::Mode::StandardInput}, {Stream::Mode::Output}, {Stream::Mode::Output}};
  state.error_number = variable("errno", 4);
  state.option_index = variable("optind", 4);
  state.option_argument = variable("optarg", 8);
  state.unknown_option = variable("optopt", 4);
  state.calendar = variable("the calendar time", 64);
  memory.store(context, state.option_index, ir::Scalar::I32, Value::of(1), {ir::Scalar::I32});
  return state;
}

Value Host::length(size_t index) {
  const Value value = argument(index);
  if (value.taint != 0) return decide(value, argument_type(index));
  return value.is_symbolic ? context().value_of(context().terms.resize(value.term(), 64)) : value;
}

Value Host::advance(Value pointer, uint64_t bytes) {
  Value offset = pointer;
  offset.object = semantics::kNoObject;
  offset = context().binary(ir::Op::Add, 64, offset, Value::of(bytes));
  offset.object = pointer.object;
  return offset;
}

void Host::write(Value pointer, std::string_view bytes) {
  if (pointer.is_symbolic) {
    scramble(pointer, Value::of(bytes.size()));
  } else if (!bytes.empty() && touch(pointer, bytes.size(), true)) {
    const semantics::Location location = memory().locate(pointer);
    memory().edit(location.object).contents.write_bytes(location.offset, bytes);
  }
}

Value Host::new_string(const std::string& text) {
  const Value block = allocate(text.size() + 1, false);
  write_string(block, text);
  return block;
}

void Host::crash(std::string message) {
  report({Kind::OutOfBounds, std::move(message), {{range().place(), ""}}});
  end_program();
}

}  // namespace clverify::models::libc
