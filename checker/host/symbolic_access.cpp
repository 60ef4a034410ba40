// The solver is asked whether the access can leave its object. Within the object, the offset's range and low bits say
// where it may land. With few such places the access is exact, by cases; with many, a load gives a value in the range
// of what is there, and a store makes them all lazy.
#include "checker/host/symbolic_access.h"

#include <fmt/format.h>

#include <algorithm>

#include "checker/host/kernel_results.h"
#include "checker/host/lazy.h"

namespace clverify::checker::host {
namespace {

constexpr uint64_t kMostCases = 64;
constexpr uint64_t kScalarsProbed = 1 << 12;
constexpr uint64_t kScalarsSurveyed = 1 << 20;

// Where in its object an access may land.
struct Reach {
  Value first;                             // a pointer, as the program has it
  ObjectId object = semantics::kNoObject;  // with views followed, as are the offsets
  Value offset;
  Offsets offsets;
  ByteRange hull;
  bool is_safe = false;  // it stays in bounds, or else that is reported

  bool is_exact(const Session& session) const { return session.trial == nullptr && offsets.count() <= kMostCases; }
};

// Narrows the offsets to those with the right low bits.
std::optional<Offsets> aligned_offsets(const smt::Terms& terms, Term offset, uint64_t low, uint64_t high) {
  uint64_t residue = 0;
  const smt::Node& node = terms.node(offset);
  if (node.kind == smt::NodeKind::Operation && node.operation.op == ir::Op::Add &&
      terms.constant_value(node.operands[1])) {
    residue = terms.node(node.operands[1]).bits;
    offset = node.operands[0];
  }
  const uint64_t ones = terms.possible_ones(offset) | uint64_t{1} << 32;
  const uint64_t stride = ones & -ones;
  const uint64_t first = low + ((residue - low) & (stride - 1));
  if (first > high) return std::nullopt;
  return Offsets{first, first + (high - first) / stride * stride, stride};
}

// Whether it can be taken to stay in bounds, because it does or else that is reported.
bool check_bounds(Session& session, Term offset, Term length, uint64_t size, bool writes, const std::string& name) {
  smt::Terms& terms = session.terms;
  const Term end = terms.constant(64, size);
  const Term fits = terms.either(terms.both(terms.ule(length, end), terms.ule(offset, terms.sub(end, length))),
                                 terms.eq(length, terms.constant(64, 0)));
  session.suspect(Kind::OutOfBounds, terms.negate(fits),
                  [&] { return fmt::format("this may {} outside `{}`", writes ? "write" : "read", name); });
  return terms.is_true(fits) || !session.evidence.ignores(Kind::OutOfBounds, &session.machine->instruction());
}

// In a trial, an access to one of several rows. What it reads is arbitrary, and what it writes is noted for the end.
bool accesses_row(Session& session, Value pointer, Value bytes, bool writes) {
  if (session.trial == nullptr || !pointer.is_symbolic || pointer.object != semantics::kNoObject) return false;
  if (session.trial->is_probe) return true;
  const std::optional<RowTables::Place> place = session.row_tables.place_of(session.terms, pointer.term());
  if (!place) return false;
  const Rows& rows = *place->rows;
  const auto needs_closer_look = [&](ObjectId row) {
    const semantics::Object& object = session.machine->memory[row];
    return session.runtime->watches(row) || !object.is_live || (writes && !object.is_writable);
  };
  if (std::ranges::any_of(rows.objects, needs_closer_look)) return false;
  const Term length = session.context.term_of(bytes, 64);
  if (!check_bounds(session, place->offset, length, rows.least_size, writes, "a row") && writes) return false;
  const smt::Range starts = session.terms.range(place->offset);
  const auto clipped = [&](uint64_t offset) { return std::min(offset, rows.least_size); };
  const ByteRange hull{clipped(starts.low), clipped(clipped(starts.high) + clipped(session.terms.range(length).high))};
  if (writes) {
    session.trial->row_writes.push_back({place->rows, hull});
  } else {
    session.count_if_results(Value::pointer(rows.objects.back(), hull.begin), hull.size());
  }
  return true;
}

// Checks the bounds. Nullopt if the access is stray or empty in every case, or goes to one of several rows.
std::optional<Reach> reach_of(Session& session, Value pointer, Value bytes, bool writes) {
  if (accesses_row(session, pointer, bytes, writes)) return std::nullopt;
  smt::Terms& terms = session.terms;
  const semantics::Memory& memory = session.machine->memory;
  const semantics::Object& object = memory[pointer.object];
  const Term offset = session.context.term_of(pointer, 64);
  if ((pointer.object == semantics::kNoObject && pointer.is_symbolic) || !object.size) throw NeedsValue{offset};
  session.overhead += kStepsPerQuestion;

  const semantics::Location base = memory.locate(Value::pointer(pointer.object));
  const bool is_there = object.is_live && memory[base.object].is_live && (object.is_writable || !writes);
  const uint64_t size = is_there ? *object.size : 0;
  const Term length = session.context.term_of(bytes, 64);
  const bool is_safe = check_bounds(session, offset, length, size, writes, object.name);
  const smt::Range lengths = terms.range(length);
  const smt::SignedRange starts = terms.signed_range(offset);
  if (lengths.high == 0 || std::max<uint64_t>(lengths.low, 1) > size || starts.high < 0) return std::nullopt;
  const std::optional<Offsets> offsets = aligned_offsets(terms, offset, std::max<int64_t>(starts.low, 0),
                                                         std::min<uint64_t>(starts.high, size - lengths.low));
  if (!offsets) return std::nullopt;
  Reach reach{Value::pointer(pointer.object, offsets->first), base.object};
  reach.offset = session.context.value_of(terms.add(offset, terms.constant(64, base.offset)));
  reach.offsets = {offsets->first + base.offset, offsets->last + base.offset, offsets->stride};
  reach.hull = {reach.offsets.first, base.offset + offsets->last + std::min(lengths.high, size - offsets->last)};
  reach.is_safe = is_safe;
  if (!writes) session.note_read(reach.first, reach.hull.size());
  return reach;
}

Value lands_at(Session& session, const Reach& reach, uint64_t offset) {
  return session.context.binary(ir::Op::Eq, 64, reach.offset, Value::of(offset));
}

void note_unset_read(Session& session, const Reach& reach, ByteRange unset) {
  session.blur();
  if (session.trial == nullptr || !session.settings.kinds.contains(Kind::Uninitialized)) return;
  smt::Terms& terms = session.terms;
  const Term distance = terms.sub(session.context.term_of(reach.offset, 64), terms.constant(64, unset.begin));
  session.trial->unset_reads.emplace_back(session.machine->facts)
      .push_back(terms.ult(distance, terms.constant(64, unset.size())));
}

Value load_by_cases(Session& session, const Reach& reach, ir::Scalar type) {
  const auto load_at = [&](uint64_t offset) {
    const Value value = session.machine->memory.load(session.context, Value::pointer(reach.object, offset), type).value;
    if (session.context.is_unset(value)) session.blur();
    return value;
  };
  Value result = load_at(reach.offsets.last);
  for (uint64_t at = reach.offsets.first; at < reach.offsets.last; at += reach.offsets.stride) {
    result = session.context.select(ir::width_of(type), lands_at(session, reach, at), load_at(at), result);
  }
  return result;
}

// A table of pointers into one object, such as the rows of a matrix, gives a pointer into that object.
Value load_some_pointer(Session& session, Value pointer, const Reach& reach) {
  const semantics::Object& table = session.machine->memory[reach.object];
  const smt::Range addresses =
      survey(session.context, table.contents, reach.offsets, ir::Scalar::Pointer, kScalarsSurveyed).values;
  const ObjectId object = semantics::object_near(addresses.low);
  const uint64_t base = semantics::address_of_object(object);
  if (object == semantics::kNoObject || object != semantics::object_near(addresses.high) || addresses.low < base) {
    if (session.trial == nullptr) throw NeedsValue{pointer.term()};
    const std::optional<Value> row = session.row_tables.load(session.context, session.machine->memory, reach.object,
                                                             reach.offsets, session.trial->is_probe);
    if (!row) throw NeedsValue{pointer.term()};
    return *row;
  }
  if (reach.is_exact(session)) return load_by_cases(session, reach, ir::Scalar::Pointer);
  Value result =
      some_value(session.context, table.name, ir::Scalar::I64, {addresses.low - base, addresses.high - base});
  result.object = object;
  return result;
}

void store_by_cases(Session& session, const Reach& reach, ir::Scalar type, Value value) {
  semantics::Context& context = session.context;
  semantics::Memory& memory = session.machine->memory;
  for (uint64_t at = reach.offsets.first; at <= reach.offsets.last; at += reach.offsets.stride) {
    const Value place = Value::pointer(reach.object, at);
    const semantics::Loaded old = memory.load(context, place, type);
    if (context.is_unset(old.value)) session.blur();
    const Value updated = context.select(ir::width_of(type), lands_at(session, reach, at), value, old.value);
    memory.store(context, place, type, updated, old.tag.type == type ? old.tag : semantics::Tag{});
  }
}

void write_lazily(Session& session, const Reach& reach, Write write) {
  // A write that is sure in one iteration of a loop is not sure of any one place.
  Write somewhere{write.object, write.hull, write.type, write.values, write.is_aligned};
  somewhere.is_result = write.is_result;
  const bool is_probe = session.trial != nullptr && session.trial->is_probe;
  if (!is_probe && apply_lazily(session.context, session.results, session.machine->memory, {&somewhere, 1}) &&
      session.trial == nullptr) {
    session.blur();
  }
  session.note_write(reach.first, std::move(write));
}

bool are_concrete(Value pointer, Value bytes) { return !pointer.is_symbolic && !bytes.is_symbolic; }

}  // namespace

Value load_anywhere(Session& session, Value pointer, ir::Scalar type) {
  Machine& machine = *session.machine;
  pointer = session.settled(pointer);
  if (!pointer.is_symbolic) return session.interpreter.load(machine.memory, machine.process, pointer, type);
  const uint64_t earlier_reads = session.reads_of_results;
  const std::optional<Reach> reach = reach_of(session, pointer, Value::of(ir::size_of(type)), false);
  const bool gives_result = session.reads_of_results != earlier_reads || session.results.are_in(pointer);
  if (!reach || !reach->is_safe) {
    return session.context.approximation(gives_result ? lazy_name("a row", true) : "a value in memory",
                                         ir::width_of(type));
  }
  if (type == ir::Scalar::Pointer) return load_some_pointer(session, pointer, *reach);
  if (reach->is_exact(session)) return load_by_cases(session, *reach, type);
  const semantics::Object& object = machine.memory[reach->object];
  const bool is_probe = session.trial != nullptr && session.trial->is_probe;
  const Survey found =
      survey(session.context, object.contents, reach->offsets, type, is_probe ? kScalarsProbed : kScalarsSurveyed);
  if (found.unset && !is_probe) note_unset_read(session, *reach, *found.unset);
  return some_value(session.context, lazy_name(object.name, gives_result), type,
                    type == ir::Scalar::Bool ? all_values(type) : found.values);
}

void store_anywhere(Session& session, Value pointer, ir::Scalar type, Value value) {
  Machine& machine = *session.machine;
  pointer = session.settled(pointer);
  if (!pointer.is_symbolic) return session.interpreter.store(machine.memory, machine.process, pointer, type, value);
  if (type == ir::Scalar::Pointer) throw NeedsValue{pointer.term()};
  const unsigned size = ir::size_of(type);
  const std::optional<Reach> reach = reach_of(session, pointer, Value::of(size), true);
  if (!reach) return;
  if (session.context.is_unset(value)) session.blur();
  const bool is_aligned = reach->offsets.first % size == 0 && reach->offsets.stride % size == 0;
  Write write{reach->object, reach->hull,    type,          range_of(session.context, value, type),
              is_aligned,    reach->is_safe, reach->offset, size};
  write.is_result = session.results.are_in(value) || session.results.are_in(pointer);
  if (!reach->is_exact(session)) return write_lazily(session, *reach, std::move(write));
  store_by_cases(session, *reach, type, value);
  session.note_write(reach->first, std::move(write));
}

bool read_anywhere(Session& session, Value pointer, Value bytes) {
  Machine& machine = *session.machine;
  if (are_concrete(pointer, bytes)) {
    if (bytes.bits == 0) return true;
    if (!session.interpreter.announce(machine.memory, machine.process, pointer, bytes.bits, false)) return false;
    session.count_if_results(pointer, bytes.bits);
    return true;
  }
  reach_of(session, session.settled(pointer), bytes, false);
  return false;
}

void scramble_anywhere(Session& session, Value destination, Value bytes, bool is_result) {
  Machine& machine = *session.machine;
  destination = session.settled(destination);
  if (are_concrete(destination, bytes)) {
    if (bytes.bits != 0 &&
        session.interpreter.announce(machine.memory, machine.process, destination, bytes.bits, true)) {
      const std::string name = lazy_name(machine.memory[destination.object].name, is_result);
      machine.memory.fill(destination, bytes.bits, lazy_run(session.context, name));
    }
  } else if (const std::optional<Reach> reach = reach_of(session, destination, bytes, true)) {
    write_lazily(session, *reach,
                 {.object = reach->object,
                  .hull = reach->hull,
                  .is_sure = reach->is_safe && !bytes.is_symbolic,
                  .offset = reach->offset,
                  .size = bytes.bits,
                  .is_result = is_result});
  }
}

void copy_anywhere(Session& session, Value destination, Value source, Value bytes) {
  Machine& machine = *session.machine;
  destination = session.settled(destination);
  source = session.settled(source);
  if (are_concrete(destination, bytes) && !source.is_symbolic) {
    return session.interpreter.copy(machine.memory, machine.process, destination, source, bytes.bits);
  }
  const uint64_t earlier_reads = session.reads_of_results;
  read_anywhere(session, source, bytes);
  scramble_anywhere(session, destination, bytes, session.reads_of_results != earlier_reads);
}

void fill_anywhere(Session& session, Value destination, Value byte, Value bytes) {
  Machine& machine = *session.machine;
  if (!are_concrete(destination, bytes) || byte.is_symbolic) {
    return scramble_anywhere(session, destination, bytes, session.results.are_in(byte));
  }
  if (bytes.bits != 0 && session.interpreter.announce(machine.memory, machine.process, destination, bytes.bits, true)) {
    machine.memory.fill(destination, bytes.bits,
                        session.context.is_unset(byte)
                            ? semantics::Run::unset(byte.taint)
                            : lazy_run(session.context, "", ir::Scalar::I8, {byte.bits, byte.bits}));
  }
}

}  // namespace clverify::checker::host
