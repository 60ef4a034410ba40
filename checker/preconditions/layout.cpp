// Preconditions that follow from how a kernel lays out its data.
//
// An index is one-to-one if each stride is at least the stride below it times that digit's extent. For `y * width + x`
// that reads `width >= get_global_size(0)`, and for `group * 256 + lid` it reads `get_local_size(0) <= 256`. Such a
// condition is proposed only if it bounds an argument from below or a local size from above: any other would cap the
// work that a launch does.
#include <algorithm>
#include <numeric>
#include <set>
#include <span>

#include "checker/preconditions/digits.h"
#include "checker/preconditions/proposals.h"
#include "smt/bounds.h"

namespace clverify::checker::preconditions {
namespace {

using ir::WorkItemQuery;
using smt::Term;

constexpr int64_t kSmallestTile = 4;
constexpr int64_t kSmallestGuessedTile = 16;
constexpr int64_t kImageRowBytes = semantics::kMaxImageExtent * ir::kTexelBytes;

using Tiles = std::array<std::set<int64_t>, 3>;  // the constants that each local size might be meant to equal

bool has_argument(const Vocabulary& vocabulary, const std::vector<Expression>& factors) {
  return std::any_of(factors.begin(), factors.end(),
                     [&](const Expression& factor) { return !vocabulary.arguments_in(factor.term).empty(); });
}

void cancel_common_factors(Monomial& a, Monomial& b) {
  const int64_t common = std::gcd(a.scale, b.scale);
  a.scale /= common;
  b.scale /= common;
  std::erase_if(a.factors, [&](const Expression& factor) {
    const auto same =
        std::find_if(b.factors.begin(), b.factors.end(), [&](const Expression& x) { return x.term == factor.term; });
    if (same == b.factors.end()) return false;
    b.factors.erase(same);
    return true;
  });
}

// A test of the whole index says nothing of its parts, so then those are the digits.
std::vector<Digit> varying_digits(smt::Terms& terms, const DigitReader& reader, Term offset) {
  const auto is_shared = [](const Digit& digit) { return digit.index == Term::None; };
  std::vector<Digit> digits = reader.digits_of(offset);
  std::erase_if(digits, is_shared);
  if (digits.size() != 1 || !digits.front().stride.factors.empty()) return digits;
  std::vector<Digit> parts = reader.digits_of(digits.front().index);
  std::erase_if(parts, is_shared);
  const Expression scale = number(terms, digits.front().stride.scale);
  for (Digit& part : parts) part.stride = part.stride.times(terms, scale);
  return parts.size() > 1 ? parts : digits;
}

// From the lowest stride up. Unrelated strides are taken to grow with the dimension of their ids. If that is the order
// in which they are declared, or its reverse, those without ids follow it too.
void sort_by_stride(const Vocabulary& vocabulary, std::vector<Digit>& digits) {
  const auto factors_of = [](const Digit& digit) {
    std::vector<Term> factors;
    for (const Expression& factor : digit.stride.factors) factors.push_back(factor.term);
    return factors;
  };
  std::map<std::vector<Term>, int> places;
  for (const Digit& digit : digits) {
    int& dimension = places.try_emplace(factors_of(digit), -1).first->second;
    dimension = std::max(dimension, vocabulary.dimension_of_ids(digit.index));
  }
  std::vector<int> dimensions;  // in the order of declaration
  for (const auto& [factors, dimension] : places) {
    if (factors.size() == 1 && dimension >= 0) dimensions.push_back(dimension);
  }
  const bool rises = std::is_sorted(dimensions.begin(), dimensions.end());
  if (dimensions.size() > 1 && (rises || std::is_sorted(dimensions.rbegin(), dimensions.rend()))) {
    int position = 0;
    for (auto& [factors, place] : places) place = rises ? ++position : --position;
  }
  const auto rank = [&](const Digit& digit) {
    return std::tuple(digit.stride.factors.size(), places[factors_of(digit)], factors_of(digit), digit.stride.scale);
  };
  std::stable_sort(digits.begin(), digits.end(), [&](const Digit& a, const Digit& b) { return rank(a) < rank(b); });
}

class Layout {
 public:
  explicit Layout(const Evidence& evidence) : vocabulary_(evidence.vocabulary), terms_(vocabulary_.terms) {
    for (const prover::Doubt* doubt : evidence.doubts) {
      const DigitReader reader(vocabulary_, doubt->conjuncts);
      for (const summary::Access* access : evidence.accesses_of(*doubt)) {
        if (doubt->kind == Kind::DataRace) read_strides(reader, *access);
        read_array(reader, evidence.summary, *access);
      }
      for (const Term index : evidence.indices_of(*doubt)) note_names(index);
    }
  }

