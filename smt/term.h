// Hash-consed bit-vector terms that simplify as they are built. A truth value is a term of width 1.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "ir/evaluate.h"

namespace clverify::smt {

// An index in one Terms table. Equal terms have equal indices, and operands have lower ones than their users.
enum class Term : uint32_t { None = 0 };

// An unknown constant or function.
enum class Symbol : uint32_t {};

// Both ends are included.
struct Range {
  uint64_t low = 0;
  uint64_t high = UINT64_MAX;
};

struct SignedRange {
  int64_t low = INT64_MIN;
  int64_t high = INT64_MAX;
};

struct SymbolInfo {
  std::string name;  // for people; it need not be unique
  unsigned width = 0;
  Range range;            // of its values, unsigned
  bool is_input = false;  // a witness may choose it; otherwise it stands for something that was not computed
};

enum class NodeKind : uint8_t { Constant, Symbol, Operation };

struct Node {
  NodeKind kind = NodeKind::Constant;
  unsigned width = 0;
  ir::Operation operation;
  Symbol symbol{};
  uint64_t bits = 0;
  std::span<const Term> operands;  // or the arguments of a symbol; they never move
};

using Substitution = std::unordered_map<Term, Term>;

class Terms {
 public:
  Terms();
  ~Terms();
  Terms(const Terms&) = delete;
  Terms& operator=(const Terms&) = delete;

  Symbol declare(SymbolInfo info);
  const SymbolInfo& info(Symbol symbol) const;
  Term call(Symbol symbol, std::span<const Term> arguments = {});
  Term variable(SymbolInfo info) { return call(declare(std::move(info))); }

  Term constant(unsigned width, uint64_t bits);
  Term truth(bool value) { return constant(1, value ? 1 : 0); }

  // Any pure operation. Float operations and Op::Math are unknown functions unless their operands are constants.
  Term apply(ir::Operation operation, std::span<const Term> operands);
  Term binary(ir::Op op, Term a, Term b);  // of width 1 for comparisons, else of the operands' width

  Term add(Term a, Term b) { return binary(ir::Op::Add, a, b); }
  Term sub(Term a, Term b) { return binary(ir::Op::Sub, a, b); }
  Term mul(Term a, Term b) { return binary(ir::Op::Mul, a, b); }
  Term eq(Term a, Term b) { return binary(ir::Op::Eq, a, b); }
  Term ult(Term a, Term b) { return binary(ir::Op::ULt, a, b); }
  Term ule(Term a, Term b) { return binary(ir::Op::ULe, a, b); }
  Term slt(Term a, Term b) { return binary(ir::Op::SLt, a, b); }
  Term sle(Term a, Term b) { return binary(ir::Op::SLe, a, b); }
  Term both(Term a, Term b) { return binary(ir::Op::And, a, b); }
  Term either(Term a, Term b) { return binary(ir::Op::Or, a, b); }
  Term negate(Term condition) { return binary(ir::Op::Xor, condition, truth(true)); }
  Term implies(Term a, Term b) { return either(negate(a), b); }
  Term select(Term condition, Term then, Term otherwise);
  Term resize(Term term, unsigned width, bool is_signed = false);

  // Whether Add, Sub, Mul or Shl of these operands gives its mathematical result.
  Term does_not_wrap(ir::Op op, Term a, Term b, bool is_signed);

  size_t size() const;                // how many terms there are
  const Node& node(Term term) const;  // it never moves
  unsigned width(Term term) const { return node(term).width; }
  std::optional<uint64_t> constant_value(Term term) const;
  bool is_true(Term term) const { return constant_value(term) == 1U; }
  bool is_false(Term term) const { return constant_value(term) == 0U; }

  // Bounds that hold whatever the symbols are, within their own ranges.
  Range range(Term term) const;
  SignedRange signed_range(Term term) const;
  uint64_t possible_ones(Term term) const;  // every other bit is always 0

  // Replaces the keys of `substitution` at once, and simplifies. It adds what it rebuilt, so reuse it across calls.
  // Terms were simplified by their symbols' ranges, so the result means something only where each replacement lies
  // in the range of its key.
  Term substitute(Term term, Substitution& substitution);

  std::vector<Term> subterms(std::span<const Term> roots) const;  // each once, in ascending order

  // Calls `visit` once on each distinct subterm, operands first.
  void for_each_subterm(std::span<const Term> roots, const std::function<void(Term)>& visit) const;

  std::string to_string(Term term) const;

 private:
  struct Table;
  std::unique_ptr<Table> table_;
};

}  // namespace clverify::smt
