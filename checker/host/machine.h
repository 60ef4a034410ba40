// The state of a host on one path, apart from the OpenCL runtime. It is a value: a copy goes its own way.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "models/libc/host.h"
#include "semantics/interpreter.h"

namespace clverify::checker::host {

using semantics::ByteRange;
using semantics::ObjectId;
using semantics::Value;
using smt::Term;

// Work is counted in steps of the interpreter, so that no verdict depends on the machine's load.
using Steps = uint64_t;
inline constexpr Steps kStepsPerLibraryCall = 20;
inline constexpr Steps kStepsPerTerm = 40;
inline constexpr Steps kStepsPerQuestion = 2000;  // a branch to merge, or an address to bound

// Some bytes that were written, or may have been. Views are followed.
struct Write {
  struct Repeat {
    uint64_t stride = 0;
    uint64_t count = 0;

    bool operator==(const Repeat&) const = default;
  };

  ObjectId object = semantics::kNoObject;
  ByteRange hull;                      // nothing outside it changed
  ir::Scalar type = ir::Scalar::Void;  // Void for a block of bytes
  smt::Range values;                   // of a scalar
  bool is_aligned = false;             // to the scalar's size

  // If it is sure, it wrote `size` bytes at `offset` plus every sum of strides.
  bool is_sure = false;
  Value offset;
  uint64_t size = 0;
  std::vector<Repeat> repeats;

  bool is_allocation = false;  // it made the object
  bool is_result = false;      // what it wrote comes of what kernels wrote

  // One scalar at a known address.
  bool is_cell() const { return type != ir::Scalar::Void && hull.size() == ir::size_of(type); }
};

struct Callback {
  Value function;
  std::vector<Value> arguments;
};

struct Visit;

struct Machine {
  semantics::Memory memory;
  semantics::Process process;
  models::libc::State library;

  std::vector<Term> facts;                       // what the path has assumed
  std::vector<std::pair<Term, uint64_t>> known;  // terms that those facts fix
  bool is_certain = true;                        // the real program comes here, whatever the open inputs are
  std::vector<std::pair<const ir::Instruction*, uint64_t>> draws;  // how many inputs each call has drawn

  std::vector<Write> writes;  // kept only while it may have to be merged or summarised
  bool has_lost_writes = false;
  bool has_arrived = false;  // it is at the start of a block, and that has not been acted on

  size_t facts_at_last_call = 0;
  std::shared_ptr<const Visit> last_visit;  // to the header of a loop that calls OpenCL
  std::shared_ptr<const Visit> last_held_poll;
  uint64_t stalls = 0;  // polls that a slow device has answered
  size_t facts_at_last_stall = 0;
  bool has_stalled = false;  // since it was last at a loop's header

  std::vector<Callback> callbacks;                // that wait to start
  std::optional<semantics::Process> interrupted;  // by the callback that is running
  std::optional<Value> exit_status;
  SourceRange exit_site;
  bool is_cut_short = false;

  const semantics::Frame& frame() const { return process.stack.back(); }
  const ir::Instruction& instruction() const { return semantics::next_instruction(process); }
};

// Where machines parted: the facts and writes before this are common to them.
struct Parting {
  size_t facts = 0;
  size_t writes = 0;

  static Parting at(const Machine& machine) { return {machine.facts.size(), machine.writes.size()}; }
};

}  // namespace clverify::checker::host
