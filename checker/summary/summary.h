// What a piece of code may do, for all its paths and iterations at once: guarded events, in program order.
//
// An event in a summarised loop stands for one event in each iteration, and its terms mention the loop's counter.
// What is not computed is an unknown function of the counters and ids that it depends on, so substituting those gives
// the summary of another iteration or work-item.
#pragma once

#include <array>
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

// Barriers order local and global memory apart.
enum Fenced : uint8_t { kLocalMemory, kGlobalMemory, kImageMemory };
using Epochs = std::array<EpochId, 3>;

// Where and when something happens.
struct Event {
  const ir::Instruction* instruction = nullptr;
  GuardId guard = kAlways;  // holds whenever it happens; exact, but for loops that are not Loop::is_exact
  LoopId loop = ir::kNone;  // the innermost one that was summarised
  uint32_t position = 0;    // in program order, over all events and facts
  Epochs epochs{};
};

// A Load, Store or Atomic, or one side of a Copy, Fill, AsyncCopy, Pipe or external Call.
struct Access : Event {
  semantics::ObjectId object = semantics::kNoObject;  // as the program has it, so perhaps a view
  smt::Term offset = smt::Term::None;
  smt::Term size = smt::Term::None;    // in bytes; an I64 like the offset
  ir::Scalar type = ir::Scalar::Void;  // Void for a block of bytes
  bool reads = false;
  bool writes = false;
  Symbolic loaded;
  Symbolic stored;  // the operand of an Atomic, and the byte of a Fill
};

// A Barrier, Fence, Collective, AsyncCopy, WaitEvent, Check or external Call.
struct Action : Event {
  std::vector<Symbolic> operands;
  Symbolic result;
};

// Holds wherever `guard` does, from `position` on. It matters only to questions that mention `about`, if that is set.
struct Fact {
  GuardId guard = kAlways;
  smt::Term condition = smt::Term::None;
  smt::Term about = smt::Term::None;
  LoopId loop = ir::kNone;
  uint32_t position = 0;
  const ir::Instruction* assumption = nullptr;  // if the user stated it
};

struct Loop {
  const ir::Instruction* place = nullptr;  // the header's terminator
  LoopId parent = ir::kNone;
  smt::Term counter = smt::Term::None;    // an I64 from 0: how often the header was passed before
  smt::Term last = smt::Term::None;       // the counter when the loop is left; a constant for most counted loops
  smt::Term continues = smt::Term::None;  // given `header`: there is another iteration
  GuardId entry = kAlways;
  GuardId header = kAlways;  // `entry`, and what is known of a counter that is reached
  bool is_exact = false;     // `header` holds only for counters that are reached
};

// A stretch of a run without barriers. It leads back to the last barrier passed.
struct Epoch {
  enum class Begins : uint8_t { AtStart, AtBarrier, AtJoin, AtHeader, AfterLoop };

  Begins begins = Begins::AtStart;
  uint32_t index = 0;                 // of the barrier in Summary::actions, or of the loop
  std::vector<EpochId> sources;       // of a header: before the loop, and at the latch
  std::vector<smt::Term> conditions;  // of a join: one for each source
};

// An integer Add, Sub, Mul, Shl or Trunc that an address or a branch depends on, and that may wrap.
struct Wrap : Event {
  smt::Term stays_in_range = smt::Term::None;
};

struct Summary {
  Summary(smt::Terms& terms, semantics::Memory start) : guards(terms), memory(std::move(start)) {}

  Guards guards;
  semantics::Memory memory;  // as at the start, with an object for each Allocate that was met
  std::vector<Access> accesses;
  std::vector<Action> actions;
  std::vector<Fact> facts;
  std::vector<Loop> loops;  // outer before inner
  std::vector<Epoch> epochs{1};
  std::vector<Wrap> wraps;
  std::vector<smt::Symbol> unset;  // these stand for variables that were never written
  bool used_contents = false;      // of a buffer that is not a program-scope variable
  bool met_lazy_contents = false;
  bool trusts_race_freedom = false;  // a load of shared memory was taken to be undisturbed

  std::vector<LoopId> loops_around(LoopId innermost) const;  // outermost first

  // The event's guard, and each fact before it that bears on the guard or on `subjects`.
  std::vector<smt::Term> conditions(smt::Terms& terms, const Event& event,
                                    std::span<const smt::Term> subjects = {}) const;
};

}  // namespace clverify::checker::summary
