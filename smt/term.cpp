// The table of terms.
//
// An operation is folded if its operands are constants or its bounds leave one value, rewritten if a rule fires, and
// otherwise looked up by its contents, so that it exists once. Nothing here recurses on the depth of a term.
#include "smt/term.h"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <deque>
#include <memory_resource>
#include <utility>

#include "smt/bounds.h"
#include "smt/rewrite/rewrites.h"
#include "support/error.h"

namespace clverify::smt {
namespace {

using ir::Op;
using Operands = boost::container::small_vector<Term, 4>;

// Rules build terms, which tries rules again. These limits keep the cost of one operation constant.
constexpr unsigned kMaxRewriteDepth = 24;
constexpr unsigned kMaxRewritesPerOperation = 512;

bool is_commutative(Op op) {
  return (op_set(op) & op_set(Op::Add, Op::Mul, Op::And, Op::Or, Op::Xor, Op::Eq, Op::UMulHigh, Op::SMulHigh)) != 0;
}

uint32_t hash_of(const Node& node) {
  constexpr uint64_t kMixer = 0x9E3779B97F4A7C15;
  uint64_t hash = (node.bits * kMixer) ^ node.width ^ (static_cast<uint64_t>(node.operation.op) << 8) ^
                  (static_cast<uint64_t>(node.operation.immediate) << 16) ^ (static_cast<uint64_t>(node.symbol) << 32);
  for (const Term operand : node.operands) hash = std::rotl(hash * kMixer, 29) + static_cast<uint64_t>(operand);
  return static_cast<uint32_t>(((hash ^ (hash >> 32)) * kMixer) >> 32);
}

bool have_same_contents(const Node& a, const Node& b) {
  return a.kind == b.kind && a.width == b.width && a.operation == b.operation && a.symbol == b.symbol &&
         a.bits == b.bits && std::equal(a.operands.begin(), a.operands.end(), b.operands.begin(), b.operands.end());
}

}  // namespace

struct Terms::Table {
  struct Entry {
    Node node;
    Bounds bounds;
  };

  struct Slot {
    Term term = Term::None;
    uint32_t hash = 0;
  };

  std::pmr::monotonic_buffer_resource arena;
  std::vector<Entry*> entries;
  std::vector<Slot> slots = std::vector<Slot>(256);  // open addressing
  std::deque<SymbolInfo> symbols;
  std::vector<uint64_t> reached;  // a bit for each term; all are 0 between calls of `subterms`
  unsigned rewrite_depth = 0;
  unsigned rewrites_left = 0;

  Entry& operator[](Term term) const { return *entries[static_cast<size_t>(term)]; }

  // Where the node is, or would go.
  Slot& slot_of(const Node& node, uint32_t hash) {
    for (size_t i = hash;; ++i) {
      Slot& slot = slots[i & (slots.size() - 1)];
      if (slot.term == Term::None || (slot.hash == hash && have_same_contents((*this)[slot.term].node, node)))
        return slot;
    }
  }

  Term append(Node node, const Bounds& bounds) {
    std::pmr::polymorphic_allocator<> allocator(&arena);
    Term* const operands = allocator.allocate_object<Term>(node.operands.size());
    std::copy(node.operands.begin(), node.operands.end(), operands);
    node.operands = {operands, node.operands.size()};
    entries.push_back(allocator.new_object<Entry>(Entry{node, bounds}));
    return static_cast<Term>(entries.size() - 1);
  }

  Term intern(const Node& node, const Bounds& bounds) {
    if (entries.size() * 2 > slots.size()) {
      for (const Slot old : std::exchange(slots, std::vector<Slot>(slots.size() * 4))) {
        if (old.term != Term::None) slot_of((*this)[old.term].node, old.hash) = old;
      }
    }
    const uint32_t hash = hash_of(node);
    Slot& slot = slot_of(node, hash);
    if (slot.term == Term::None) slot = {append(node, bounds), hash};
    return slot.term;
  }

  // Of `arm` where `condition` has this truth. It makes `min` and `max` as tight as they can be.
  Bounds bounds_given(Term arm, Term condition, bool truth) const {
    const Entry& entry = (*this)[arm];
    const Node& test = (*this)[condition].node;
    if (test.kind != NodeKind::Operation || !is_ordering(test.operation.op)) return entry.bounds;
    const bool is_signed = is_signed_ordering(test.operation.op);
    const Integer gap = is_strict_ordering(test.operation.op) == truth ? 1 : 0;
    const Term lesser = test.operands[truth ? 0 : 1];
    const Term greater = test.operands[truth ? 1 : 0];
    Interval values = entry.bounds.interval(is_signed);
    if (arm == lesser) values.high = std::min(values.high, (*this)[greater].bounds.interval(is_signed).high - gap);
    if (arm == greater) values.low = std::max(values.low, (*this)[lesser].bounds.interval(is_signed).low + gap);
    if (values.is_empty()) return entry.bounds;
    return meet(entry.bounds, Bounds::wrapping(values, entry.node.width), entry.node.width);
  }

