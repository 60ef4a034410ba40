// What the translation units of one module share: linked names, and the facts about types that the IR leaves out.
#pragma once

#include <algorithm>
#include <bitset>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "frontend/parse/ast.h"
#include "frontend/preprocess/preprocessor.h"
#include "ir/module.h"

namespace clverify::frontend {

struct QualifiedType {
  const ir::Type* type = nullptr;
  ir::Qualifiers qualifiers{ir::Space::Generic};  // Generic where the source names no space
  bool is_reference = false;                      // C++: `type` is what it refers to
  uint32_t alignment = 0;                         // that an attribute asks for
  bool is_realigned = false;                      // by a typedef, which may also ask for less than the type's own

  uint64_t required_alignment() const { return std::max<uint64_t>(alignment, is_realigned ? 1 : type->alignment); }
};

struct ParameterInfo {
  QualifiedType type;
  const Token* name = nullptr;
  const ast::Expr* default_value = nullptr;
};

struct Signature {
  QualifiedType result;
  std::vector<ParameterInfo> parameters;
  bool has_prototype = true;  // `int f()` has none, in C
};

// A function under its linked name. It enters the module when it is first used or defined.
struct LinkedFunction {
  std::string name;
  const ir::Type* type = nullptr;
  SourceRange range;
  uint32_t index = ir::kNone;
  bool is_defined = false;
  bool is_kernel = false;                      // any of its declarations says so
  bool may_repeat = false;                     // an inline or weak definition
  const ast::Declaration* deferred = nullptr;  // a definition in one of our headers, lowered only if it is used
  std::vector<ast::Attribute> attributes = {};
};

struct Body;

class Program {
 public:
  Program(ir::Module& built, const Session& shared);
  ~Program();

  // The function that `key` names in every unit.
  LinkedFunction& link_function(const std::string& key, LinkedFunction declared);
  LinkedFunction& add_function(LinkedFunction declared) { return functions_.emplace_back(std::move(declared)); }
  uint32_t index_of(LinkedFunction& function);
  uint32_t external_function(const std::string& name, const ir::Type* result);

  const ir::Type* function_type(Signature signature, bool is_variadic);
  const Signature& signature_of(const ir::Type& function) const { return signatures_.at(&function); }

  // Where C++ initialises the globals that need code. `main` calls it first.
  Body& startup();

  // Checks what needs all the units, and simplifies every function.
  void finish();

  ir::Module& module;
  const Session& session;
  std::map<std::string, uint32_t, std::less<>> external_globals;
  std::vector<bool> has_initializer;                                       // by global
  std::unordered_map<const ir::Field*, ir::Qualifiers> member_qualifiers;  // of the members that have any
  std::bitset<16> reinterpreted_scalars;  // what cast pointers point to, once they are stored or passed on

  // The type of a C library function that a host calls without declaring it, or null.
  std::function<const ir::Type*(std::string_view name)> library_type_of;

 private:
  std::deque<LinkedFunction> functions_;
  std::map<std::string, LinkedFunction*> external_functions_;
  std::unordered_map<const ir::Type*, Signature> signatures_;
  std::unique_ptr<Body> startup_;
};

}  // namespace clverify::frontend