  std::vector<Proposal> pitches;
  Tiles tiles;
  std::set<size_t> local_dimensions;        // whose local id or size the doubts depend on
  std::map<Term, Expression> arguments;     // on which they depend
  std::map<std::string, Expression> sizes;  // whose ids they depend on

 private:
  void note_names(Term index) {
    for (const Term part : terms_.subterms({&index, 1})) {
      const std::optional<Expression> extent = vocabulary_.extent_of_id(part);
      if (extent && !vocabulary_.dimension_of(*extent, WorkItemQuery::NumGroups))
        sizes.try_emplace(extent->text, *extent);
      if (terms_.node(part).kind != smt::NodeKind::Symbol) continue;
      std::optional<Expression> name = vocabulary_.express(part);
      if (name && !vocabulary_.arguments_in(name->term).empty()) arguments.try_emplace(name->term, *name);
      if (!name) name = extent;
      if (const auto d = name ? vocabulary_.dimension_of(*name, WorkItemQuery::LocalSize) : std::nullopt) {
        if (!terms_.constant_value(name->term)) local_dimensions.insert(*d);
      }
    }
  }

  // An image's rows and columns are separate indices.
  void read_strides(const DigitReader& reader, const summary::Access& access) {
    std::vector<Digit> digits = varying_digits(terms_, reader, access.address.offset);
    sort_by_stride(vocabulary_, digits);
    const auto size = static_cast<int64_t>(terms_.constant_value(access.size).value_or(1));
    if (access.region != summary::kImageMemory) return clear_each(digits, size, std::max(ir::size_of(access.type), 1U));
    const auto rows = std::stable_partition(digits.begin(), digits.end(),
                                            [](const Digit& digit) { return digit.stride.scale < kImageRowBytes; });
    clear_each({digits.begin(), rows}, size, ir::kTexelBytes);
    clear_each({rows, digits.end()}, kImageRowBytes, kImageRowBytes);
  }

  void clear_each(std::span<const Digit> digits, int64_t access_bytes, int64_t element_bytes) {
    Digit below{{access_bytes}, Term::None, number(terms_, 1)};
    for (const Digit& digit : digits) {
      clear(digit, below, element_bytes);
      below = digit;
    }
  }

  // A local id must fit the dimension of the array that it walks along, less a halo or padding.
  void read_array(const DigitReader& reader, const summary::Summary& summary, const summary::Access& access) {
    const std::vector<Digit> digits = reader.digits_of(access.address.offset);
    const ir::Type* type = summary.memory[access.object].type;
    for (; type != nullptr && type->kind == ir::TypeKind::Array && type->count > 0 && type->element->size > 0;
         type = type->element) {
      const auto element = static_cast<int64_t>(type->element->size);
      const auto count = static_cast<int64_t>(type->count);
      int64_t halo = 0;
      for (const summary::Access& other : summary.accesses) {
        if (other.object == access.object) halo = std::max(halo, other.address.displacement / element % count);
      }
      std::array<int64_t, 3> steps{};  // elements for each work-item
      for (const Digit& digit : digits) {
        const std::optional<size_t> d = local_dimension(digit);
        if (digit.index != Term::None && !digit.stride.factors.empty()) continue;
        if (d && digit.stride.scale >= element && digit.stride.scale / element < count)
          steps[*d] += digit.stride.scale / element;
      }
      for (size_t d = 0; d < 3; ++d) {
        if (steps[d] == 0) continue;
        const int64_t room = count / steps[d];
        const int64_t inside = (count - halo + steps[d] - 1) / steps[d];
        add_tile(d, room);
        const bool has_halo = halo > 0 && inside % 2 == 0 && inside >= kSmallestTile;  // an odd one is off by one
        add_tile(d, has_halo ? inside : static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(room))));
      }
    }
  }

