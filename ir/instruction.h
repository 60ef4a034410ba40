// The instructions of the IR. Each yields at most one scalar, which is named by the instruction's index.
#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <string>
#include <string_view>

#include "ir/type.h"
#include "support/source.h"

namespace clverify::ir {

using ValueId = uint32_t;
using BlockId = uint32_t;
inline constexpr uint32_t kNone = UINT32_MAX;

// Operands are listed in order; `#x` is the immediate.
enum class Op : uint8_t {
  // Pure operations on bits, defined by ir/evaluate.h. Terms are made of the same ones.
  Add,
  Sub,
  Mul,  // wrap
  UDiv,
  SDiv,
  URem,
  SRem,  // total, as in SMT-LIB; a Check before them reports a zero divisor
  And,
  Or,
  Xor,  // on Bool too; "not" is Xor with 1
  Shl,
  LShr,
  AShr,  // the count has the value's type, and is masked
  UMulHigh,
  SMulHigh,
  CountLeadingZeros,
  CountTrailingZeros,
  PopCount,
  Eq,
  ULt,
  ULe,
  SLt,
  SLe,     // yield Bool; also on pointers
  Select,  // condition, then, else; also on pointers
  ZExt,
  SExt,
  Trunc,
  Bitcast,  // between an integer and a float of one width
  FAdd,
  FSub,
  FMul,
  FDiv,
  FEq,
  FLt,
  FLe,  // false for NaN
  FConvert,
  SIntToFloat,
  UIntToFloat,  // #Rounding
  FloatToSInt,
  FloatToUInt,  // #Rounding; they saturate, and NaN gives 0
  Math,         // up to three operands, #MathFunction

  // Values.
  Constant,         // #bits; of type Pointer it is the null pointer plus #bits
  Parameter,        // #position among the function's scalar parameters
  Undefined,        // a variable that was never written
  Unspecified,      // is specified, the value if so, a legal value if not, what else the result may depend on...
                    // A proof must allow any value where none is specified; a witness runs on the legal one.
  Phi,              // one operand for each predecessor of the block, in order
  GlobalAddress,    // #index in Module::globals
  FunctionAddress,  // #index in Module::functions
  WorkItem,         // dimension (I32), #WorkItemQuery; yields I64
  ImageInfo,        // image, #ImageQuery; yields I64

  // Memory.
  Allocate,      // size in bytes (I64); private memory, freed on return. For a variable, in the entry block.
                 // With #1 it does not exist until its EnterScope.
  EnterScope,    // an Allocate: a host's variable starts to exist, unset, unless it does already
  LeaveScope,    // an Allocate: the block of the variable ends
  PointerAdd,    // pointer, bytes (I64)
  PointerToInt,  // yields I64
  IntToPointer,  // I64
  SpaceOf,       // pointer; yields its object's Space as I32
  Load,          // pointer
  Store,         // pointer, value
  Copy,          // destination, source, bytes (I64): keeps unset bytes unset
  Fill,          // destination, byte (I8), bytes (I64)
  Atomic,        // pointer, [value], [expected], #AtomicOp, `sync`; yields the old value. `type` is set for stores too.
  Pipe,          // pipe, ..., #PipeOp

  // Synchronisation.
  Fence,       // `sync`
  Barrier,     // `sync`, whose `participants` say who meets
  Collective,  // value, [linear id of the source (I64)], #CollectiveOp, `sync.participants`
  AsyncCopy,   // destination, source, count, destination stride, source stride (in elements), event; #element bytes.
               // Yields the event, or a new one if that is 0. All but the pointers are I64.
  WaitEvent,   // event

  // Specifications.
  Check,   // condition, [value at fault], #Kind: a finding if the condition is false. Execution goes on.
  Assume,  // condition, #Assumption
  Other,   // value: the same value in the other work-item of a pair

  // Calls. Vectors are passed as lanes. Aggregates are passed as a pointer to the caller's copy. An aggregate or
  // vector result is stored through a first pointer parameter. A function without blocks is modelled by its name.
  Call,     // callee, arguments...
  Spawn,    // callee, arguments...; yields a $proc (I64)
  VaStart,  // yields a cursor (I64) at the first variadic argument; adding 1 moves to the next
  VaArg,    // cursor

