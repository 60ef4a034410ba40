// Each visit to the header is remembered on its path. The state is compared with the most similar earlier visit, and
// whatever differs is freed: a scalar becomes any value in the direction in which it moved, and a large object becomes
// lazy. If a later visit differs from that general state only in what is free, it adds nothing, and its path ends.
// Buffers that swap roles in each iteration are closed by the visit before last.
#include "checker/host/recurrence.h"

#include <algorithm>
#include <map>

#include "checker/host/kernel_results.h"
#include "checker/host/lazy.h"

namespace clverify::checker::host {

// A register, some bytes of an object, or with type Void the whole object.
struct Spot {
  size_t frame = 0;
  ir::ValueId id = ir::kNone;
  ObjectId object = semantics::kNoObject;
  uint64_t offset = 0;
  ir::Scalar type = ir::Scalar::Void;

  auto operator<=>(const Spot&) const = default;
};

using FreeSpots = std::map<Spot, smt::Range>;

struct Visit {
  Machine machine;
  models::opencl::Runtime runtime;
  std::shared_ptr<const Visit> base;  // that it was made more general than, if it was
  FreeSpots free;
  unsigned number = 0;
};

namespace {

constexpr unsigned kBlameToBeRestless = 3;
constexpr uint64_t kCallsToSeemEndless = 1 << 20;
constexpr uint64_t kStallsStepped = 1 << 14;
constexpr unsigned kNestingToSeemEndless = 12;
constexpr unsigned kMostVisits = 32;
constexpr uint64_t kLargestObjectByScalars = 512;

class StateComparison {
 public:
  StateComparison(Session& session, const Machine& now, const Machine& earlier)
      : session_(session), now_(now), earlier_(earlier) {}

  // Nullopt unless they stand at the same place, with the same objects among the first `object_count`.
  std::optional<std::vector<Spot>> differences(size_t object_count) {
    const auto stands_alike = [](const semantics::Frame& a, const semantics::Frame& b) {
      return a.function == b.function && a.position == b.position && a.allocations == b.allocations &&
             a.variadic == b.variadic;
    };
    if (!std::ranges::equal(now_.process.stack, earlier_.process.stack, stands_alike) ||
        now_.library != earlier_.library || now_.interrupted || earlier_.interrupted || now_.exit_status) {
      return std::nullopt;
    }
    for (size_t frame = 0; frame < now_.process.stack.size(); ++frame) compare_frame(frame);
    for (ObjectId id = 1; id < object_count; ++id) {
      if (now_.memory.shares(earlier_.memory, id) || !earlier_.memory[id].is_live) continue;
      if (!now_.memory[id].is_live || now_.memory[id].size != earlier_.memory[id].size) return std::nullopt;
      compare_object(id);
    }
    return std::move(spots_);
  }

 private:
  void compare_frame(size_t index) {
    const semantics::Frame& frame = now_.process.stack[index];
    const ir::Function& function = *frame.function;
    const ir::BlockId block = semantics::next_instruction(frame).block;
    const std::vector<ir::ValueId>& order = function.blocks[block].instructions;
    const auto next = std::ranges::find(order, semantics::next_value(frame));
    for (ir::ValueId id = 0; id < function.instructions.size(); ++id) {
      if (frame.registers[id] == earlier_.process.stack[index].registers[id]) continue;
      const bool is_live = function[id].block == block ? std::find(order.begin(), next, id) != next
                                                       : session_.flows.is_live(function, id, block);
      if (is_live && function[id].type != ir::Scalar::Void) spots_.push_back({index, id, {}, 0, function[id].type});
    }
  }

  void compare_object(ObjectId id) {
    const semantics::Object& object = now_.memory[id];
    const semantics::Contents& old = earlier_.memory[id].contents;
    const uint64_t size = object.size.value_or(UINT64_MAX);
    if (size > kLargestObjectByScalars || object.space != ir::Space::Generic) {
      if (object.contents.hash() != old.hash()) spots_.push_back({.object = id});
      return;
    }
    for (uint64_t offset = 0; offset < size;) {
      ir::Scalar type = object.contents.load(session_.context, offset, 1).tag.type;
      if (ir::size_of(type) <= 1 || offset + ir::size_of(type) > size) type = ir::Scalar::I8;
      if (object.contents.load(session_.context, offset, ir::size_of(type)).value !=
          old.load(session_.context, offset, ir::size_of(type)).value) {
        spots_.push_back({0, ir::kNone, id, offset, type});
      }
      offset += ir::size_of(type);
    }
  }

