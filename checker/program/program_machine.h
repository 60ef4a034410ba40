// The machine for a .cvl program: one group of processes, and the `$` library that they call.
#pragma once

#include <set>

#include "checker/explorer/machine.h"
#include "checker/program/program_launch.h"
#include "ir/math.h"

namespace clverify::checker {

class ProgramMachine final : public Machine {
 public:
  // The "launch" gives the module, `main` as its kernel, and the memory with the globals in it.
  ProgramMachine(semantics::Context& context, const semantics::Launch& program, Rules chosen);

  World first_world() override;
  uint64_t group_count() const override { return 1; }
  void start_group(World& world, uint64_t index) override;
  Digest memory_fingerprint(const World& world) const override;
  std::string name_of(const semantics::WorkItemId& work_item, uint32_t member) const override;
  void on_access(const semantics::Access& access) override;

  // What a process that has not finished stands before: "waits for process 2".
  std::string describe_wait(const World& world, uint32_t member) const;

  std::function<void(const semantics::Launch&)> on_launch;  // when `main` first waits for it, or ends

 private:
  void handle(const semantics::Stop& stop) override;
  bool coordinate(uint32_t slot) override;
  Actor actor_of(const Record& earlier) const override;

  void watch_loops(const ir::Function& function);
  void handle_spawn(const ir::Function* callee);
  Place place_of_next() { return semantics::next_instruction(member().process).range.place(); }
  void spawn(const ir::Function& function, std::span<const semantics::Value> arguments);
  bool takes_step();
  bool has_plain_code_pending() const;
  bool stands_at_lock(uint32_t member) const;
  std::string_view callee_of(const World& world, uint32_t member) const;
  std::vector<uint32_t> awaited_by(const World& world, uint32_t member) const;
  bool try_to_end_wait(uint32_t member);
  bool try_to_end_barrier(uint32_t member);

  // In program_library.cpp. Each performs the call at which the running process stands.
  void call_library(std::string_view name);
  bool has_concrete_arguments(size_t count);
  semantics::Value argument(size_t index) { return semantics::operand(member().process, index + 1); }
  void finish_call(semantics::Value result = {}) { interpreter_.complete(member().process, result); }
  void note(std::string action);
  void fail(const std::string& message);
  void enter_atomic(bool is_resumed);
  void acquire_lock(uint32_t member);
  void leave_atomic();
  void wait_for_processes(bool has_list);
  void choose_int();
  void create_barrier();
  void call_barrier();
  bool agrees_with_waiters(semantics::ObjectId barrier);
  static Channels channels_ordered_by(const semantics::Process& waiting);
  void mark_as_local();
  void call_math(ir::MathFunction function);
  semantics::Value allocate(std::string name, uint64_t bytes, bool is_zeroed);
  void move_bytes(bool is_fill);
  void release();

  // In program_launch.cpp.
  const LaunchProgress* unfinished_launch() const;
  void begin_launch();
  void spawn_work_item(const ir::Function& function, std::vector<semantics::Value> arguments);
  void prepare_launch(LaunchProgress& progress);
  bool outlives_its_memory(const LaunchProgress& progress);  // if so, the run is abandoned
  void decide_launch();
  bool is_work_item(semantics::Value handle) const;
  void await_work_item(uint64_t handle);
  void take_results(LaunchProgress& progress);
  void check_against_work_items(const semantics::Access& access);
  void require_settled_launch();

  const semantics::Launch& program_;
  std::shared_ptr<const ir::Module> kernel_module_;
  std::set<const ir::Instruction*> endless_loops_;                    // by the instructions of their headers
  std::map<const ir::Instruction*, semantics::TaintId> unset_bytes_;  // by the call that allocates them
};

}  // namespace clverify::checker
