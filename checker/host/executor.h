// Runs a host from `main`, on every path.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "checker/host/check_host.h"
#include "checker/host/loop_pacer.h"
#include "checker/host/recurrence.h"
#include "checker/host/session.h"
#include "models/libc/libc.h"

namespace clverify::checker::host {

// How much an attempt computes rather than leaves lazy.
struct Diligence {
  Steps loop_steps = 0;    // for each loop
  Steps launch_steps = 0;  // for all launches
  uint64_t api_calls = 0;  // after this many, nothing more is computed

  // The first attempt closes loops that call OpenCL by making their state more general, and stops at a launch that
  // needs computed contents.
  bool is_first = false;
  bool spares_unknowns = false;  // loops that work on unknown values stay lazy
};

class Executor {
 public:
  Executor(Session& session, const HostInputs& inputs, Diligence diligence);

  // What it finds is in the session's evidence. Throws InputError.
  void run();

  // Of a path that failed, if there was one.
  std::optional<Label> failing_exit;

 private:
  struct Path {
    Machine machine;
    models::opencl::Runtime runtime;
  };

  // Where machines that have parted may meet again. They never do if it has no block.
  struct Join {
    const ir::Function* function = nullptr;
    size_t depth = 0;
    ir::BlockId block = ir::kNone;

    bool operator==(const Join&) const = default;
  };

  // What is left of a machine that has stopped running as it is; nullopt if it runs on.
  using Successors = std::optional<std::vector<Machine>>;

  std::vector<Machine> advance(Machine machine, const Join& join);
  std::vector<Machine> proceed(Machine& machine, const Join& join, std::vector<Machine>& arrived);
  Successors arrive(Machine& machine, const Join& join, std::vector<Machine>& arrived);
  Successors arrive_at_header(Machine& machine, uint32_t loop, const Join& join);
  Successors run_to_stop(Machine& machine, const Join& join);
  Successors give_value(Machine& machine, const semantics::Stop& stop, const Join& join);
  Successors call_external(Machine& machine);
  Successors assume(Machine& machine, Term condition);
  void access(Machine& machine);
  [[noreturn]] void give_up(Machine& machine, Label reason);
  void call_api(Machine& machine, const ir::Function& callee);
  Successors access_volatile(Machine& machine);
  void follow_stall(Machine& machine, SourceRange site);

  Successors branch(Machine& machine, const semantics::Stop& stop, const Join& outer);
  Successors enumerate(Machine& machine, Term term, const Join& outer);
  std::vector<Machine> rejoin(const Machine& origin, Alternatives alternatives, Join join, const Join& outer);
  Join join_after(const Machine& machine, size_t depth, ir::BlockId block);
  bool is_feasible(const Machine& machine, Term condition, smt::Effort effort);
  std::vector<Machine> fork(Machine machine);

  Machine start(const HostInputs& inputs);
  Successors return_from_process(Machine& machine);
  void start_next_callback(Machine& machine);
  void start_process(Machine& machine, const Callback& callback);
  void end_path(Machine& machine);
  void set_diligence();
  Label where_time_ran_out(const Machine& machine);

  Session& session_;
  Diligence diligence_;
  LoopPacer pacer_;
  Recurrences recurrences_;
  std::vector<Path> paths_;  // that wait
  std::unordered_map<const ir::Function*, models::libc::Model> models_;
  size_t terms_made_ = 0;
  bool has_given_up_ = false;
  uint64_t forks_ = 0;
  uint64_t strays_ = 0;  // machines that did not come to the join that they were bound for
  std::optional<Label> out_of_time_;
  std::optional<Place> closed_loop_;  // at which a path was covered by an earlier visit
  bool has_ended_ = false;            // some path has
};

}  // namespace clverify::checker::host
