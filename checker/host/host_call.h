// A call that the running machine makes to a function without a body, as the models see it.
#pragma once

#include "checker/checks/fault_checks.h"
#include "checker/host/session.h"
#include "models/libc/libc.h"

namespace clverify::checker::host {

// The program stops in this call. The machine says how.
struct ProgramEnds {};

// The machine must stand before the Call.
class HostCall : public models::libc::Host {
 public:
  HostCall(Session& session, const ir::Function& callee)
      : session_(session), machine_(*session.machine), callee_(callee), earlier_reads_(session.reads_of_results) {}

  // Calls the model from the C library, and completes the instruction. Throws Unsupported if there is none.
  void perform(models::libc::Model model);

  // Cuts a model's result to the type that the caller expects, and completes the instruction.
  void complete(Value result);

  std::string_view name() const override { return callee_.name; }
  SourceRange range() const override {
    return machine_.process.is_finished() ? machine_.exit_site : next_instruction(users_frame(machine_.process)).range;
  }
  semantics::Context& context() override { return session_.context; }
  semantics::Memory& memory() override { return machine_.memory; }
  models::libc::State& state() override { return machine_.library; }

  size_t argument_count() const override { return machine_.instruction().operands.size() - 1; }
  Value argument(size_t index) const override;
  ir::Scalar argument_type(size_t index) const override;
  Value decide(Value value, ir::Scalar type) override;
  std::vector<Value> variadic_arguments(Value cursor) override;
  bool is_result_used() override;

  Value load(Value pointer, ir::Scalar type) override;
  void store(Value pointer, ir::Scalar type, Value value) override;
  bool touch(Value pointer, uint64_t bytes, bool writes) override;
  std::string string(Value pointer, uint64_t limit) override;
  void check_string(Value pointer, uint64_t limit) override;
  void copy(Value destination, Value source, Value bytes) override;
  void fill(Value destination, Value byte, Value bytes) override;
  bool may_read(Value pointer, Value bytes) override;
  void scramble(Value pointer, Value bytes) override;
  Value allocate(uint64_t bytes, bool is_zeroed) override;

  Value input(models::libc::InputKind kind, unsigned width, smt::Range range) override;
  std::shared_ptr<const std::string> read_file(const std::string& path) override;
  std::optional<Value> invoke(Value function, std::span<const Value> arguments) override;
  Value timing(unsigned width, smt::Range range) override {
    return input(models::libc::InputKind::Clock, width, range);
  }
  void call_back(Value function, std::vector<Value> arguments) override;

  void report(Diagnostic diagnostic) override;
  void suspect(const Diagnostic& diagnostic) override;
  void assume(std::string assumption) override { session_.device.assume(std::move(assumption)); }
  void set_exit_status(Value status) override;

 private:
  void throw_end_of_program() override;
  Value must_be_set(Value value);
  bool has_read_results() const { return session_.reads_of_results != earlier_reads_; }
  void require_argument(size_t index) const;
  [[noreturn]] void stop_at_fault();

  Session& session_;
  Machine& machine_;
  const ir::Function& callee_;
  uint64_t earlier_reads_;  // of kernels' results
  bool has_reported_error_ = false;
  bool exits_ = false;
};

}  // namespace clverify::checker::host
