// Runs one process until it needs something from outside: a scheduler, a solver or a model.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "semantics/launch.h"

namespace clverify::semantics {

struct Code;  // a function, laid out for speed

struct Frame {
  const ir::Function* function = nullptr;
  const Code* code = nullptr;
  uint32_t position = 0;         // in `code`; equal positions mean the same next instruction
  std::vector<Value> registers;  // by ValueId
  std::vector<ObjectId> allocations;
  std::vector<Value> variadic;  // a cursor is the frame's index times 2^32, plus an index here
  bool answers_call = false;    // the frame below stands at the Call that made this one
};

struct Process {
  std::vector<Frame> stack;                           // empty once it has finished
  std::shared_ptr<const std::vector<Value>> globals;  // the address of each global; __local ones differ by group
  WorkItemId work_item;
  uint32_t number = 0;  // for whoever spawned it to choose
  Value result;
  std::optional<uint64_t> decision;  // see Interpreter::decide

  bool is_finished() const { return stack.empty(); }
};

// An access that is about to happen. It is dropped if it is stray, and a stray read gives an approximation.
struct Access {
  const Process& process;
  const ir::Instruction& instruction;
  const Memory& memory;
  Value pointer;      // as the program has it
  Location location;  // with views followed
  uint64_t size = 0;
  bool reads = false;
  bool writes = false;
  bool is_stray = false;
  const Value* stored = nullptr;  // by a Store
};

// What a tainted value was about to do.
enum class Use : uint8_t { Branch, Address, Arithmetic, StoreToGlobal, Argument };

// Checks watch execution. The interpreter does not know what they look for.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void on_access(const Access& /*access*/) {}  // not for a private or constant access that is in bounds
  virtual void on_escaped_variable_ends(ObjectId /*object*/, const ir::Instruction& /*leave*/) {}
  virtual void on_failed_check(const Process& /*process*/, const ir::Instruction& /*check*/) {}
  virtual void on_tainted_use(const Process& /*process*/, const ir::Instruction& /*user*/, Use /*use*/,
                              TaintId /*taint*/) {}
};

// Unless it has finished, the process stands before `instruction`.
struct Stop {
  enum class Reason : uint8_t {
    Finished,
    OutOfFuel,
    Breakpoint,    // at the start of a block, with its phis set; the next `run` goes on from there
    Shared,        // an Atomic, Fence, Pipe or volatile shared access, which `step` performs
    Synchronises,  // a Barrier, Collective, AsyncCopy, WaitEvent, Spawn or Other: do it, then `complete`
    External,      // a Call of an undefined function: model it, then `complete`
    Assumes,       // an Assume whose condition is false or symbolic: `complete` it or drop the path
    NeedsValue,    // `term` decides a branch, check, address or length: `decide` it, or `complete` the instruction
  };

  Reason reason = Reason::Finished;
  const ir::Instruction* instruction = nullptr;
  smt::Term term = smt::Term::None;
  ir::ValueId operand = ir::kNone;  // that holds `term`, if one does
};

class Interpreter {
 public:
  Interpreter(Context& context, const ir::Module& module);
  ~Interpreter();
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;

  std::optional<Grid> grid;  // for kernels
  std::vector<Observer*> observers;
  bool stops_at_every_block = false;
  bool stops_at_volatile_accesses = false;  // of a host, with a Shared stop
  bool takes_legal_values = true;  // for an Op::Unspecified, as a witness may; otherwise it is an approximation

  void set_breakpoint(const ir::Function& function, ir::BlockId block, bool is_set);

  // Starts a call on top of the process's stack. Its result goes to Process::result.
  void call(Process& process, const ir::Function& function, std::span<const Value> arguments);

  // Each instruction costs one unit of `fuel`, which is tested between blocks. Throws OutOfTime, or Unsupported.
  Stop run(Memory& memory, Process& process, int64_t& fuel);

  // Performs the instruction of a Shared stop. It may first need a value, and then does nothing.
  std::optional<Stop> step(Memory& memory, Process& process);

  // Takes the next instruction as done, with this result.
  void complete(Process& process, Value result = {}) const;

  // Answers a NeedsValue stop: its term has this value on this path.
  static void decide(Process& process, const Stop& stop, uint64_t bits);

  // Leaves the top frame's block along an edge, setting the phis of `to`.
  void jump(Process& process, ir::BlockId from, ir::BlockId to) const;

  // Accesses made for the process's next instruction, by a model say. Observers see them. Pointers must be concrete.
  Value load(Memory& memory, const Process& process, Value pointer, ir::Scalar type);
  void store(Memory& memory, const Process& process, Value pointer, ir::Scalar type, Value value);
  void copy(Memory& memory, const Process& process, Value destination, Value source, uint64_t bytes);
  bool announce(const Memory& memory, const Process& process, Value pointer, uint64_t bytes,
                bool writes);  // false if stray
  void announce_use(const Process& process, Value value, Use use);

  const ir::Function* function_at(Value pointer) const;
  Context& context() const;
  const ir::Module& module() const;

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

ir::ValueId next_value(const Frame& frame);  // the instruction that the frame stands before, or is calling from
const ir::Instruction& next_instruction(const Frame& frame);
const ir::Instruction& next_instruction(const Process& process);
Value operand(const Process& process, size_t index);  // of the next instruction

// The variadic arguments from a `va_list` cursor on; none if the cursor is not valid.
std::span<const Value> variadic_arguments(const Process& process, Value cursor);

// Makes an initialised object for each global. Returns their addresses, and after those the functions'.
std::vector<Value> allocate_globals(Context& context, Memory& memory, const ir::Module& module);

}  // namespace clverify::semantics