  // Of a local id, or of a local size that is added to the index.
  std::optional<size_t> local_dimension(const Digit& digit) const {
    const bool is_size = digit.index == Term::None && digit.stride.factors.size() == 1;
    const std::optional<Expression> extent =
        is_size ? digit.stride.factors.front() : vocabulary_.extent_of_id(digit.index);
    return extent ? vocabulary_.dimension_of(*extent, WorkItemQuery::LocalSize) : std::nullopt;
  }

  void add_tile(size_t dimension, int64_t size) {
    if (size >= kSmallestTile && size <= static_cast<int64_t>(semantics::kMaxGroupSize)) tiles[dimension].insert(size);
  }

  // Proposes that the stride of `digit` clears all of `below`.
  void clear(const Digit& digit, const Digit& below, int64_t element_bytes) {
    if (!below.extent) return;
    Monomial stride = digit.stride;
    Monomial reach = below.stride.times(terms_, *below.extent);
    cancel_common_factors(stride, reach);
    if (const std::optional<size_t> d = local_dimension(below);
        d && stride.factors.empty() && reach.factors.size() == 1) {
      return add_tile(*d, stride.scale / reach.scale);
    }
    // `row * height + column`, with row < height and column < width, has the wrong pitch.
    const bool is_own_extent =
        digit.extent && stride.factors.size() == 1 && digit.extent->term == stride.factors[0].term;
    if (!has_argument(vocabulary_, stride.factors) || (is_own_extent && has_argument(vocabulary_, reach.factors)))
      return;
    const auto at_least = [&](const Monomial& a, const Monomial& b) {
      return combine(terms_, wide_product(terms_, a.scale, a.factors), Operator::AtLeast,
                     wide_product(terms_, b.scale, b.factors));
    };
    Proposal pitch{Topic::Pitch, {at_least(stride, reach)}};
    // In `8 * y * width + 4 * x`, each work-item may go on to the seven rows below its first.
    const int64_t rows = digit.stride.scale / element_bytes;
    if (rows > 1 && below.stride.factors.size() < digit.stride.factors.size() && below.index != Term::None) {
      reach = reach.times(terms_, number(terms_, rows));
      cancel_common_factors(stride, reach);
      pitch.levels.push_back(at_least(stride, reach));
    }
    pitches.push_back(std::move(pitch));
  }

  const Vocabulary& vocabulary_;
  smt::Terms& terms_;
};

Expression is_power_of_two(smt::Terms& terms, const Expression& value) {
  const Expression lesser = combine(terms, value, Operator::Minus, number(terms, 1));
  return combine(terms, combine(terms, value, Operator::BitAnd, lesser), Operator::Equals, number(terms, 0));
}

// An author who writes `if (id < n)` expects any n.
std::set<Term> arguments_that_may_be_anything(const Evidence& evidence) {
  const Vocabulary& vocabulary = evidence.vocabulary;
  std::set<Term> found;
  for (const summary::Access& access : evidence.summary.accesses) {
    for (const Term condition : evidence.summary.guards.conjuncts(access.guard)) {
      const smt::Node& node = vocabulary.terms.node(condition);
      if (node.kind != smt::NodeKind::Operation || !smt::is_ordering(node.operation.op)) continue;
      const std::vector<Term> parts = vocabulary.terms.subterms(node.operands);
      const auto is_used = [&](const summary::Loop& loop) {
        return std::binary_search(parts.begin(), parts.end(), loop.counter);
      };
      if (vocabulary.dimension_of_ids(condition) < 0 ||
          std::any_of(evidence.summary.loops.begin(), evidence.summary.loops.end(), is_used))
        continue;
      for (const Term side : node.operands) {
        const std::optional<Expression> bound = vocabulary.express(side);
        for (const Expression& argument : bound ? vocabulary.arguments_in(bound->term) : std::vector<Expression>())
          found.insert(argument.term);
      }
    }
  }
  return found;
}

}  // namespace

