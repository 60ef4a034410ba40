#include "checker/explorer/path.h"

#include <algorithm>

#include "checker/explorer/explorer.h"

namespace clverify::checker {
namespace {

constexpr int64_t kFuelForQuery = 20'000;

bool compares_floats(const smt::Node& node) {
  return node.kind == smt::NodeKind::Operation && node.operation.op >= ir::Op::FEq && node.operation.op <= ir::Op::FLe;
}

// The condition under any negation.
const smt::Node& atom_of(const smt::Terms& terms, smt::Term condition) {
  const smt::Node& node = terms.node(condition);
  if (node.kind != smt::NodeKind::Operation || node.operation.op != ir::Op::Xor || node.operands.size() != 2)
    return node;
  if (terms.is_true(node.operands[1])) return terms.node(node.operands[0]);
  return terms.is_true(node.operands[0]) ? terms.node(node.operands[1]) : node;
}

}  // namespace

void Path::add_fact(smt::Term fact) {
  if (std::find(facts_->begin(), facts_->end(), fact) != facts_->end()) return;
  facts_.edit().push_back(fact);
  fingerprint_ += digest_of(fact);
}

Oracle::Oracle(semantics::Context& context, std::vector<smt::Term> facts, size_t max_values)
    : terms_(context.terms),
      solver_(context.terms, context.deadline),
      facts_(std::move(facts)),
      max_values_(max_values),
      first_own_term_(context.approximation("the start of a run", 1).term()) {}

bool Oracle::compares_data(smt::Term condition) const {
  const smt::Node& atom = atom_of(terms_, condition);
  if (compares_floats(atom)) return true;
  const bool orders =
      atom.kind == smt::NodeKind::Operation && atom.operation.op >= ir::Op::ULt && atom.operation.op <= ir::Op::SLe;
  return orders && !terms_.constant_value(atom.operands[0]) && !terms_.constant_value(atom.operands[1]);
}

smt::Answer Oracle::check(const Path& path, std::span<const smt::Term> more, int64_t& fuel) {
  std::vector<smt::Term> conjuncts = facts_;
  conjuncts.insert(conjuncts.end(), path.facts().begin(), path.facts().end());
  conjuncts.insert(conjuncts.end(), more.begin(), more.end());
  fuel -= kFuelForQuery + 1000 * static_cast<int64_t>(conjuncts.size());
  return solver_.check(conjuncts, smt::Effort::Brief);
}

const Oracle::Values& Oracle::values_of(const Path& path, smt::Term term, int64_t& fuel) {
  const std::pair key(path.fingerprint(), term);
  fuel -= 100 + static_cast<int64_t>(path.facts().size() / 4);
  if (const auto known = cache_.find(key); known != cache_.end()) return known->second;
  return cache_[key] = terms_.width(term) == 1 ? outcomes_of(path, term, fuel) : enumerate(path, term, fuel);
}

Oracle::Values Oracle::outcomes_of(const Path& path, smt::Term condition, int64_t& fuel) {
  const std::array<smt::Term, 2> cases{terms_.negate(condition), condition};
  for (uint64_t outcome = 0; outcome < 2; ++outcome) {
    if (std::find(path.facts().begin(), path.facts().end(), cases[outcome]) != path.facts().end()) return {{outcome}};
  }
  if (compares_floats(atom_of(terms_, condition))) return {{0, 1}};
  for (uint64_t outcome = 0; outcome < 2; ++outcome) {
    if (check(path, std::array{cases[outcome]}, fuel).result == smt::Satisfiability::Unsatisfiable)
      return {{1 - outcome}};
  }
  return {{0, 1}};
}

Oracle::Values Oracle::enumerate(const Path& path, smt::Term term, int64_t& fuel) {
  Values values;
  std::vector<smt::Term> excluded;
  while (values.possible.size() <= max_values_) {
    const smt::Answer answer = check(path, excluded, fuel);
    if (answer.result == smt::Satisfiability::Unsatisfiable) return values;
    if (answer.result == smt::Satisfiability::Unknown) break;
    const uint64_t value = answer.model.evaluate(terms_, term);
    if (std::find(values.possible.begin(), values.possible.end(), value) != values.possible.end()) break;
    values.possible.push_back(value);
    excluded.push_back(terms_.negate(terms_.eq(term, terms_.constant(terms_.width(term), value))));
  }
  // No proof can come of it, so a few values are enough to look for faults.
  values.possible.resize(std::min({values.possible.size(), max_values_, size_t{4}}));
  values.has_all = false;
  return values;
}

std::optional<smt::Model> Oracle::model_of(const Path& path, std::span<const smt::Term> wanted) {
  std::vector<smt::Term> more = path.guesses();
  more.insert(more.end(), wanted.begin(), wanted.end());
  int64_t fuel = 0;
  smt::Answer answer = check(path, more, fuel);
  if (answer.result != smt::Satisfiability::Satisfiable) answer = check(path, {}, fuel);
  if (answer.result != smt::Satisfiability::Satisfiable) return std::nullopt;
  return std::move(answer.model);
}

std::optional<uint64_t> Oracle::settle(smt::Term term) {
  bool is_lazy = false;
  terms_.for_each_subterm(std::array{term}, [&](smt::Term part) {
    const smt::Node& node = terms_.node(part);
    if (node.kind != smt::NodeKind::Symbol) return;
    const smt::SymbolInfo& info = terms_.info(node.symbol);
    is_lazy |= part < first_own_term_ || !node.operands.empty();
    if (info.is_input)
      arbitrary_.values[node.symbol][{}] = std::clamp(kUsualImageExtent, info.range.low, info.range.high);
  });
  if (is_lazy) return std::nullopt;
  return arbitrary_.evaluate(terms_, term);
}

}  // namespace clverify::checker
