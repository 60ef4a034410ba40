// Live registers, and the bytes that either machine has written, become a choice on the first one's facts. Long
// stretches become lazy instead. Machines stay apart if a live pointer names different objects, if they differ in which
// objects exist, or in the state of the C library.
#include "checker/host/merge.h"

#include <algorithm>
#include <cstring>

#include "checker/host/kernel_results.h"
#include "checker/host/lazy.h"

namespace clverify::checker::host {
namespace {

constexpr uint64_t kMostBytesChosen = 256;

bool can_choose(Value a, Value b, ir::Scalar type) {
  return a == b || (a.object == b.object && (type != ir::Scalar::Pointer || a.object != semantics::kNoObject));
}

class Merger {
 public:
  Merger(Session& session, Machine& kept, const Machine& other, Parting parting)
      : session_(session), context_(session.context), kept_(kept), other_(other), parting_(parting) {}

  bool try_merge() {
    if (kept_.has_lost_writes || other_.has_lost_writes || kept_.library != other_.library ||
        kept_.frame().allocations != other_.frame().allocations || !find_registers() || !can_merge_writes(kept_) ||
        !can_merge_writes(other_)) {
      return false;
    }
    const Term guard = guard_of(kept_);
    guard_ = context_.value_of(guard);
    merge_registers();
    merge_memory();
    merge_logs();
    kept_.facts.resize(parting_.facts);
    kept_.facts.push_back(session_.terms.either(guard, guard_of(other_)));
    kept_.known.clear();
    for (const auto& draw : other_.draws) {
      const auto same = std::ranges::find_if(kept_.draws, [&](const auto& own) { return own.first == draw.first; });
      if (same == kept_.draws.end()) {
        kept_.draws.push_back(draw);
      } else {
        same->second = std::max(same->second, draw.second);
      }
    }
    return true;
  }

 private:
  std::span<const Write> writes_of(const Machine& machine) const {
    return std::span(machine.writes).subspan(parting_.writes);
  }

  Term guard_of(const Machine& machine) {
    Term guard = session_.terms.truth(true);
    for (const Term fact : std::span(machine.facts).subspan(parting_.facts)) guard = session_.terms.both(guard, fact);
    return guard;
  }

  bool find_registers() {
    const semantics::Frame& frame = kept_.frame();
    const ir::Function& function = *frame.function;
    const ir::BlockId block = kept_.instruction().block;
    for (ir::ValueId id = 0; id < function.instructions.size(); ++id) {
      const Value& theirs = other_.frame().registers[id];
      if (std::memcmp(&frame.registers[id], &theirs, sizeof theirs) == 0) continue;
      if (function[id].type == ir::Scalar::Void || !session_.flows.is_live(function, id, block)) continue;
      if (!can_choose(frame.registers[id], theirs, function[id].type)) return false;
      registers_.push_back(id);
    }
    return true;
  }

  bool can_merge_writes(const Machine& writer) {
    return std::ranges::all_of(writes_of(writer), [&](const Write& write) {
      const bool is_live = kept_.memory[write.object].is_live;
      if (is_live != other_.memory[write.object].is_live) return false;
      if (!is_live) return true;
      if (write.is_allocation) return false;
      if (write.type != ir::Scalar::Pointer) return true;
      const Value place = Value::pointer(write.object, write.hull.begin);
      return can_choose(kept_.memory.load(context_, place, write.type).value,
                        other_.memory.load(context_, place, write.type).value, write.type);
    });
  }

  Value choose(Value ours, Value theirs, ir::Scalar type) {
    if (context_.is_unset(ours) != context_.is_unset(theirs)) session_.blur();
    return context_.select(ir::width_of(type), guard_, ours, theirs);
  }

  void merge_registers() {
    semantics::Frame& frame = kept_.process.stack.back();
    for (const ir::ValueId id : registers_) {
      frame.registers[id] = choose(frame.registers[id], other_.frame().registers[id], (*frame.function)[id].type);
    }
  }

  void merge_scalar(Value place, ir::Scalar type) {
    const semantics::Loaded ours = kept_.memory.load(context_, place, type);
    const semantics::Loaded theirs = other_.memory.load(context_, place, type);
    if (ours.value == theirs.value) return;
    const semantics::Tag tag = ours.tag == theirs.tag ? ours.tag : semantics::Tag{};
    kept_.memory.store(context_, place, type, choose(ours.value, theirs.value, type), tag);
  }

  // Making the other's long writes lazily leaves what the first has there as one of the possibilities.
  void merge_memory() {
    std::vector<Write> long_writes;
    for (const Machine* writer : {static_cast<const Machine*>(&kept_), &other_}) {
      for (const Write& write : writes_of(*writer)) {
        if (!kept_.memory[write.object].is_live) continue;
        if (write.hull.size() > kMostBytesChosen) {
          long_writes.push_back(writer == &other_ ? unsure(write) : as_the_other_has(write));
          continue;
        }
        const ir::Scalar type = write.is_cell() || write.is_aligned ? write.type : ir::Scalar::I8;
        for (uint64_t at = write.hull.begin; at < write.hull.end; at += ir::size_of(type)) {
          merge_scalar(Value::pointer(write.object, at), type);
        }
      }
    }
    if (!long_writes.empty() && session_.results.are_in(guard_)) {
      for (Write& write : long_writes) write.is_result = true;
    }
    if (apply_lazily(context_, session_.results, kept_.memory, long_writes) && session_.trial == nullptr)
      session_.blur();
  }

  static Write unsure(Write write) {
    write.is_sure = false;
    return write;
  }

  Write as_the_other_has(const Write& write) {
    Write old{write.object, write.hull, write.is_aligned ? write.type : ir::Scalar::Void, {}, write.is_aligned};
    const semantics::Contents& contents = other_.memory[write.object].contents;
    old.is_result = session_.results.are_in(contents, write.hull);
    if (session_.trial == nullptr && has_unset_run(contents, write.hull)) session_.blur();
    if (old.type == ir::Scalar::Void) return old;
    const unsigned size = ir::size_of(old.type);
    old.values = survey(context_, contents, {write.hull.begin, write.hull.end - size, size}, old.type, 1024).values;
    return old;
  }

  // A write stays sure if the other machine has surely made it too.
  void merge_logs() {
    const std::span<const Write> theirs = writes_of(other_);
    for (Write& write : std::span(kept_.writes).subspan(parting_.writes)) {
      write.is_sure = write.is_sure && std::ranges::any_of(theirs, [&](const Write& twin) {
                        return twin.is_sure && twin.object == write.object && twin.offset == write.offset &&
                               twin.size == write.size && twin.repeats == write.repeats;
                      });
    }
    std::ranges::transform(theirs, std::back_inserter(kept_.writes), unsure);
  }

  Session& session_;
  semantics::Context& context_;
  Machine& kept_;
  const Machine& other_;
  Parting parting_;
  Value guard_;
  std::vector<ir::ValueId> registers_;  // that are live, and differ
};

}  // namespace

std::vector<Machine> merge_machines(Session& session, std::vector<Machine> machines, Parting parting) {
  std::vector<Machine> merged;
  for (Machine& machine : machines) {
    const auto absorbs = [&](Machine& kept) { return Merger(session, kept, machine, parting).try_merge(); };
    if (std::ranges::none_of(merged, absorbs)) merged.push_back(std::move(machine));
  }
  return merged;
}

}  // namespace clverify::checker::host