std::vector<Proposal> propose_layout(const Evidence& evidence) {
  const Vocabulary& vocabulary = evidence.vocabulary;
  smt::Terms& terms = vocabulary.terms;
  const Layout layout(evidence);
  std::vector<Proposal> proposals = layout.pitches;
  for (const prover::Doubt* doubt : evidence.doubts) {
    const std::optional<Term> divisor = evidence.divisor_of(*doubt);
    if (const std::optional<Expression> size = divisor ? vocabulary.express(*divisor) : std::nullopt) {
      proposals.push_back({Topic::Divisor, {combine(terms, *size, Operator::Above, number(terms, 0))}});
    }
  }
  for (const size_t d : layout.local_dimensions) {
    const Expression local_size = vocabulary.size(WorkItemQuery::LocalSize, d);
    Proposal fits{Topic::LocalSize};
    for (auto tile = layout.tiles[d].rbegin(); tile != layout.tiles[d].rend(); ++tile) {
      fits.levels.push_back(combine(terms, local_size, Operator::AtMost, number(terms, *tile)));
    }
    if (!fits.levels.empty()) {
      fits.exact = combine(terms, local_size, Operator::Equals, number(terms, *layout.tiles[d].begin()));
      proposals.push_back(std::move(fits));
    }
    proposals.push_back({Topic::LocalSize, {is_power_of_two(terms, local_size)}});
  }
  return proposals;
}

std::vector<Proposal> propose_ties(const Evidence& evidence) {
  const Vocabulary& vocabulary = evidence.vocabulary;
  smt::Terms& terms = vocabulary.terms;
  const Layout layout(evidence);
  std::vector<Proposal> ties;
  const auto tie = [&](Topic topic, const Expression& a, Operator op, const Expression& b) {
    if (terms.constant_value(b.term) != 1U) ties.push_back({topic, {combine(terms, a, op, b)}});
  };
  const auto local_size = [&](size_t d) { return vocabulary.size(WorkItemQuery::LocalSize, d); };
  if (layout.local_dimensions.contains(0) && layout.local_dimensions.contains(1)) {
    tie(Topic::LocalSize, local_size(0), Operator::Equals, local_size(1));
  }
  // An index such as `lid / 32 * 33 + lid % 32` does not show which local size fits its array, so each is tried.
  const prover::Doubt& first = *evidence.doubts.front();
  const bool overruns_a_tile =
      first.kind == Kind::OutOfBounds && evidence.summary.memory[first.object].space == ir::Space::Local;
  for (const size_t d : layout.local_dimensions) {
    if (!overruns_a_tile || !layout.tiles[d].empty()) continue;
    for (int64_t size = semantics::kMaxGroupSize / 2; size >= kSmallestGuessedTile; size /= 2) {
      tie(Topic::LocalSize, local_size(d), Operator::AtMost, number(terms, size));
      ties.back().exact = combine(terms, local_size(d), Operator::Equals, number(terms, size));
    }
  }
  const std::set<Term> free = arguments_that_may_be_anything(evidence);
  for (const auto& [term, argument] : layout.arguments) {
    if (free.contains(term)) continue;
    for (const auto& [text, size] : layout.sizes) {
      tie(Topic::SizeArgument, argument, Operator::AtLeast, size);
      tie(Topic::SizeArgument, combine(terms, argument, Operator::Modulo, size), Operator::Equals, number(terms, 0));
      tie(Topic::SizeArgument, argument, Operator::Equals, size);
    }
    ties.push_back({Topic::SizeArgument, {is_power_of_two(terms, argument)}});
  }
  return ties;
}

}  // namespace clverify::checker::preconditions
