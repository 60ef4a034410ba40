// A test such as `lid == 0` pins its variable. The others are the digits of the target, in the mixed radix that their
// weights in the address make. A variable that neither settles is 0.
#include "checker/summary/writer.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "checker/summary/sum.h"
#include "smt/rewrite/rewrites.h"

namespace clverify::checker::summary {
namespace {

using smt::Term;

// Takes the variables out of the sum, heaviest first.
std::vector<std::pair<Term, int64_t>> take_digits(Sum& sum, std::span<const Term> variables) {
  std::vector<std::pair<Term, int64_t>> digits;
  for (const Term variable : variables) {
    const auto found = sum.weights.find(variable);
    if (found == sum.weights.end()) continue;
    digits.emplace_back(*found);
    sum.weights.erase(found);
  }
  std::stable_sort(digits.begin(), digits.end(),
                   [](const auto& a, const auto& b) { return smt::magnitude(a.second) > smt::magnitude(b.second); });
  return digits;
}

// Solves `sum == target` for those of `open` that the sum has, and moves them to `guess`.
void solve_digits(smt::Terms& terms, Sum sum, Term target, std::vector<Term>& open, smt::Substitution& guess) {
  const auto digits = take_digits(sum, open);
  Term rest = terms.sub(target, sum.to_term(terms, 64));
  const auto highest = [&](Term variable) { return terms.constant(64, terms.range(variable).high); };
  const auto size_of = [&](int64_t weight) {
    return terms.constant(64, static_cast<uint64_t>(smt::magnitude(weight)));
  };
  for (const auto& [variable, weight] : digits) {
    if (weight < 0) rest = terms.add(rest, terms.mul(highest(variable), size_of(weight)));
  }
  for (const auto& [variable, weight] : digits) {
    Sum parts = Sum::of(terms, rest, 64);
    const bool divides = weight != 0 && std::gcd(parts.stride(), parts.constant) % smt::magnitude(weight) == 0;
    Term digit = terms.binary(ir::Op::UDiv, rest, size_of(weight));
    if (divides) {
      for (auto& part : parts.weights) part.second /= static_cast<int64_t>(smt::magnitude(weight));
      parts.constant /= static_cast<int64_t>(smt::magnitude(weight));
      digit = parts.to_term(terms, 64);
    }
    rest = divides ? terms.constant(64, 0) : terms.binary(ir::Op::URem, rest, size_of(weight));
    guess.emplace(variable, weight < 0 ? terms.sub(highest(variable), digit) : digit);
    std::erase(open, variable);
  }
}

}  // namespace

Writer guess_writer(const SymbolicLaunch& launch, std::span<const Term> counters, std::span<const Term> guard,
                    Term offset, Term target, bool may_be_another_work_item) {
  smt::Terms& terms = launch.context.terms;
  const Term zero = terms.constant(64, 0);
  std::vector<Term> open(counters.begin(), counters.end());
  smt::Substitution expanded;
  if (may_be_another_work_item) {
    open.insert(open.end(), launch.self.local_variables.begin(), launch.self.local_variables.end());
    expanded = launch.to_work_item(launch.self.group, launch.self.local);
  }

  smt::Substitution guess;
  const auto pinned = [&](Term term) {
    smt::Substitution pins = guess;
    return terms.substitute(terms.substitute(term, expanded), pins);
  };
  for (const Term condition : guard) {
    const std::optional<smt::Shape> equal = smt::match(terms, condition, ir::Op::Eq);
    if (equal) solve_digits(terms, Sum::difference(terms, pinned(equal->a), pinned(equal->b)), zero, open, guess);
  }
  solve_digits(terms, Sum::of(terms, pinned(offset), 64), target, open, guess);
  for (const Term variable : open) guess.emplace(variable, zero);

  Writer writer{guess, terms.truth(true)};
  for (const auto& [variable, value] : std::map(guess.begin(), guess.end())) {
    writer.is_valid = terms.both(writer.is_valid, terms.ule(value, terms.constant(64, terms.range(variable).high)));
  }
  if (!may_be_another_work_item) return writer;
  WorkItem::Ids local = launch.self.local;
  for (Term& id : local) id = guess.contains(id) ? guess.at(id) : id;
  writer.substitution.merge(launch.to_work_item(launch.self.group, local));
  for (size_t d = 0; d < 3; ++d) {
    writer.is_valid = terms.both(writer.is_valid, terms.ult(local[d], launch.query(ir::WorkItemQuery::LocalSize, d)));
  }
  return writer;
}

}  // namespace clverify::checker::summary
