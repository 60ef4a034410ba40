// What one work-item with symbolic ids may do, for all its paths and iterations: guarded events, in program order.
//
// An event in a summarised loop stands for one event in each iteration, and its terms mention the loop's counter.
// What is not computed is an unknown function of the counters and ids that it depends on, so substituting those gives
// the summary of another iteration or work-item.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "checker/summary/guards.h"
#include "semantics/memory.h"

namespace clverify::checker::summary {

using LoopId = uint32_t;   // index in Summary::loops, or ir::kNone
using EpochId = uint32_t;  // index in Summary::epochs

// A number, or a pointer: then `bits` is its offset, and `object` a choice among 32-bit ObjectId constants.
struct Symbolic {
  smt::Term bits = smt::Term::None;  // None if nothing needed it
  smt::Term object = smt::Term::None;

  bool operator==(const Symbolic&) const = default;
};

// Barriers order these kinds of memory apart.
enum Region : uint8_t { kLocalMemory, kGlobalMemory, kImageMemory, kUnshared };
using Epochs = std::array<EpochId, kUnshared>;

bool fences(const ir::Sync& sync, Region region);

// Where and when something happens.
struct Event {
  const ir::Instruction* instruction = nullptr;
  GuardId guard = kAlways;  // given that the headers of its loops are reached, it happens exactly if this holds
  LoopId loop = ir::kNone;  // the innermost one that was summarised
  uint32_t position = 0;    // in program order; the events of one instruction share it
  Epochs epochs{};
};

// A byte offset, split so that neighbours share their base.
struct Address {
  smt::Term base = smt::Term::None;
  int64_t displacement = 0;
  smt::Term offset = smt::Term::None;  // their sum
  uint64_t alignment = 1;              // a power of two that divides the base
};

// A Load, Store or Atomic, or one side of a Copy, Fill, AsyncCopy or Pipe.
struct Access : Event {
  semantics::ObjectId object = semantics::kNoObject;  // as the program has it, so perhaps a view
  semantics::ObjectId root = semantics::kNoObject;    // with views followed
  Region region = kUnshared;
  Address address;                     // in `root`
  smt::Term size = smt::Term::None;    // in bytes; an I64 like the offset
  ir::Scalar type = ir::Scalar::Void;  // Void for a block of bytes
  bool reads = false;
  bool writes = false;
  bool is_trusted = false;  // what it reads was worked out as if it were in bounds and free of races
  smt::Term loaded = smt::Term::None;
  smt::Term stored = smt::Term::None;    // also the operand of an Atomic, and the byte of a Fill
  smt::Term expected = smt::Term::None;  // by a compare-exchange
  smt::Term reset_to = smt::Term::None;  // of an atomic addition: the last value that no such addition made

  bool is_atomic() const { return instruction->op == ir::Op::Atomic; }
  bool is_async() const { return instruction->op == ir::Op::AsyncCopy; }
  bool is_addition() const;  // an atomic Add or Sub
};

// A Barrier, Fence, Collective, AsyncCopy, WaitEvent, Check, or a Call of an undefined function.
struct Action : Event {
  std::vector<Symbolic> operands;
  smt::Term result = smt::Term::None;
};

// Holds wherever `guard` does, from `position` on. It matters only to questions that mention `about`, if that is set.
struct Fact {
  smt::Term condition = smt::Term::None;
  smt::Term about = smt::Term::None;
  GuardId guard = kAlways;
  LoopId loop = ir::kNone;
  uint32_t position = 0;
  const ir::Instruction* assumption = nullptr;  // if the user stated it
};

struct Loop {
  const ir::Instruction* place = nullptr;  // the header's terminator
  LoopId parent = ir::kNone;
  smt::Term counter = smt::Term::None;    // an I64 from 0: how often the header was passed before
  smt::Term last = smt::Term::None;       // the counter when the loop is left
  smt::Term reached = smt::Term::None;    // given `header`: holds for each counter that is reached
  smt::Term continues = smt::Term::None;  // given `header`: there is another iteration
  GuardId entry = kAlways;
  GuardId header = kAlways;  // `entry`, and that the loop's tests have not wrapped
  GuardId latch = kAlways;
  uint32_t end = 0;       // the last position in it
  bool is_exact = false;  // `reached` holds for no other counter, and follows from `latch`
};

// A stretch of a run without barriers. It leads back to the last barrier passed.
struct Epoch {
  enum class Begins : uint8_t { AtStart, AtBarrier, AtJoin, AtHeader, AfterLoop };

  Begins begins = Begins::AtStart;
  uint32_t index = 0;                 // of the barrier in Summary::actions, or of the loop
  std::vector<EpochId> sources;       // of a header: before the loop, and at the latch
  std::vector<smt::Term> conditions;  // of a join: one for each source
};

struct Summary {
  Summary(smt::Terms& terms, semantics::Memory start) : guards(terms), memory(std::move(start)) {}

  Guards guards;
  semantics::Memory memory;  // as at the launch, with an object for each Allocate
  std::vector<Access> accesses;
  std::vector<Access> ghost_loads;  // the trusted ones in `__assume` lines: they are no accesses, but may meet writes
  std::vector<Action> actions;
  std::vector<Action> branches;  // only in a summary of all values
  std::vector<Fact> facts;
  std::vector<Loop> loops;  // outer before inner
  std::vector<Epoch> epochs{1};
  std::vector<smt::Symbol> unset;                 // these stand for private variables that were never written
  std::map<smt::Symbol, smt::Term> first_values;  // of the unknown values that loops carry
  std::vector<smt::Term> image_properties;        // of images whose size is unknown
  bool used_contents = false;                     // of a buffer that the host filled
  bool met_lazy_contents = false;
  bool ignored_contents = false;  // it took such a buffer to hold anything

  std::vector<LoopId> loops_around(LoopId innermost) const;  // outermost first

  // All that is known when the event happens: its guard, that its loops are reached, and each earlier fact that bears
  // on those or on `subjects`.
  std::vector<smt::Term> conditions(smt::Terms& terms, const Event& event,
                                    std::span<const smt::Term> subjects = {}) const;
};

}  // namespace clverify::checker::summary