  // Terminators. Their targets are Block::successors.
  Jump,
  Branch,  // condition: the first successor if it holds
  Return,  // [value]
};

constexpr bool is_pure(Op op) { return op <= Op::Math; }
constexpr bool is_comparison(Op op) { return (op >= Op::Eq && op <= Op::SLe) || (op >= Op::FEq && op <= Op::FLe); }
constexpr bool is_meeting(Op op) { return op >= Op::Barrier && op <= Op::WaitEvent; }  // a whole team must come
constexpr bool is_terminator(Op op) { return op >= Op::Jump; }

std::string_view name_of(Op op);  // as the IR prints it: "pointer_add"

enum class Rounding : uint8_t { NearestEven, TowardZero, Up, Down };

enum class WorkItemQuery : uint8_t {
  GlobalId,
  LocalId,
  GroupId,
  GlobalSize,
  LocalSize,
  EnqueuedLocalSize,
  NumGroups,
  GlobalOffset,
  WorkDim,
  MaxSubGroupSize,  // these two ignore the dimension; all else about sub-groups is computed from them
};

// An image's memory holds 16 bytes a texel: four floats or four 32-bit integers, whatever its format.
// Texel (x, y, z) is number x + y * RowPitch + z * SlicePitch. Depth counts the layers of a 2-D array, and Height of
// a 1-D array.
enum class ImageQuery : uint8_t { Width, Height, Depth, RowPitch, SlicePitch, ChannelOrder, ChannelType, SizeIsKnown };
inline constexpr uint64_t kTexelBytes = 16;

enum class AtomicOp : uint8_t {
  Load,
  Store,
  Exchange,
  CompareExchange,
  Add,
  Sub,
  And,
  Or,
  Xor,
  SMin,
  SMax,
  UMin,
  UMax
};

// Reserve yields the index of the first packet, or -1. A pipe's own state never races.
enum class PipeOp : uint8_t {
  ReserveRead,   // pipe, packets (I64); yields I64
  ReserveWrite,  // pipe, packets (I64); yields I64
  Read,          // pipe, packet index (I64), destination
  Write,         // pipe, packet index (I64), source
  Packets,       // pipe; yields I64
  Capacity,      // pipe; yields I64
};

// Scans and reductions combine with Instruction::combine, as signed numbers if `flags.is_signed`.
enum class CollectiveOp : uint8_t { Broadcast, Shuffle, Reduce, ScanInclusive, ScanExclusive };
enum class Combine : uint8_t { Add, Mul, Min, Max, And, Or, Xor };

enum class Assumption : uint8_t { Requires, Assume };

enum class Order : uint8_t { Relaxed, Acquire, Release, AcquireRelease, SequentiallyConsistent };
enum class Scope : uint8_t { WorkItem, SubGroup, WorkGroup, Device };

struct Sync {
  Order order = Order::Relaxed;
  Order failure_order = Order::Relaxed;  // of a compare-exchange that fails
  Scope scope = Scope::Device;           // the memory scope
  Scope participants = Scope::WorkGroup;
  bool fences_local = false;
  bool fences_global = false;
  bool fences_images = false;
  bool is_legacy = false;  // OpenCL 1.x: `mem_fence`, `atomic_inc`, ...
  // A Collective that some may legally skip (shuffles, ballots). It is exact if all come, and unsupported otherwise.
  bool may_diverge = false;
};

struct Flags {
  bool is_signed : 1 = false;         // the source computes this in a signed type
  bool is_volatile : 1 = false;       // Load, Store, Copy
  bool is_copy : 1 = false;           // a Load or Store that is part of copying an aggregate, or padding
  bool is_reinterpreted : 1 = false;  // an access through a pointer that was cast, or through a union
  bool is_ghost : 1 = false;          // inside `__requires` or `__assume`: a Load is no access, and a Check is void
  bool is_implicit : 1 = false;       // a WorkItem query that a sub-group or collective built-in makes for itself
  bool keeps_neighbours : 1 = false;  // the Load that a bit-field's store makes, to which an unset byte is zero
};

struct Variable {
  std::string name;
  const Type* type = nullptr;
  SourceRange declared;
};

struct Instruction {
  Op op = Op::Constant;
  Scalar type = Scalar::Void;
  Space space = Space::Generic;  // of an accessed or yielded pointer, as far as its source type says
  Combine combine = Combine::Add;
  Flags flags;
  Sync sync;
  BlockId block = kNone;       // kNone once it is removed
  uint32_t call_site = kNone;  // index in Function::call_sites, if it was inlined
  uint64_t immediate = 0;
  boost::container::small_vector<ValueId, 3> operands;
  SourceRange range;                   // of the expression: `tile[63 - lid]` for an access
  const Variable* variable = nullptr;  // the variable that holds this value, or that Allocate makes room for
  const Type* allocated = nullptr;     // what an Allocate of constant size makes room for
  const char* complaint = nullptr;     // of a Check whose kind does not say what is wrong: "is never waited for"

  template <class Enum>
  Enum as() const {
    return static_cast<Enum>(immediate);
  }
};

inline bool belongs_in_entry(const Instruction& instruction) {
  return instruction.op == Op::Constant || instruction.allocated != nullptr;
}

// Inside an assumption, all is a ghost but what may change memory that others see.
inline bool can_be_ghost(const Instruction& instruction) {
  const Op op = instruction.op;
  const bool writes = op == Op::Store || op == Op::Copy || op == Op::Fill ||
                      (op == Op::Atomic && instruction.as<AtomicOp>() != AtomicOp::Load);
  return !writes || instruction.space == Space::Private;
}

}  // namespace clverify::ir
