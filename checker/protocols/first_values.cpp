// A `__requires` line holds for every work-item, so `flags[get_group_id(0)] == 0` is also taken at the group, and at
// the work-item, whose id is the index in question.
#include "checker/protocols/first_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "checker/summary/sum.h"
#include "checker/summary/writer.h"

namespace clverify::checker::protocols {

using smt::Term;

constexpr uint64_t kMaxListedWords = 32;

namespace {

// Whether the bytes that two reads of one buffer take are apart, whichever work-items make them.
bool never_overlap(smt::Terms& terms, Term a, Term b) {
  const std::array reads{a, b};
  std::array<smt::Range, 2> ranges;
  std::array<int64_t, 2> sizes{};
  std::array<int64_t, 2> starts{};
  uint64_t period = 0;
  for (size_t i = 0; i < reads.size(); ++i) {
    const Term offset = terms.node(reads[i]).operands[0];
    const std::optional<summary::Sum> sum = summary::Sum::exactly(terms, offset, true);
    if (!sum) return false;
    ranges[i] = terms.range(offset);
    sizes[i] = terms.width(reads[i]) / 8;
    starts[i] = sum->constant;
    period = std::gcd(period, sum->stride());
  }
  const auto precedes = [&](size_t first, size_t second) {
    return ranges[first].high < ranges[second].low &&
           std::cmp_greater_equal(ranges[second].low - ranges[first].high, sizes[first]);
  };
  if (precedes(0, 1) || precedes(1, 0)) return true;
  if (period == 0) return false;
  const smt::Integer distance = smt::floor_mod(smt::Integer{starts[1]} - starts[0], period);
  return distance >= sizes[0] && distance + sizes[1] <= period;
}

// Whether something that the user stated may speak of the bytes of `word`, which is a read of open contents.
bool is_spoken_of(smt::Terms& terms, const summary::Summary& summary, Term word) {
  std::vector<Term> stated;
  for (const summary::Fact& fact : summary.facts) {
    if (fact.assumption != nullptr) stated.insert(stated.end(), {fact.condition, summary.guards.condition(fact.guard)});
  }
  const std::string buffer = terms.info(terms.node(word).symbol).name;
  const std::vector<Term> parts = terms.subterms(stated);
  return std::any_of(parts.begin(), parts.end(), [&](Term part) {
    const smt::Node& node = terms.node(part);
    const bool reads_buffer = node.kind == smt::NodeKind::Symbol && node.operands.size() == 1 &&
                              terms.info(node.symbol).is_input && terms.info(node.symbol).name == buffer;
    return reads_buffer && !never_overlap(terms, part, word);
  });
}

}  // namespace

Term FirstValues::read(const Access& access, Term offset) {
  return contents_.read(access.root, summary::address_at(terms_, offset), access.type);
}

bool FirstValues::follows(const Access& access, Term claim, Term supposed) const {
  const summary::SymbolicLaunch& launch = history_.launch;
  Term required = supposed;
  for (const summary::Fact& fact : history_.summary.facts) {
    const bool is_unconditional =
        fact.guard == summary::kAlways && fact.loop == ir::kNone && fact.position <= access.position;
    const bool is_requirement =
        fact.assumption != nullptr && fact.assumption->as<ir::Assumption>() == ir::Assumption::Requires;
    if (is_unconditional && is_requirement) required = terms_.both(required, fact.condition);
  }
  const semantics::Object& object = history_.summary.memory[access.root];
  const uint64_t element =
      object.type != nullptr && object.is_buffer ? std::max<uint64_t>(object.type->size, 1) : ir::size_of(access.type);
  const Term index = terms_.binary(ir::Op::UDiv, access.address.offset, terms_.constant(64, element));
  const Term local_size = launch.query(ir::WorkItemQuery::EnqueuedLocalSize, 0);
  const Term zero = terms_.constant(64, 0);
  Term known = required;
  for (const bool is_group : {true, false}) {
    const Term group = is_group ? index : terms_.binary(ir::Op::UDiv, index, local_size);
    const Term local = is_group ? zero : terms_.binary(ir::Op::URem, index, local_size);
    const Term exists =
        terms_.ult(index, launch.query(is_group ? ir::WorkItemQuery::NumGroups : ir::WorkItemQuery::GlobalSize, 0));
    smt::Substitution ids = launch.to_work_item({group, zero, zero}, {local, zero, zero});
    known = terms_.both(known, terms_.implies(exists, terms_.substitute(required, ids)));
  }
  return history_.holds_at(access, terms_.implies(known, claim));
}

bool FirstValues::is_initialised_to(const Word& word, const Access& access, Term value) const {
  Term is_set = terms_.truth(false);
  for (const Access* store : word.initialisers) {
    if (store->stored != value || store->instruction->op != ir::Op::Store ||
        !summary::is_aligned(store->address, ir::size_of(access.type)))
      return false;
    if (store->loop != ir::kNone) continue;
    summary::Writer writer = summary::guess_writer(history_.launch, {}, history_.summary.guards.conjuncts(store->guard),
                                                   store->address.offset, access.address.offset);
    const Term stores = terms_.substitute(history_.summary.guards.condition(store->guard), writer.substitution);
    const Term hits = terms_.eq(terms_.substitute(store->address.offset, writer.substitution), access.address.offset);
    is_set = terms_.either(is_set, terms_.both(writer.is_valid, terms_.both(stores, hits)));
  }
  return history_.holds_at(access, is_set);
}

std::vector<FirstValues::Requirement> FirstValues::requirements_for(const Access& access) const {
  const semantics::Object& object = history_.summary.memory[access.root];
  const uint64_t size = ir::size_of(access.type);
  if (const std::optional<uint64_t> offset = terms_.constant_value(access.address.offset)) {
    return {Requirement{{object.describe(*offset, size), access.address.offset}}};
  }
  if (!object.is_buffer || object.type == nullptr || object.type->size < size) return {};
  const uint64_t stride = object.type->size;
  const uint64_t member = static_cast<uint64_t>(std::max<int64_t>(access.address.displacement, 0)) % stride;
  const std::string path = ir::path_to(*object.type, static_cast<int64_t>(member), size);
  const Term item = history_.launch.query(ir::WorkItemQuery::GlobalId, 0);
  const auto element = [&](const std::string& index, Term term) {
    return NamedWord{fmt::format("{}[{}]{}", object.name, index, path),
                     terms_.add(terms_.mul(term, terms_.constant(64, stride)), terms_.constant(64, member))};
  };
  std::vector<Requirement> requirements{{element("get_group_id(0)", history_.launch.self.group[0])},
                                        {element("get_global_id(0)", item)}};
  uint64_t last = terms_.range(access.address.offset).high / stride;
  if (object.size && *object.size >= stride) {
    const uint64_t count = *object.size / stride;
    last = std::min(last, count - 1);
    requirements = {{element(fmt::format("get_global_id(0) % {}", count),
                             terms_.binary(ir::Op::URem, item, terms_.constant(64, count)))}};
  }
  if (last >= kMaxListedWords) return requirements;
  Requirement& listed = requirements.emplace_back();  // for launches with fewer work-items than words
  for (uint64_t index = 0; index <= last; ++index)
    listed.push_back(element(std::to_string(index), terms_.constant(64, index)));
  return requirements;
}

bool FirstValues::surely_starts_at(const Access& access, Term value) {
  return follows(access, terms_.eq(read(access, access.address.offset), value), terms_.truth(true));
}

// Whether `contents` may be bytes of a word that is free at another value. Preconditions on both would contradict.
bool FirstValues::should_start_otherwise(const Access& access, Term contents, Term value) {
  const auto may_touch = [&](const Access* other) {
    if (other->root != access.root) return false;
    const Term own = read(*other, other->address.offset);
    return terms_.node(own).kind != smt::NodeKind::Symbol || !never_overlap(terms_, own, contents);
  };
  return std::any_of(words_.begin(), words_.end(), [&](const Word& word) {
    const uint64_t start = word.protocol == Word::Protocol::Lock ? terms_.range(word.free_value).low : 0;
    return start != terms_.constant_value(value) && (std::any_of(word.reads.begin(), word.reads.end(), may_touch) ||
                                                     std::any_of(word.writes.begin(), word.writes.end(), may_touch));
  });
}

bool FirstValues::starts_at(const Word& word, const Access& access, Term value) {
  if (!word.initialisers.empty()) return is_initialised_to(word, access, value);
  if (access.region != summary::kGlobalMemory) return false;
  if (surely_starts_at(access, value)) return true;
  const Term first = read(access, access.address.offset);
  const Term claim = terms_.eq(first, value);

  // Nothing is inferred about words that the user spoke of, or about contents that are known.
  const smt::Node& node = terms_.node(first);
  const bool is_open =
      node.kind == smt::NodeKind::Symbol && node.operands.size() == 1 && terms_.info(node.symbol).is_input;
  if (!infers_ || !is_open) return false;
  const int64_t number = ir::to_signed(terms_.constant_value(value).value_or(0), terms_.width(value));
  for (const Requirement& requirement : requirements_for(access)) {
    const auto is_left_out = [&](const NamedWord& named) {
      const Term contents = read(access, named.offset);
      return terms_.node(contents).kind != smt::NodeKind::Symbol || is_spoken_of(terms_, history_.summary, contents) ||
             should_start_otherwise(access, contents, value);
    };
    Term supposed = terms_.truth(true);
    std::vector<std::string> equations;
    for (const NamedWord& named : requirement) {
      if (is_left_out(named)) continue;
      supposed = terms_.both(supposed, terms_.eq(read(access, named.offset), value));
      equations.push_back(fmt::format("{} == {}", named.expression, number));
    }
    if (equations.empty() || !follows(access, claim, supposed)) continue;
    Precondition precondition{fmt::format("{}", fmt::join(equations, " && ")),
                              fmt::format("`{}` starts free", history_.summary.memory[access.root].name)};
    if (std::count(preconditions.begin(), preconditions.end(), precondition) == 0)
      preconditions.push_back(std::move(precondition));
    return true;
  }
  return false;
}

bool FirstValues::start_equal(const Access& a, const Access& b) {
  return a.region == summary::kGlobalMemory && b.region == summary::kGlobalMemory &&
         follows(a, terms_.eq(read(a, a.address.offset), read(b, b.address.offset)), terms_.truth(true));
}

}  // namespace clverify::checker::protocols