  Session& session_;
  const Machine& now_;
  const Machine& earlier_;
  std::vector<Spot> spots_;
};

Value value_in(Session& session, const Machine& machine, const Spot& spot) {
  if (spot.id != ir::kNone) return machine.process.stack[spot.frame].registers[spot.id];
  return machine.memory.load(session.context, Value::pointer(spot.object, spot.offset), spot.type).value;
}

bool lies_in(Session& session, const Machine& machine, const Spot& spot, smt::Range range) {
  if (spot.type == ir::Scalar::Void || range.high - range.low >= all_values(spot.type).high) return true;
  smt::Terms& terms = session.terms;
  const unsigned width = ir::width_of(spot.type);
  const Term value = session.context.term_of(value_in(session, machine, spot), width);
  const Term is_inside = terms.both(terms.ule(terms.constant(width, range.low), value),
                                    terms.ule(value, terms.constant(width, range.high)));
  return session.solver.proves(machine.facts, is_inside, smt::Effort::Cheap);
}

bool covers(Session& session, const Visit& general, const Machine& machine) {
  if (!general.base) return false;
  const auto spots =
      StateComparison(session, machine, general.machine).differences(general.machine.memory.object_count());
  const auto is_free = [&](const Spot& spot) { return general.free.contains(spot); };
  const auto fits = [&](const auto& free) { return lies_in(session, machine, free.first, free.second); };
  return spots && std::ranges::all_of(*spots, is_free) && std::ranges::all_of(general.free, fits) &&
         session.runtime->is_like(machine.memory, general.runtime, general.machine.memory, general.base->runtime);
}

// A counter is guessed to keep its direction and to stay far from overflow, and failing that, to keep its sign.
smt::Range range_for(Session& session, const Machine& machine, const Visit& base, const Spot& spot) {
  if (spot.type == ir::Scalar::Void) return {};
  const smt::Range all = all_values(spot.type);
  if (const auto old = base.free.find(spot); old != base.free.end()) {
    if (lies_in(session, machine, spot, old->second)) return old->second;
    return old->second.high == all.high / 4 ? smt::Range{old->second.low, all.high / 2} : all;
  }
  const Value now = value_in(session, machine, spot);
  const Value before = value_in(session, base.machine, spot);
  const bool counts = !ir::is_float(spot.type) && spot.type != ir::Scalar::Pointer && !now.is_symbolic &&
                      !before.is_symbolic && std::max(now.bits, before.bits) <= all.high / 2;
  if (!counts) return all;
  if (now.bits <= before.bits) return {0, now.bits};
  return {now.bits, now.bits < all.high / 4 ? all.high / 4 : all.high / 2};
}

FreeSpots make_free(Session& session, Machine& machine, const Visit& base, std::vector<Spot> spots) {
  for (const auto& [spot, range] : base.free) spots.push_back(spot);
  FreeSpots free;
  for (const Spot& spot : spots) free[spot] = range_for(session, machine, base, spot);
  const bool is_led = session.results.lead(machine);
  for (const auto& [spot, range] : free) {
    if (spot.type == ir::Scalar::Void) {
      semantics::Object& object = machine.memory.edit(spot.object);
      const bool has_results = is_led || session.results.are_in(object.contents, {0, object.size.value_or(0)});
      object.contents = semantics::Contents(lazy_run(session.context, lazy_name(object.name, has_results)));
      continue;
    }
    const std::string name =
        lazy_name("a value in a loop", is_led || session.results.are_in(value_in(session, machine, spot)));
    const Value any = some_value(session.context, name, spot.type, range);
    if (spot.id != ir::kNone) {
      machine.process.stack[spot.frame].registers[spot.id] = any;
    } else {
      machine.memory.store(session.context, Value::pointer(spot.object, spot.offset), spot.type, any, {spot.type});
    }
  }
  machine.is_certain = false;
  return free;
}

}  // namespace

void Recurrences::on_api_call(Machine& machine, bool blames_forks) {
  const bool has_forked = std::exchange(machine.facts_at_last_call, machine.facts.size()) < machine.facts.size();
  const bool seems_endless = session_.evidence.api_calls % kCallsToSeemEndless == 0;
  if (!(has_forked && blames_forks) && !seems_endless) return;
  blame(machine, seems_endless ? kBlameToBeRestless : 1);
}

// The arms that call OpenCL wait for their turn, so their loop would not be blamed until it is too late.
void Recurrences::on_fork(const Machine& machine) {
  if (session_.nesting >= kNestingToSeemEndless) blame(machine, kBlameToBeRestless);
}

void Recurrences::blame(const Machine& machine, unsigned weight) {
  for (const semantics::Frame& frame : machine.process.stack) {
    for (const ir::BlockId header : session_.flows.headers_around(frame)) {
      if ((blame_[&frame.function->blocks[header]] += weight) < kBlameToBeRestless) continue;
      session_.interpreter.set_breakpoint(*frame.function, header, true);
    }
  }
}

bool Recurrences::on_stall(Machine& machine, models::opencl::Stall stall, bool is_hasty) {
  if (stall == models::opencl::Stall::Held) {
    const std::shared_ptr<const Visit> last = std::exchange(machine.last_held_poll, nullptr);
    machine.last_held_poll = std::make_shared<const Visit>(Visit{machine, *session_.runtime});
    if (!last || last->machine.draws != machine.draws) return false;
    const auto spots = StateComparison(session_, machine, last->machine).differences(machine.memory.object_count());
    return spots && spots->empty() &&
           session_.runtime->is_like(machine.memory, last->runtime, last->machine.memory, last->runtime);
  }
  // A path whose answers were fixed is there to confirm a fault, so it is stepped through.
  if (machine.is_certain) return false;
  const bool has_forked = std::exchange(machine.facts_at_last_stall, machine.facts.size()) < machine.facts.size();
  const uint64_t earlier_stalls = machine.stalls++;
  if (!is_hasty && earlier_stalls < kStallsStepped && (earlier_stalls == 0 || !has_forked)) return false;
  machine.has_stalled = true;
  for (const semantics::Frame& frame : machine.process.stack) {
    for (const ir::BlockId header : session_.flows.headers_around(frame)) {
      session_.interpreter.set_breakpoint(*frame.function, header, true);
    }
  }
  return false;
}

bool Recurrences::is_restless(const Machine& machine) const {
  if (machine.has_stalled) return true;
  const auto found = blame_.find(&machine.frame().function->blocks[machine.instruction().block]);
  return found != blame_.end() && found->second >= kBlameToBeRestless;
}

bool Recurrences::is_covered(Machine& machine) {
  machine.has_stalled = false;
  const unsigned number = machine.last_visit ? machine.last_visit->number + 1 : 0;
  if (number >= kMostVisits) return false;
  std::shared_ptr<const Visit> base;
  std::vector<Spot> spots;
  const auto pointers_in = [](const std::vector<Spot>& all) {
    return std::ranges::count(all, ir::Scalar::Pointer, &Spot::type);
  };
  unsigned candidates = 0;
  for (auto visit = machine.last_visit; visit; visit = visit->machine.last_visit) {
    if (covers(session_, *visit, machine)) return true;
    auto found = StateComparison(session_, machine, visit->machine).differences(visit->machine.memory.object_count());
    if (!found) continue;
    ++candidates;
    if (base && pointers_in(*found) >= pointers_in(spots)) continue;
    if (!session_.runtime->is_like(machine.memory, visit->runtime, visit->machine.memory, visit->runtime, true))
      continue;
    base = visit;
    spots = std::move(*found);
  }
  // With one candidate, buffers that swap would look as if they changed for good.
  if (candidates < 2 && pointers_in(spots) > 0) base.reset();
  FreeSpots free;
  if (base) {
    free = make_free(session_, machine, *base, std::move(spots));
    session_.runtime->forget_changed_arguments(base->runtime, session_.context);
  }
  machine.last_visit = std::make_shared<const Visit>(Visit{machine, *session_.runtime, base, std::move(free), number});
  return false;
}

}  // namespace clverify::checker::host
