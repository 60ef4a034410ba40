// How a host starts and ends, and the functions that run beside `main`: OpenCL's callbacks, and exit handlers.
#include <fmt/format.h>

#include "checker/host/executor.h"
#include "checker/host/host_call.h"

namespace clverify::checker::host {
namespace {

Value add_object(semantics::Memory& memory, std::string name, uint64_t size) {
  return Value::pointer(memory.add({.name = std::move(name), .size = size}));
}

// What the runtime reports at the end of a path.
class FinalCall final : public HostCall {
 public:
  using HostCall::HostCall;

  void report(Diagnostic diagnostic) override {
    if (diagnostic.is_error()) {
      HostCall::report(std::move(diagnostic));
    } else {
      warnings.push_back({std::move(diagnostic)});
    }
  }

  std::vector<Finding> warnings;
};

}  // namespace

Machine Executor::start(const HostInputs& inputs) {
  const ir::Module& module = session_.module;
  const ir::Function* main = module.find_function("main");
  const std::string& first_file = module.origin.units.front()->name();
  if (main == nullptr || !main->is_defined()) {
    throw InputError({first_file}, "the host has no `main`; give the file that defines it");
  }
  Machine machine;
  semantics::Memory& memory = machine.memory;
  machine.exit_site = main->range;
  machine.process.globals =
      std::make_shared<const std::vector<Value>>(semantics::allocate_globals(session_.context, memory, module));
  for (size_t index = 0; index < module.globals.size(); ++index) {
    if (module.globals[index].is_constant) memory.edit((*machine.process.globals)[index].object).is_writable = false;
  }
  machine.library = models::libc::State::start(session_.context, memory, module, *machine.process.globals);

  std::vector<std::string> words{std::filesystem::path(first_file).stem().string()};
  words.insert(words.end(), inputs.arguments.begin(), inputs.arguments.end());
  const Value argv = add_object(memory, "argv", 8 * (words.size() + 1));
  for (size_t index = 0; index < words.size(); ++index) {
    const Value word = add_object(memory, fmt::format("argv[{}]", index), words[index].size() + 1);
    memory.edit(word.object).contents.write_bytes(0, words[index]);
    memory.store(session_.context, Value::pointer(argv.object, 8 * index), ir::Scalar::Pointer, word, {});
  }
  const Value arguments[] = {Value::of(words.size()), argv, add_object(memory, "envp", 8)};
  session_.interpreter.call(machine.process, *main, arguments);
  return machine;
}

void Executor::start_process(Machine& machine, const Callback& callback) {
  const ir::Function* function = session_.interpreter.function_at(callback.function);
  machine.process.stack.clear();
  if (function == nullptr || !function->is_defined()) {
    throw Unsupported(machine.exit_site.place(), "a function that the host has registered has no source");
  }
  session_.interpreter.call(machine.process, *function, callback.arguments);
}

void Executor::start_next_callback(Machine& machine) {
  if (machine.callbacks.empty() || machine.interrupted) return;
  const Callback callback = std::move(machine.callbacks.front());
  machine.callbacks.erase(machine.callbacks.begin());
  machine.interrupted = machine.process;
  session_.interpreter.stops_at_volatile_accesses = true;
  session_.runtime->on_callback_entered();
  start_process(machine, callback);
}

Executor::Successors Executor::return_from_process(Machine& machine) {
  if (session_.trial != nullptr) {
    session_.trial->ended.push_back(std::move(machine));
    ++strays_;
    return Successors(std::in_place);
  }
  if (session_.nesting != 0) return fork(std::move(machine));
  if (machine.interrupted && !machine.exit_status && !machine.is_cut_short) {
    machine.process = std::move(*std::exchange(machine.interrupted, std::nullopt));
    session_.runtime->on_callback_returned(machine.memory);
    start_next_callback(machine);
    return std::nullopt;
  }
  if (!machine.exit_status) machine.exit_status = machine.process.result;
  std::vector<Value>& handlers = machine.library.exit_handlers;
  if (handlers.empty() || machine.is_cut_short) {
    end_path(machine);
    return Successors(std::in_place);
  }
  const Value handler = handlers.back();
  handlers.pop_back();
  start_process(machine, {handler});
  return std::nullopt;
}

void Executor::end_path(Machine& machine) {
  const Value status = machine.exit_status.value_or(Value{});
  std::optional<int> code;
  if (!machine.is_cut_short) code = status.is_symbolic ? 0 : static_cast<int>(ir::to_signed(status.bits, 32));
  if (code != 0) failing_exit = {machine.exit_site.place(), code ? fmt::format("status {}", *code) : "`abort`"};
  has_ended_ = true;
  FinalCall call(session_, *session_.module.find_function("main"));
  session_.runtime->finish(call, code);
  session_.evidence.end_path(code == 0, std::move(call.warnings));
}

}  // namespace clverify::checker::host
