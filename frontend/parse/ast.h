// The syntax tree that lowering reads. Nodes live in an arena, point at tokens, and are never destroyed.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <span>
#include <type_traits>

#include "frontend/preprocess/token.h"

namespace clverify::frontend::ast {

class Arena {
 public:
  template <class Node>
  std::span<Node> make_array(size_t count) {
    static_assert(std::is_trivially_destructible_v<Node>);
    if (count == 0) return {};
    auto* nodes = static_cast<Node*>(memory_.allocate(count * sizeof(Node), alignof(Node)));
    std::uninitialized_value_construct_n(nodes, count);
    return {nodes, count};
  }

  template <class Node>
  Node* make(const Node& node) {
    return &(make_array<Node>(1)[0] = node);
  }

 private:
  std::pmr::monotonic_buffer_resource memory_;
};

struct Expr;
struct Statement;
struct TypeName;
struct Declaration;
struct Parameter;

using Exprs = std::span<const Expr* const>;

enum class ExprKind : uint8_t {
  Name,             // token
  Number,           // token
  Character,        // token
  String,           // `count` tokens from token
  Asm,              //
  BlockLiteral,     //
  Paren,            // (a)
  Block,            // ({ block })
  Generic,          // _Generic(a, list), a list of Associations
  Association,      // type: a, where a null type is `default`
  Type,             // type, as an argument or after `sizeof`
  Cast,             // (type)a
  CompoundLiteral,  // (type)a, where a is Braces
  Prefix,           // op a
  Postfix,          // a op
  Binary,           // a op b
  Assign,           // a op b
  Conditional,      // a ? b : c, where b may be null
  Comma,            // list
  Index,            // a[b]; as a designator, [b ... c]
  Call,             // a(list); with a Type for `a`, C++'s conversion or constructor
  Member,           // a op token; as a designator, .token
  Braces,           // { list }
  Designated,       // list = a, in Braces
  New,              // new type b, where b is the arguments as Braces, or null
};

struct Expr {
  ExprKind kind = ExprKind::Name;
  Word op = Word::None;
  uint32_t count = 0;
  SourceRange range;
  const Token* token = nullptr;
  const Expr* a = nullptr;
  const Expr* b = nullptr;
  const Expr* c = nullptr;
  Exprs list;
  const TypeName* type = nullptr;
  const Statement* block = nullptr;
};

// The keywords of a declaration, or the qualifiers of a pointer.
class WordSet {
 public:
  bool has(Word word) const { return (bits_ & bit_of(word)) != 0; }
  void add(Word word) { bits_ |= bit_of(word); }

 private:
  static constexpr uint64_t bit_of(Word word) {
    return uint64_t{1} << (static_cast<unsigned>(word) - static_cast<unsigned>(Word::Typedef));
  }

  uint64_t bits_ = 0;
};

struct Attribute {
  std::string_view name;  // without its underscores
  SourceRange range;
  Exprs arguments;
};

struct Record {
  const Token* keyword = nullptr;
  const Token* tag = nullptr;
  bool has_body = false;
  std::span<const Attribute> attributes;
  std::span<const Declaration* const> members;
};

struct Enumerator {
  const Token* name = nullptr;
  const Expr* value = nullptr;
};

struct Enumeration {
  const Token* tag = nullptr;
  std::span<const Attribute> attributes;
  std::span<const Enumerator> enumerators;
};

struct Specifiers {
  SourceRange range;
  WordSet words;
  const Token* type_name = nullptr;
  const Record* record = nullptr;
  const Enumeration* enumeration = nullptr;
  const Expr* type_of = nullptr;
  std::span<const Attribute> attributes;
};

// One step from a type to a pointer to it, an array of it or a function that returns it.
struct Derivation {
  enum class Kind : uint8_t { Pointer, Reference, Array, Function, Call };

  Kind kind = Kind::Pointer;
  bool is_variadic = false;
  SourceRange range;
  WordSet qualifiers;                     // Pointer
  const Expr* size = nullptr;             // Array
  std::span<const Parameter> parameters;  // Function
  Exprs arguments;                        // Call: nothing, K&R names, or a C++ constructor's arguments
};

struct Declarator {
  const Token* name = nullptr;
  std::span<const Derivation> derivations;  // in the order in which they apply to the specifiers' type
  std::span<const Attribute> attributes;
};

struct TypeName {
  Specifiers specifiers;
  Declarator declarator;
};

struct Parameter {
  TypeName declared;
  const Expr* default_value = nullptr;
};

struct InitDeclarator {
  Declarator declarator;
  const Expr* initializer = nullptr;
  const Expr* bit_width = nullptr;
};

struct Declaration {
  const Token* first = nullptr;
  Specifiers specifiers;
  std::span<const InitDeclarator> declarators;
  const Statement* body = nullptr;
  std::span<const Declaration* const> old_parameters;
  Exprs static_assertion;
};

enum class StatementKind : uint8_t {
  Empty,
  Block,        // statements
  Declaration,  // declaration
  Expression,   // value
  Label,        // value: body
  If,           // value, body, otherwise
  While,        // value, body
  Do,           // body, value
  For,          // declaration or first, value, step, body
  Switch,       // value, body
  Return,       // value
  Goto,         // value
  Break,
  Continue,
  When,    // value, body
  Atomic,  // body
  Parfor,  // counter : first .. value, body
};

struct CaseLabel {
  SourceRange range;
  const Expr* first = nullptr;  // null for `default`
  const Expr* last = nullptr;
};

struct Statement {
  StatementKind kind = StatementKind::Empty;
  SourceRange range;
  SourceRange end;  // its last token
  std::span<const CaseLabel> cases;
  std::span<const Statement* const> statements;
  const Declaration* declaration = nullptr;
  const TypeName* counter = nullptr;
  const Expr* first = nullptr;
  const Expr* value = nullptr;
  const Expr* step = nullptr;
  const Statement* body = nullptr;
  const Statement* otherwise = nullptr;
};

}  // namespace clverify::frontend::ast
