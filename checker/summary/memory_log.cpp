// A load walks back through the log, and is a choice among the changes that may have hit its address.
//
// Until the first race, a work-item sees its own last store, or else what its group left at the last barrier: anything
// else would be a race with this very load. So those rules are sound for finding that first race, and the prover checks
// every object on which it relied on them. After a barrier the value is the same for the whole group. If the address
// of a store shows which work-item made it, the value is the one that this work-item saw last.
#include "checker/summary/memory_log.h"

#include <algorithm>

#include "checker/summary/sum.h"
#include "checker/summary/writer.h"

namespace clverify::checker::summary {

using semantics::ObjectId;
using smt::Term;

void MemoryLog::add(Change change) {
  change.serial = ++serial_;
  changes_.push_back(std::move(change));
}

Region MemoryLog::region_of(ObjectId id) const {
  const semantics::Object& object = summary_.memory[id];
  if (object.space == ir::Space::Local) return kLocalMemory;
  if (id == semantics::kNoObject || object.space == ir::Space::Private || object.space == ir::Space::Constant) {
    return kUnshared;
  }
  const ir::Type* type = launch_.parameter_type(id);
  return type != nullptr && type->kind == ir::TypeKind::Image ? kImageMemory : kGlobalMemory;
}

Term MemoryLog::unknown_bytes(const Read& read, const Change& change) {
  const unsigned size = ir::size_of(read.type);
  const auto [symbol, is_new] = symbols_.try_emplace({change.serial, read.object, size, read.skips_additions});
  if (is_new) {
    symbol->second = terms_.declare({summary_.memory[read.object].name, size * 8});
    if (change.kind == Change::Kind::Unset) summary_.unset.push_back(symbol->second);
  }
  std::vector<Term> arguments = change.scope;
  arguments.push_back(read.address.offset);
  return terms_.call(symbol->second, arguments);
}

// A quick test for the commonest case, in which both are at constant distances from one base.
bool MemoryLog::misses(const Read& read, const Change& change) const {
  if (change.size == Term::None || change.address.base != read.address.base) return false;
  const uint64_t inset =
      static_cast<uint64_t>(read.address.displacement) - static_cast<uint64_t>(change.address.displacement);
  return inset >= terms_.range(change.size).high && -inset >= ir::size_of(read.type);
}

// A private load chooses among only so many stores. What the older ones left is an unknown function of the address.
bool MemoryLog::forgets(const Read& read, const Change& change, size_t choices) const {
  constexpr size_t kMaxChoices[] = {16, 64, 1024};  // by Detail
  return choices >= kMaxChoices[static_cast<size_t>(detail_)] && change.kind == Change::Kind::Store &&
         read.type != ir::Scalar::Pointer && region_of(read.object) == kUnshared;
}

Term MemoryLog::read_before(const Read& read, size_t end) {
  launch_.context.deadline.enforce();
  const Region region = region_of(read.object);
  std::vector<Effect> effects;
  ++depth_;
  for (size_t index = end; index-- > 0 && (effects.empty() || !terms_.is_true(effects.back().when));) {
    const Change& change = changes_[index];
    const bool is_loop = change.kind == Change::Kind::LoopEnd;
    const bool is_barrier = change.kind == Change::Kind::Barrier;
    const bool applies = is_loop || (is_barrier ? change.region == region : read.sees(change) && !misses(read, change));
    if (applies && !summary_.guards.excludes(change.guard, read.guard)) {
      if (forgets(read, change, effects.size())) {
        effects.push_back({terms_.truth(true), unknown_bytes(read, change)});
        break;
      }
      Effect effect = is_loop      ? effect_of_loop(read, index)
                      : is_barrier ? effect_of_barrier(read, index)
                                   : effect_of_write(read, index);
      if (effect.when != Term::None) {
        effect.when = terms_.both(summary_.guards.condition(change.guard, read.guard), effect.when);
        effects.push_back(effect);
      }
    }
    if (is_loop) index = change.loop->begin;
  }
  --depth_;
  const bool is_covered = !effects.empty() && terms_.is_true(effects.back().when);
  Term value = is_covered ? effects.back().value : initial.read(read.object, read.address, read.type, read.guard);
  for (auto effect = effects.rbegin(); effect != effects.rend(); ++effect) {
    value = terms_.select(effect->when, effect->value, value);
  }
  return value;
}

Term MemoryLog::read_bytewise(const Read& read, size_t end) {
  const unsigned width = ir::size_of(read.type) * 8;
  Term value = terms_.constant(width, 0);
  for (unsigned shift = 0; shift < width; shift += 8) {
    Read byte = read;
    byte.type = ir::Scalar::I8;
    byte.address = displaced(terms_, read.address, shift / 8);
    const Term part = terms_.resize(read_before(byte, end), width);
    value = terms_.either(value, terms_.binary(ir::Op::Shl, part, terms_.constant(width, shift)));
  }
  return value;
}

MemoryLog::Effect MemoryLog::effect_of_write(const Read& read, size_t index) {
  constexpr unsigned kMaxCopies = 6;  // a chain of copies between objects could take exponential time to follow
  const Change& change = changes_[index];
  const unsigned size = ir::size_of(read.type);
  if (change.size == Term::None) return {terms_.truth(true), unknown_bytes(read, change)};
  const Term hits = overlap(terms_, read.address, terms_.constant(64, size), change.address, change.size);
  if (terms_.is_false(hits)) return {};
  if (change.kind == Change::Kind::Unknown || (change.kind == Change::Kind::Copy && depth_ > kMaxCopies)) {
    return {hits, unknown_bytes(read, change)};
  }

  const std::optional<uint64_t> bytes = terms_.constant_value(change.size);
  const Term inset = read.address.base == change.address.base
                         ? terms_.constant(64, static_cast<uint64_t>(read.address.displacement) -
                                                   static_cast<uint64_t>(change.address.displacement))
                         : terms_.sub(read.address.offset, change.address.offset);
  const std::optional<uint64_t> known_inset = terms_.constant_value(inset);
  const bool is_inside = bytes && known_inset && *known_inset < *bytes && size <= *bytes - *known_inset;
  const bool are_aligned =
      bytes && *bytes % size == 0 && is_aligned(read.address, size) && is_aligned(change.address, size);
  if (size > 1 && !is_inside && !are_aligned) return {hits, read_bytewise(read, index + 1)};

  if (change.kind == Change::Kind::Copy) {
    Read original = read;
    original.object = change.source;
    original.guard = change.guard;
    original.skips_additions = false;
    original.address = address_at(terms_, terms_.add(change.source_address.offset, inset));
    return {hits, read_before(original, index)};
  }
  if (change.kind == Change::Kind::Fill) {
    return {hits, terms_.mul(terms_.resize(change.value, size * 8), terms_.constant(size * 8, UINT64_MAX / 255))};
  }
  if (bytes == size) return {hits, change.value};
  const Term shift = terms_.resize(terms_.mul(inset, terms_.constant(64, 8)), terms_.width(change.value));
  return {hits, terms_.resize(terms_.binary(ir::Op::LShr, change.value, shift), size * 8)};
}

bool MemoryLog::loop_affects(const Read& read, size_t index) const {
  const size_t begin = changes_[index].loop->begin;
  const std::span<const Change> inside = changes().subspan(begin, index - begin);
  return std::any_of(inside.begin(), inside.end(), [&](const Change& change) { return read.sees(change); });
}

MemoryLog::Effect MemoryLog::effect_of_loop(const Read& read, size_t index) {
  const std::shared_ptr<ClosedLoop> loop = changes_[index].loop;
  Read inside = read;
  inside.guard = loop->header;
  if (!loop_affects(read, index)) return {};
  return {terms_.truth(true), terms_.substitute(read_before(inside, index), loop->at_exit)};
}

// The changes to the object that some work-item may have made since the barrier before this one.
std::vector<size_t> MemoryLog::writes_before_barrier(const Read& read, size_t index) const {
  const Change& barrier = changes_[index];
  std::vector<size_t> writes;
  while (index-- > 0) {
    const Change& change = changes_[index];
    const bool is_own = read.sees(change);
    const bool settles =
        change.kind == Change::Kind::Barrier ? change.region == barrier.region : is_own && change.is_settled;
    if (settles && summary_.guards.implies(barrier.guard, change.guard)) break;
    if (change.kind == Change::Kind::LoopEnd) {
      if (loop_affects(read, index)) writes.push_back(index);
      index = change.loop->begin;
    } else if (is_own) {
      writes.push_back(index);
    }
  }
  return writes;
}

MemoryLog::Effect MemoryLog::effect_of_barrier(const Read& read, size_t index) {
  constexpr size_t kMaxWriters = 4;
  const std::vector<size_t> writes = writes_before_barrier(read, index);
  if (writes.empty()) return {};
  Term value = unknown_bytes(read, changes_[index]);
  if (read.forwards > 0 && !ir::is_float(read.type) && writes.size() <= kMaxWriters) {
    for (const size_t write : writes) value = forward(read, index, write, value);
  }
  return {terms_.truth(true), value};
}

Term MemoryLog::forward(const Read& read, size_t barrier, size_t write, Term otherwise) {
  constexpr size_t kMaxTerms = 64;
  const Change& store = changes_[write];
  const GuardId barrier_guard = changes_[barrier].guard;
  const Term size = terms_.constant(64, ir::size_of(read.type));
  if (store.kind != Change::Kind::Store || store.size != size) return otherwise;
  for (const Change& later : changes().subspan(write, barrier - write)) {
    if (later.kind == Change::Kind::Barrier && later.region == changes_[barrier].region) return otherwise;
  }
  const std::vector<Term> guard = summary_.guards.conjuncts(store.guard, barrier_guard);
  Writer writer = guess_writer(launch_, {}, guard, store.address.offset, read.address.offset);
  const Term wrote = terms_.substitute(summary_.guards.condition(store.guard, barrier_guard), writer.substitution);
  const Term written_at = terms_.substitute(store.address.offset, writer.substitution);
  const Term miss = Sum::difference(terms_, written_at, read.address.offset).to_term(terms_, 64);
  const Term is_writer = terms_.both(terms_.both(writer.is_valid, wrote), terms_.eq(miss, terms_.constant(64, 0)));
  if (terms_.is_false(is_writer)) return otherwise;

  Read own = read;
  own.address = store.address;
  own.guard = summary_.guards.implies(store.guard, barrier_guard) ? store.guard : barrier_guard;
  own.forwards = read.forwards - 1;
  const Term seen = read_before(own, barrier);
  if (terms_.subterms(std::array{seen}).size() > kMaxTerms) return otherwise;
  return terms_.select(is_writer, terms_.substitute(seen, writer.substitution), otherwise);
}

}  // namespace clverify::checker::summary
