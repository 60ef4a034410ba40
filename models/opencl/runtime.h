// The OpenCL platform as one host sees it: its objects, and the commands that it has enqueued.
//
// A command takes effect as soon as nothing holds it back, which is one legal schedule. All others give the same
// result unless two accesses are unordered, and that is reported as a `host-race`. So memory changes only inside
// `call`.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "models/host/call.h"
#include "models/opencl/driver.h"
#include "models/opencl/fault.h"
#include "models/opencl/polls.h"

namespace clverify::models::opencl {

class Device;

// Bytes that the host program itself reads or writes, directly or through libc.
struct HostAccess {
  semantics::Value pointer;  // concrete, as the program has it: views are not followed
  uint64_t size = 0;
  bool writes = false;
  SourceRange range;
  bool ends_variable = false;  // its block or its function ends, which counts as a write
  bool is_volatile = false;
  bool is_sure = true;  // otherwise the program may touch just some of the bytes, or none
};

// A copy goes its own way, with the copy of the host's memory that was made at the same time.
class Runtime {
 public:
  // A profile is the output of `clinfo --json`. Throws InputError.
  explicit Runtime(Driver& driver, const std::optional<std::filesystem::path>& device_profile = {});
  Runtime(Driver& driver, Device device);
  Runtime(const Runtime& other);
  Runtime(Runtime&& other) noexcept;
  Runtime& operator=(Runtime other) noexcept;
  ~Runtime();

  // Whether a function without a definition belongs to the OpenCL API: `cl`, then a capital.
  static bool provides(std::string_view name);

  // Performs the call and returns its result. Throws Unsupported for an interop or vendor call.
  // The results of a failed call carry a taint whose cause is `Failure`, and are otherwise ordinary values.
  semantics::Value call(Call& call);

  // A value with that taint has decided a branch.
  void on_failure_tested(semantics::TaintId taint);

  // A function that was given to Call::call_back starts, or has returned. They start in the order given.
  void on_callback_entered();
  void on_callback_returned(const semantics::Memory& memory);

  // Whether a `volatile` access is to a flag by which a callback signals. If so, it must be made by these functions.
  bool is_flag_access(const semantics::Memory& memory, semantics::Value pointer, bool writes) const;
  void store_flag(Call& call, semantics::Value pointer, ir::Scalar type, semantics::Value value);
  semantics::Value load_flag(Call& call, semantics::Value pointer, ir::Scalar type);

  // Of the latest call, or load of a flag.
  Stall stall() const;

  // Whether the term decides the answer of a poll. Paths part on it only once, however often a loop goes round.
  bool is_poll_choice(smt::Term term) const;

  // Accesses through other objects need not be announced. This is cheap, and changes only in the functions above.
  bool watches(semantics::ObjectId object) const;

  // What is wrong with an access, stray or not. If there is something, it replaces any `out-of-bounds` finding.
  // A summarised loop may ask about all that it might touch, and then has to be stepped through if the answer is yes.
  std::optional<Fault> fault_of(const semantics::Memory& memory, const HostAccess& access) const;

  // The same, for an access that is really made. Freeing an object writes all of it.
  std::optional<Fault> on_host_access(const semantics::Memory& memory, const HostAccess& access);

  // Reports what only the end of the program shows: unhandled errors, leaks, commands that can never run. Call it once
  // on each path, without releasing the variables of `main`. There is no status if the path was cut short, by `abort`,
  // `end_program` or an exception; an unknown status counts as 0.
  void finish(Call& call, std::optional<int> exit_status);

  // For closing a host's loop by induction. This descends from `earlier`, and that from `base`, or is it. True only if
  // calls on the objects of `base` give the same results and errors from here as from `earlier`. A scalar argument
  // that `earlier` has forgotten matches any value.
  bool is_like(const semantics::Memory& memory, const Runtime& earlier, const semantics::Memory& earlier_memory,
               const Runtime& base, bool ignores_scalars = false) const;

  // Each scalar argument that differs from that of `base`, or that `base` has forgotten, becomes an approximation.
  void forget_changed_arguments(const Runtime& base, semantics::Context& context);

 private:
  std::unique_ptr<State> state_;
};

}  // namespace clverify::models::opencl
