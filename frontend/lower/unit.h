// The state of lowering one translation unit, which every part of lowering passes along.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "frontend/lower/scopes.h"
#include "ir/builder.h"
#include "support/error.h"

namespace clverify::frontend {

// A stretch of code, and what must happen when control leaves it. No jump may enter one, except to a variable's scope.
struct Cleanup {
  enum class Action : uint8_t { Nothing, EndAtomicBlock, Destroy, LeaveScope };

  Action action = Action::Nothing;
  SourceRange start;
  const ir::Type* object = nullptr;
  ir::ValueId address = ir::kNone;

  bool operator==(const Cleanup&) const = default;
};

// Where control may go, and what is left to clean up once it is there.
struct JumpTarget {
  ir::BlockId block = ir::kNone;
  std::vector<Cleanup> cleanups = {};
};

struct SwitchCase {
  uint64_t first = 0;
  uint64_t last = 0;
  ir::BlockId block = 0;
  SourceRange range;
};

struct Switch {
  std::vector<Cleanup> cleanups;
  std::vector<SwitchCase> cases = {};
  ir::BlockId otherwise = ir::kNone;
};

struct Goto {
  const Token* label = nullptr;
  JumpTarget from;  // an open block, which is finished once all labels are known
};

// A function while it is being lowered.
struct Body {
  Body(ir::Module& module, ir::Function& function) : builder(module, function) {}

  ir::Builder builder;
  bool is_scratch = false;  // its code is thrown away: only types and constants matter
  bool is_library = false;  // it comes from one of our headers
  QualifiedType result;
  ir::ValueId result_address = ir::kNone;  // for an aggregate or vector
  uint64_t scalar_parameters = 0;

  JumpTarget break_target;
  JumpTarget continue_target;
  Switch* innermost_switch = nullptr;
  std::map<const Name*, JumpTarget> labels;
  std::vector<Goto> gotos;
  std::vector<Cleanup> cleanups;
  size_t block_depth = 0;  // of the innermost scope whose variables end before the function does
  std::vector<std::pair<ir::BlockId, Cleanup>> temporaries;  // of the current statement, and where each was made

  // For the body of a `$parfor`: the variables around it that it uses, and the parameters that bring their addresses.
  bool is_outlined = false;
  std::vector<std::pair<const Symbol*, ir::ValueId>> captures;
};

// The types that are asked for all the time.
struct CommonTypes {
  explicit CommonTypes(ir::Types& types);

  const ir::Type* void_type;
  const ir::Type* boolean;
  const ir::Type* character;
  const ir::Type* integer;
  const ir::Type* size;
  const ir::Type* difference;
  const ir::Type* void_pointer;
};

// The size in bytes of a variable-length array, computed where its type was written.
struct RuntimeSize {
  ir::ValueId bytes = ir::kNone;
  const Body* owner = nullptr;
};

struct Unit {
  Unit(Program& shared, Names& spellings, Dialect language);

  ir::Module& module() { return program.module; }
  ir::Types& types() { return program.module.types; }
  ir::Builder& builder() { return body->builder; }
  ir::Builder& at(SourceRange range) {
    body->builder.range = range;
    return body->builder;
  }

  bool is_at_file_scope() const { return symbols.depth() == Scopes<Symbol>::kFileDepth; }
  ir::Qualifiers private_qualifiers() const { return {dialect.is_opencl() ? ir::Space::Private : ir::Space::Generic}; }
  void warn(SourceRange range, std::string text);

  Program& program;
  Names& names;
  Dialect dialect;
  CommonTypes common;
  Scopes<Symbol> symbols;
  Scopes<Tag> tags;
  Body* body = nullptr;
  std::unordered_map<const ir::Type*, RuntimeSize> runtime_sizes;
  std::unordered_map<const ir::Type*, size_t> type_depths;    // of structs and unions
  std::set<const Name*> defined_functions;                    // anywhere in the unit
  std::map<const Name*, LinkedFunction*> implicit_functions;  // called without a declaration
  std::vector<Overload> wanted;                               // deferred definitions that have been used
  size_t expression_depth = 0;
  bool has_plain_inline = false;  // one warning of it is enough
};

// Opens a block's scope, for as long as it lives.
class BlockScope {
 public:
  explicit BlockScope(Unit& unit) : unit_(unit) {
    unit.symbols.enter();
    unit.tags.enter();
  }
  ~BlockScope() {
    unit_.symbols.leave();
    unit_.tags.leave();
  }
  BlockScope(const BlockScope&) = delete;
  BlockScope& operator=(const BlockScope&) = delete;

 private:
  Unit& unit_;
};

// Gives a variable another value, for as long as it lives.
template <class Value>
class Temporarily {
 public:
  Temporarily(Value& variable, std::type_identity_t<Value> value)
      : variable_(variable), saved_(std::exchange(variable, std::move(value))) {}
  ~Temporarily() { variable_ = std::move(saved_); }
  Temporarily(const Temporarily&) = delete;
  Temporarily& operator=(const Temporarily&) = delete;

 private:
  Value& variable_;
  Value saved_;
};

// While it lives, code goes nowhere: for `sizeof`, constant expressions and static initialisers.
class Scratch {
 public:
  explicit Scratch(Unit& unit);

 private:
  ir::Function function_;
  Body body_;
  Temporarily<Body*> current_;
};

// Valid code that we cannot lower. The function around it becomes a call of an undefined function named `construct`,
// so that whatever does not reach it is still checked.
struct UnsupportedConstruct : Unsupported {
  UnsupportedConstruct(SourceRange where, const std::string& what)
      : Unsupported(where.place(), what + " is not supported"), range(where), construct(what) {}

  SourceRange range;
  std::string construct;
};

}  // namespace clverify::frontend
