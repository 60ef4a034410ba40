// A whole program in SSA form: a host with all its translation units, an OpenCL program, or a .cvl program.
#pragma once

#include <array>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/instruction.h"
#include "support/diagnostic.h"

namespace clverify::ir {

struct Block {
  std::vector<ValueId> instructions;  // phis first, one terminator last
  std::vector<BlockId> predecessors;
  std::vector<BlockId> successors;
};

// A source-level parameter: one Parameter instruction for each lane, or one pointer for an aggregate.
struct Parameter {
  const Variable* variable = nullptr;
  std::vector<ValueId> values;
  std::string type_name = {};  // of a kernel's parameter, if it is declared with the name of a type: "real*"
};

struct CallSite {
  SourceRange range;
  std::string callee;
  uint32_t parent = kNone;
};

// A loop as the source has it: the blocks from `header` to before `end` that start before `end_of_text`.
struct SourceLoop {
  BlockId header = 0;
  BlockId next = 0;  // where `continue` leads
  BlockId end = 0;
  ValueId end_of_text = 0;
};

struct Function {
  std::string name;
  SourceRange range;  // of its name
  const Type* type = nullptr;
  bool is_kernel = false;
  std::optional<std::array<uint64_t, 3>> required_local_size;
  std::optional<unsigned> required_sub_group_size;
  std::vector<Parameter> parameters;
  std::vector<Instruction> instructions;
  std::vector<Block> blocks;  // the entry first; none if the function is only declared
  std::vector<CallSite> call_sites;
  std::vector<SourceLoop> source_loops;  // of a kernel's function, until `keep_meetings_in_loops` has used them

  bool is_defined() const { return !blocks.empty(); }
  const Instruction& operator[](ValueId id) const { return instructions[id]; }
};

// One scalar of a static initialiser. A pointer is the address of `global` or `function`, plus `bits`.
struct InitialValue {
  uint64_t offset = 0;
  Scalar type = Scalar::I8;
  uint64_t bits = 0;
  uint32_t global = kNone;
  uint32_t function = kNone;
};

// Where the bytes of a string literal, from `offset` on, stand in the source.
struct LiteralPiece {
  uint64_t offset = 0;
  SourceRange range;
};

// A variable with static storage, a string literal, or a kernel's `__local` variable (one for each group, unset).
struct Global {
  Variable variable;
  Space space = Space::Generic;
  bool is_defined = true;
  bool is_constant = false;
  bool is_input = false;  // `$input`
  std::string bytes;      // its first bytes, for strings; the rest is zero
  std::vector<InitialValue> values;
  std::vector<LiteralPiece> pieces;
};

enum class Language : uint8_t { OpenClC, C, CStyleCpp, Cvl };

// All that a module was compiled from, so that it can be compiled again elsewhere.
struct Origin {
  std::vector<std::shared_ptr<const SourceFile>> units;
  std::vector<std::shared_ptr<const SourceFile>> includes;  // those that were read, by the path that found them
  std::vector<std::string> options;                         // as for clBuildProgram: "-DN=4", "-Iinc", "-cl-std=CL2.0"
};

struct Module {
  Language language = Language::OpenClC;
  unsigned cl_version = 120;
  Origin origin;
  Types types;
  std::deque<Variable> variables;
  std::deque<Global> globals;
  std::deque<Function> functions;
  std::vector<Label> warnings;

  const Function* find_function(std::string_view name) const;
};

}  // namespace clverify::ir