  Bounds bounds_of_operation(const Node& node) const {
    std::array<Bounds, 3> operands;
    for (size_t i = 0; i < node.operands.size(); ++i) {
      const bool is_arm = node.operation.op == Op::Select && i > 0;
      operands[i] =
          is_arm ? bounds_given(node.operands[i], node.operands[0], i == 1) : (*this)[node.operands[i]].bounds;
    }
    return bounds_of(node.operation, std::span(operands).first(node.operands.size()));
  }

  Rewritten rewrite_within_limits(Terms& terms, const Shape& shape) {
    if (rewrite_depth == 0) rewrites_left = kMaxRewritesPerOperation;
    if (rewrite_depth == kMaxRewriteDepth || rewrites_left == 0) return std::nullopt;
    --rewrites_left;
    ++rewrite_depth;
    const Rewritten result = rewrite(terms, shape);
    --rewrite_depth;
    return result;
  }

  // A symbol whose range is one value stays a symbol, but its users see the value.
  Operands with_known_values(Terms& terms, std::span<const Term> operands) const {
    Operands known(operands.begin(), operands.end());
    for (Term& operand : known) {
      const Entry& entry = (*this)[operand];
      if (entry.node.kind == NodeKind::Symbol && entry.bounds.is_point()) {
        operand = terms.constant(entry.node.width, entry.bounds.as_unsigned.low);
      }
    }
    return known;
  }
};

Terms::Terms() : table_(std::make_unique<Table>()) {
  table_->append({.kind = NodeKind::Symbol}, {});  // Term::None
}

Terms::~Terms() = default;

Symbol Terms::declare(SymbolInfo info) {
  info.range.high = std::min(info.range.high, ir::mask_of(info.width));
  if (info.width == 0 || info.width > 64 || info.range.low > info.range.high) {
    broken_invariant("the symbol `" + info.name + "` has no possible value");
  }
  table_->symbols.push_back(std::move(info));
  return static_cast<Symbol>(table_->symbols.size() - 1);
}

const SymbolInfo& Terms::info(Symbol symbol) const { return table_->symbols[static_cast<size_t>(symbol)]; }

Term Terms::call(Symbol symbol, std::span<const Term> arguments) {
  const SymbolInfo& declared = info(symbol);
  const Operands known = table_->with_known_values(*this, arguments);
  return table_->intern(
      {.kind = NodeKind::Symbol, .width = declared.width, .symbol = symbol, .operands = {known.data(), known.size()}},
      Bounds::wrapping({declared.range.low, declared.range.high}, declared.width));
}

Term Terms::constant(unsigned width, uint64_t bits) {
  bits &= ir::mask_of(width);
  const int64_t value = ir::to_signed(bits, width);
  return table_->intern({.width = width, .bits = bits}, {{bits, bits}, {value, value}, bits});
}

Term Terms::apply(ir::Operation operation, std::span<const Term> operands) {
  Operands known = table_->with_known_values(*this, operands);
  operation.operand_width = static_cast<uint8_t>(width(known[0]));
  if (!is_float_operation(operation.op)) operation.immediate = 0;
  const auto is_constant = [this](Term term) { return node(term).kind == NodeKind::Constant; };
  const auto operand = [&](size_t i) { return i < known.size() ? known[i] : Term::None; };
  if (std::all_of(known.begin(), known.end(), is_constant)) {
    return constant(operation.width,
                    ir::evaluate(operation, node(operand(0)).bits, node(operand(1)).bits, node(operand(2)).bits));
  }
  if (is_commutative(operation.op) &&
      std::pair(is_constant(known[1]), known[1]) < std::pair(is_constant(known[0]), known[0])) {
    std::swap(known[0], known[1]);
  }

  const Node wanted{.kind = NodeKind::Operation,
                    .width = operation.width,
                    .operation = operation,
                    .operands = {known.data(), known.size()}};
  if (const Term existing = table_->slot_of(wanted, hash_of(wanted)).term; existing != Term::None) return existing;
  const Bounds bounds = table_->bounds_of_operation(wanted);
  if (bounds.is_point()) return constant(operation.width, bounds.as_unsigned.low);
  const Shape shape{operation.op, operation.width, operand(0), operand(1), operand(2)};
  if (const Rewritten simpler = table_->rewrite_within_limits(*this, shape)) return *simpler;
  return table_->intern(wanted, bounds);
}

Term Terms::binary(Op op, Term a, Term b) {
  if (width(a) != width(b)) broken_invariant("the operands of a term differ in width");
  const bool compares = op == Op::Eq || is_ordering(op) || (op >= Op::FEq && op <= Op::FLe);
  return apply({op, static_cast<uint8_t>(compares ? 1 : width(a))}, std::array{a, b});
}

Term Terms::select(Term condition, Term then, Term otherwise) {
  if (width(condition) != 1 || width(then) != width(otherwise)) broken_invariant("a choice has the wrong widths");
  return apply({Op::Select, static_cast<uint8_t>(width(then))}, std::array{condition, then, otherwise});
}

Term Terms::resize(Term term, unsigned width, bool is_signed) {
  const unsigned old_width = node(term).width;
  if (width == old_width) return term;
  const Op extension = is_signed ? Op::SExt : Op::ZExt;
  return apply({width < old_width ? Op::Trunc : extension, static_cast<uint8_t>(width)}, std::array{term});
}

Term Terms::does_not_wrap(Op op, Term a, Term b, bool is_signed) {
  const unsigned bits = width(a);
  if (op == Op::Shl && bits > 32) return eq(binary(is_signed ? Op::AShr : Op::LShr, binary(op, a, b), b), a);
  if (bits <= 32) {  // 64 bits hold the exact result
    const Term right = op == Op::Shl ? resize(binary(Op::URem, b, constant(bits, bits)), 64) : resize(b, 64, is_signed);
    const Term exact = binary(op, resize(a, 64, is_signed), right);
    const Interval type = Interval::of_type(bits, is_signed);
    const Term high = constant(64, static_cast<uint64_t>(type.high));
    if (is_signed) return both(sle(constant(64, static_cast<uint64_t>(type.low)), exact), sle(exact, high));
    return op == Op::Sub ? ule(b, a) : ule(exact, high);
  }
  const Interval x = interval_of(*this, a, is_signed);
  const Interval y = interval_of(*this, b, is_signed);
  const Interval exact = op == Op::Mul ? x * y : x + (op == Op::Add ? y : -y);
  if (Interval::of_type(bits, is_signed).contains(exact)) return truth(true);
  const Term zero = constant(bits, 0);
  const Term result = binary(op, a, b);
  if (op == Op::Mul) {
    if (!is_signed) return eq(binary(Op::UMulHigh, a, b), zero);
    return eq(binary(Op::SMulHigh, a, b), binary(Op::AShr, result, constant(bits, bits - 1)));
  }
  if (is_signed) return eq(slt(result, a), op == Op::Add ? slt(b, zero) : slt(zero, b));
  return op == Op::Add ? ule(a, result) : ule(b, a);
}

size_t Terms::size() const { return table_->entries.size() - 1; }

const Node& Terms::node(Term term) const { return (*table_)[term].node; }

std::optional<uint64_t> Terms::constant_value(Term term) const {
  const Node& found = node(term);
  return found.kind == NodeKind::Constant ? std::optional(found.bits) : std::nullopt;
}

Range Terms::range(Term term) const { return (*table_)[term].bounds.as_unsigned; }
SignedRange Terms::signed_range(Term term) const { return (*table_)[term].bounds.as_signed; }
uint64_t Terms::possible_ones(Term term) const { return (*table_)[term].bounds.possible_ones; }

Term Terms::substitute(Term term, Substitution& substitution) {
  boost::container::small_vector<Term, 32> pending{term};
  while (!pending.empty()) {
    const Term next = pending.back();
    if (substitution.contains(next)) {
      pending.pop_back();
      continue;
    }
    const Node& old = node(next);
    Operands operands;
    for (const Term operand : old.operands) {
      if (const auto found = substitution.find(operand); found != substitution.end()) {
        operands.push_back(found->second);
      } else {
        pending.push_back(operand);
      }
    }
    if (operands.size() < old.operands.size()) continue;
    const std::span<const Term> replaced(operands.data(), operands.size());
    Term rebuilt = next;
    if (!std::equal(replaced.begin(), replaced.end(), old.operands.begin())) {
      rebuilt = old.kind == NodeKind::Symbol ? call(old.symbol, replaced) : apply(old.operation, replaced);
    }
    substitution.emplace(next, rebuilt);
  }
  return substitution.at(term);
}

std::vector<Term> Terms::subterms(std::span<const Term> roots) const {
  std::vector<uint64_t>& reached = table_->reached;
  reached.resize(size() / 64 + 1);
  std::vector<Term> found;
  std::vector<size_t> words;  // sorting these is far cheaper than sorting the terms
  const auto reach = [&](Term term) {
    const size_t word = static_cast<size_t>(term) / 64;
    const uint64_t bit = uint64_t{1} << (static_cast<size_t>(term) % 64);
    if (reached[word] == 0) words.push_back(word);
    if ((reached[word] & bit) == 0) found.push_back(term);
    reached[word] |= bit;
  };
  for (const Term root : roots) reach(root);
  for (size_t next = 0; next < found.size(); ++next) {
    for (const Term operand : node(found[next]).operands) reach(operand);
  }
  std::sort(words.begin(), words.end());
  found.clear();
  for (const size_t word : words) {
    for (uint64_t& bits = reached[word]; bits != 0; bits &= bits - 1)
      found.push_back(static_cast<Term>(word * 64 + std::countr_zero(bits)));
  }
  return found;
}

void Terms::for_each_subterm(std::span<const Term> roots, const std::function<void(Term)>& visit) const {
  for (const Term term : subterms(roots)) visit(term);
}

}  // namespace clverify::smt
