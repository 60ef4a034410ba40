#include "checker/checks/race_check.h"

#include <algorithm>
#include <bit>

namespace clverify::checker {
namespace {

AccessMode mode_of(const semantics::Access& access) {
  const ir::Instruction& instruction = access.instruction;
  const semantics::Object& object = access.memory[access.pointer.object];
  const bool is_image = object.image || (object.type == nullptr && !object.size);  // an open one has neither
  AccessMode mode{};
  mode.writes = access.writes;
  mode.is_atomic = instruction.op == ir::Op::Atomic;
  mode.is_volatile = !mode.is_atomic && instruction.flags.is_volatile;
  mode.channel = object.space == ir::Space::Local ? Channel::Local : is_image ? Channel::Image : Channel::Global;
  mode.scope = mode.is_atomic ? instruction.sync.scope : ir::Scope::Device;
  // An aligned volatile load is as atomic as OpenCL 1.x can say, and has device scope; no other volatile access is.
  const bool is_aligned_load = instruction.op == ir::Op::Load && access.location.offset % access.size == 0;
  if (mode.is_volatile && is_aligned_load) mode.is_atomic = true;
  return mode;
}

bool is_plain_write(const Record& record) { return record.mode.writes && !record.mode.is_atomic; }

// Whatever would race with `earlier` from now on, races with `later` too. A race with a plain write may be benign, so
// that stands only for other plain writes.
bool stands_for(const Record& later, const Record& earlier) {
  return later.mode == earlier.mode ||
         (is_plain_write(later) && is_plain_write(earlier) && (!later.mode.is_volatile || earlier.mode.is_volatile));
}

Race race_at(const semantics::Access& access, uint64_t cell, const Record& earlier, const Record& later) {
  const unsigned common = earlier.bytes & later.bytes;
  Race race{earlier, later, {access.location.object, cell * Shadow::kCellBytes + std::countr_zero(common)}};
  race.size = std::countr_one(common >> std::countr_zero(common));
  return race;
}

// Keeps one record like `next` from another member of its group, and one from another group. Whoever comes later is
// unordered with one of those three, or ordered after all that were dropped.
void drop_redundant(const Record& next, Records& records) {
  std::array<uint8_t, 2> covered{};
  for (Record& record : records) {
    if (record.mode != next.mode || is_copy(record.agent) || is_copy(next.agent)) continue;
    uint8_t& seen = covered[group_of(record.agent) == group_of(next.agent) ? 0 : 1];
    record.bytes &= ~(seen & next.bytes);
    seen |= record.bytes;
  }
}

}  // namespace

void RaceCheck::on_access(const semantics::Access& access) {
  if (access.is_stray || access.size == 0) return;
  Record next{&access.instruction, agent, state->order.now(), 0, mode_of(access)};
  uint64_t offset = access.location.offset;
  for (uint64_t left = access.size; left > 0;) {
    const uint64_t cell = offset / Shadow::kCellBytes;
    const uint64_t first = offset % Shadow::kCellBytes;
    const uint64_t count = std::min(left, Shadow::kCellBytes - first);
    next.bytes = static_cast<uint8_t>(((1U << count) - 1) << first);
    state->shadow.update(access.location.object, cell,
                         [&](Records& records) { check_cell(access, cell, next, records); });
    offset += count;
    left -= count;
    if (++work % (1 << 20) == 0) context_.deadline.enforce();
  }
}

void RaceCheck::check_cell(const semantics::Access& access, uint64_t cell, const Record& next, Records& records) {
  work += static_cast<int64_t>(records.size());
  Records overwritten;
  for (Record& earlier : records) {
    if ((earlier.bytes & next.bytes) == 0) continue;
    if (!is_ordered(earlier, next)) {
      if (conflict(earlier, next)) report(access, cell, earlier, next);
    } else if (remembers && stands_for(next, earlier)) {
      supersede(access, cell, earlier, next, overwritten);
    }
  }
  if (!remembers) return;
  records.insert(records.end(), overwritten.begin(), overwritten.end());
  if (has_only_barriers_) drop_redundant(next, records);
  records.push_back(next);
}

// One write of another value than memory's is kept, so that no store can seem to agree with all that it races with.
void RaceCheck::supersede(const semantics::Access& access, uint64_t cell, Record& earlier, const Record& next,
                          Records& overwritten) const {
  if (is_plain_write(earlier)) {
    Race rewrite = race_at(access, cell, earlier, next);
    compare_values(access, rewrite);
    if (rewrite.is_benign && earlier.mode.is_overwritten) return;
    if (!rewrite.is_benign && !earlier.mode.is_overwritten) {
      Record& kept = overwritten.emplace_back(earlier);
      kept.bytes &= next.bytes;
      kept.mode.is_overwritten = true;
    }
  }
  earlier.bytes &= ~next.bytes;
}

bool RaceCheck::is_ordered(const Record& earlier, const Record& later) const {
  const auto is_uncached = [](const Record& record) { return record.mode.is_volatile || record.mode.is_atomic; };
  const bool both_volatile = later.mode.channel == Channel::Global && is_uncached(earlier) && is_uncached(later);
  return state->order.knows(later.agent, earlier.agent, earlier.time,
                            both_volatile ? Channel::Volatile : later.mode.channel);
}

bool RaceCheck::conflict(const Record& earlier, const Record& later) const {
  if (!earlier.mode.writes && !later.mode.writes) return false;
  if (!earlier.mode.is_atomic || !later.mode.is_atomic) return true;
  return !state->order.share_scope(earlier.agent, later.agent,
                                   std::min<ir::Scope>(earlier.mode.scope, later.mode.scope));
}

Race::Cause RaceCheck::cause_of(const Record& earlier, const Record& later) const {
  const auto is_known_in = [&](Channel channel) {
    return state->order.knows(later.agent, earlier.agent, earlier.time, channel);
  };
  if (earlier.mode.is_atomic && later.mode.is_atomic) return Race::Cause::NarrowScope;
  if (later.mode.channel == Channel::Global && is_known_in(Channel::Volatile)) return Race::Cause::NotVolatile;
  return is_known_in(Channel::Local) || is_known_in(Channel::Global) ? Race::Cause::OtherAddressSpace
                                                                     : Race::Cause::Nothing;
}

// Memory still holds what the earlier write stored: any write since then either stored the same, or has raced too.
void RaceCheck::compare_values(const semantics::Access& access, Race& race) const {
  const auto byte_at = [&](semantics::Value pointer, uint64_t offset) {
    return access.memory.load(context_, semantics::Value::pointer(pointer.object, pointer.bits + offset),
                              ir::Scalar::I8);
  };
  const uint64_t first = race.location.offset - access.location.offset;
  const auto width = static_cast<unsigned>(access.size * 8);
  semantics::Value same = semantics::Value::of(1);
  if (access.stored != nullptr && race.earlier.instruction->op == ir::Op::Store &&
      race.size >= std::min<uint64_t>(access.size, 4)) {
    const semantics::Contents& contents = access.memory[access.location.object].contents;
    const semantics::Value old = contents.load(context_, access.location.offset, width / 8).value;
    semantics::Value stored = *access.stored;
    if (stored.object != semantics::kNoObject) stored = semantics::address_of(context_, stored);
    if (stored.is_symbolic) stored = context_.value_of(context_.terms.resize(stored.term(), width));
    same = context_.binary(ir::Op::Eq, width, old, stored);
  } else {
    for (uint64_t i = first; i < first + race.size; ++i) {
      semantics::Value byte = semantics::operand(access.process, 1);
      if (access.stored != nullptr) {
        byte = context_.binary(ir::Op::LShr, width, *access.stored, semantics::Value::of(i * 8));
        if (width > 8) byte = context_.apply({ir::Op::Trunc, 8, static_cast<uint8_t>(width)}, std::array{byte});
      } else if (access.instruction.op == ir::Op::Copy) {
        byte = byte_at(byte, i).value;
      } else if (access.instruction.op != ir::Op::Fill) {
        return;
      }
      const semantics::Value equal = context_.binary(ir::Op::Eq, 8, byte_at(access.pointer, i).value, byte);
      same = context_.binary(ir::Op::And, 1, same, equal);
    }
  }
  race.is_benign = !same.is_symbolic && same.bits != 0;
  if (same.is_symbolic) race.values_differ = context_.terms.negate(same.term());
}

void RaceCheck::report(const semantics::Access& access, uint64_t cell, const Record& earlier, const Record& later) {
  const auto [first, second] = std::minmax(earlier.instruction, later.instruction, std::less());
  if (reported_.contains({first, second, false})) return;
  Race race = race_at(access, cell, earlier, later);
  if (is_plain_write(earlier) && is_plain_write(later)) {
    compare_values(access, race);
    if (earlier.mode.is_overwritten) {
      // A value unlike memory's races with the write that memory holds, and is reported there.
      if (!race.is_benign && race.values_differ == smt::Term::None) return;
      race.is_benign = false;
      race.values_differ = smt::Term::None;
    } else if (race.values_differ != smt::Term::None && !may_hold(race.values_differ)) {
      race.is_benign = true;
      race.values_differ = smt::Term::None;
    }
  }
  if (!reported_.emplace(first, second, race.is_benign).second) return;
  race.cause = cause_of(earlier, later);
  listener_(race, access);
}

}  // namespace clverify::checker
