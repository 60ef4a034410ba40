// What each name means at the current point of a translation unit.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "frontend/lower/program.h"

namespace clverify::frontend {

// A function as one unit has declared it.
struct Overload {
  LinkedFunction* function = nullptr;
  const ir::Type* type = nullptr;
};

struct Symbol {
  enum class Kind : uint8_t { Type, Enumerator, Local, Global, Function };

  Kind kind = Kind::Type;
  QualifiedType type;
  std::optional<uint64_t> constant = {};  // of an enumerator, or of a const scalar with a constant initialiser
  ir::ValueId address = ir::kNone;        // Local
  const Body* owner = nullptr;            // Local
  uint32_t global = ir::kNone;
  std::vector<Overload> overloads = {};
  bool is_overloadable = false;
  bool is_builtin = false;  // from one of our headers, so the user may reuse its name
};

// One of C's name spaces. A lookup is one index, and leaving a scope undoes its bindings.
template <class Meaning>
class Scopes {
 public:
  static constexpr size_t kFileDepth = 1;  // predefined names are at depth 0

  Meaning* find(const Name& name) const { return name.id < bindings_.size() ? bindings_[name.id].meaning : nullptr; }
  Meaning* find_in_innermost(const Name& name) const {
    return find(name) != nullptr && bindings_[name.id].depth == depth() ? find(name) : nullptr;
  }

  Meaning& bind(const Name& name, Meaning meaning) {
    if (name.id >= bindings_.size()) bindings_.resize(size_t{name.id} * 2 + 1);
    if (depth() > kFileDepth) hidden_.emplace_back(name.id, bindings_[name.id]);
    bindings_[name.id] = {&meanings_.emplace_back(std::move(meaning)), depth()};
    return meanings_.back();
  }

  size_t depth() const { return starts_.size(); }
  void enter() { starts_.push_back(hidden_.size()); }
  void leave() {
    for (; hidden_.size() > starts_.back(); hidden_.pop_back()) bindings_[hidden_.back().first] = hidden_.back().second;
    starts_.pop_back();
  }

 private:
  struct Binding {
    Meaning* meaning = nullptr;
    size_t depth = 0;
  };

  std::deque<Meaning> meanings_;
  std::vector<Binding> bindings_;  // by name id
  std::vector<std::pair<uint32_t, Binding>> hidden_;
  std::vector<size_t> starts_;
};

// What a struct, union or enum tag names.
struct Tag {
  const ir::Type* type = nullptr;
  ir::Type* record = nullptr;  // the same, while it can still be completed
};

}  // namespace clverify::frontend
