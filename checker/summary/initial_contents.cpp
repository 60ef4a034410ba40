// Open contents are a function of the offset. A buffer that the host filled is first taken to hold anything, so that
// the proof serves other launches too. A table is known exactly if it is short or rises evenly, and otherwise by the
// range of its values.
#include "checker/summary/initial_contents.h"

#include <algorithm>

#include "checker/summary/sum.h"
#include "semantics/survey.h"
#include "smt/bounds.h"

namespace clverify::checker::summary {

using semantics::ObjectId;
using semantics::Run;
using smt::Term;

constexpr uint64_t kMostLazyEntries = 256;  // each would be a term

Term InitialContents::read(ObjectId id, const Address& address, ir::Scalar type, GuardId guard) {
  const semantics::Object& object = summary_.memory[id];
  const unsigned size = ir::size_of(type);
  if (object.space == ir::Space::Local) return arbitrary(id, address, size);

  const bool is_new = !sole_runs_.contains(id);
  std::optional<Run>& sole = sole_runs_[id];
  if (is_new) {
    size_t stretches = 0;
    object.contents.for_each_stretch({0, object.size.value_or(UINT64_MAX)}, [&](semantics::ByteRange, const Run* run) {
      sole = ++stretches == 1 && run != nullptr ? std::optional(*run) : std::nullopt;
    });
  }
  const bool is_unknown = sole && sole->holds == Run::Holds::Unknown;
  const bool is_fixed =
      object.space == ir::Space::Private || (object.global != ir::kNone && object.space == ir::Space::Constant);
  if (!is_fixed && !(is_unknown && !object.size)) {
    const bool is_open = is_unknown && launch_.context.unknown(sole->source).is_input;
    if (!is_open && detail_ < Detail::Thorough && type != ir::Scalar::Pointer) {
      summary_.ignored_contents = true;
      return arbitrary(id, address, size);
    }
    summary_.used_contents = true;
  }
  if (is_unknown) {
    if (!launch_.context.unknown(sole->source).is_input) summary_.met_lazy_contents = true;
    const Term position = terms_.add(address.offset, terms_.constant(64, sole->shift));
    return launch_.context.read_unknown(sole->source, size, position);
  }
  if (sole && sole->holds == Run::Holds::Pattern && !sole->pattern) {
    return terms_.constant(size * 8, 0);
  }
  if (const std::optional<uint64_t> offset = terms_.constant_value(address.offset)) {
    const Term value = load(id, *offset, size);
    return value != Term::None ? value : arbitrary(id, address, size);
  }
  const bool is_nested =
      detail_ == Detail::Thorough && !ir::is_float(type) && Sum::of(terms_, address.base, 64).weights.size() > 1;
  const Term value = read_table(id, address, type);
  if (!is_nested || terms_.node(value).kind != smt::NodeKind::Symbol) return value;
  const std::optional<smt::Range> values = values_reached(id, address, size, guard);
  if (!values || (values->low == terms_.range(value).low && values->high == terms_.range(value).high)) return value;
  return terms_.call(terms_.declare({object.name, size * 8, *values}), std::array{address.offset});
}

// An array in an array of structs is no column. So try every id and counter, and look where the guard may hold.
std::optional<smt::Range> InitialContents::values_reached(ObjectId id, const Address& address, unsigned size,
                                                          GuardId guard) {
  constexpr uint64_t kMaxPoints = 1 << 17;
  std::vector<Term> variables;
  const auto is_computable = [&](Term root, bool may_add_variables) {
    const std::vector<Term> parts = terms_.subterms(std::array{root});
    return std::all_of(parts.begin(), parts.end(), [&](Term part) {
      const smt::Node& node = terms_.node(part);
      if (node.kind != smt::NodeKind::Symbol) return true;
      if (!node.operands.empty()) return entries_.values.contains(node.symbol);
      if (may_add_variables) variables.push_back(part);
      return std::find(variables.begin(), variables.end(), part) != variables.end();
    });
  };
  if (!is_computable(address.offset, true)) return std::nullopt;
  smt::Integer points = 1;
  for (const Term variable : variables)
    points = smt::saturating_product(points, smt::interval_of(terms_, variable, false).span() + 1);
  if (points > kMaxPoints) return std::nullopt;
  Term may_happen = terms_.truth(true);
  for (const Term condition : summary_.guards.conjuncts(guard)) {
    if (is_computable(condition, false)) may_happen = terms_.both(may_happen, condition);
  }

  const semantics::Object& object = summary_.memory[id];
  smt::Range values{UINT64_MAX, 0};
  for (uint64_t point = 0; point < points; ++point) {
    uint64_t rest = point;
    for (const Term variable : variables) {
      const smt::Range range = terms_.range(variable);
      entries_.values[terms_.node(variable).symbol][{}] = range.low + rest % (range.high - range.low + 1);
      rest /= range.high - range.low + 1;
    }
    const uint64_t offset = entries_.evaluate(terms_, address.offset);
    if (!object.holds(offset, size) || entries_.evaluate(terms_, may_happen) == 0) continue;
    const semantics::Value value = object.contents.load(launch_.context, offset, size).value;
    if (value.is_symbolic || value.taint != 0) return std::nullopt;
    values = {std::min(values.low, value.bits), std::max(values.high, value.bits)};
  }
  return values.low <= values.high ? std::optional(values) : std::nullopt;
}

Term InitialContents::arbitrary(ObjectId id, const Address& address, unsigned size) {
  const semantics::Object& object = summary_.memory[id];
  const auto [symbol, is_new] = arbitrary_.try_emplace({id, size});
  if (is_new) symbol->second = terms_.declare({object.name, size * 8});
  std::vector<Term> arguments;
  if (object.space == ir::Space::Local) arguments = launch_.self.group_variables;
  arguments.push_back(address.offset);
  return terms_.call(symbol->second, arguments);
}

// None for bytes that are unset or do not exist.
Term InitialContents::load(ObjectId id, uint64_t offset, unsigned size) {
  const semantics::Object& object = summary_.memory[id];
  if (!object.holds(offset, size)) return Term::None;
  const semantics::Value value = object.contents.load(launch_.context, offset, size).value;
  if (launch_.context.is_unset(value)) return Term::None;
  if (value.is_symbolic) summary_.met_lazy_contents = true;
  return launch_.bound(value, size * 8);
}

Term InitialContents::read_table(ObjectId id, const Address& address, ir::Scalar type) {
  const uint64_t most_entries = detail_ == Detail::Thorough ? uint64_t{1} << 22 : uint64_t{1} << 10;
  const semantics::Object& object = summary_.memory[id];
  const unsigned size = ir::size_of(type);
  const std::optional<Sum> exact = Sum::exactly(terms_, address.base, true);
  const uint64_t stride = exact && exact->stride() != 0 ? exact->stride() : address.alignment;
  const auto first = static_cast<uint64_t>(smt::floor_mod(address.displacement, stride));
  const uint64_t bytes = object.size.value_or(0);
  const uint64_t count = first + size <= bytes ? (bytes - size - first) / stride + 1 : 0;
  const Column column{id, size, first, stride};
  if (count > kMostLazyEntries && !tables_.contains(column) &&
      has_run(object.contents, {0, bytes}, Run::Holds::Unknown)) {
    const semantics::Offsets offsets{first, first + (count - 1) * stride, stride};
    const smt::Range values = survey(launch_.context, object.contents, offsets, type, most_entries).values;
    tables_.emplace(column, Table{terms_.declare({object.name, size * 8, values})});
    summary_.met_lazy_contents = true;
  }
  if (count == 0 || (count > most_entries && !tables_.contains(column)) ||
      (ir::is_float(type) && detail_ < Detail::Thorough)) {
    return arbitrary(id, address, size);
  }

  if (!tables_.contains(column)) tables_.emplace(column, scan(column, count));
  const Table& table = tables_.at(column);
  const Term index =
      terms_.binary(ir::Op::UDiv, terms_.sub(address.offset, terms_.constant(64, first)), terms_.constant(64, stride));
  if (table.line) {
    const Term rise = terms_.mul(terms_.resize(index, size * 8), terms_.constant(size * 8, table.line->second));
    return terms_.add(rise, terms_.constant(size * 8, table.line->first));
  }
  return table.entries.empty() ? terms_.call(table.anything, std::array{address.offset})
                               : choose(table.entries, 0, index);
}

InitialContents::Table InitialContents::scan(const Column& column, uint64_t count) {
  constexpr uint64_t kMostEntriesKept = 1 << 14;
  const uint64_t most_listed = detail_ == Detail::Thorough ? 256 : 16;
  const semantics::Object& object = summary_.memory[column.object];
  const uint64_t mask = ir::mask_of(column.size * 8);
  smt::Range values{mask, 0};
  Table table{.line = std::pair(0, 0)};
  std::map<std::vector<uint64_t>, uint64_t> concrete;
  for (uint64_t i = 0; i < count; ++i) {
    if (i % 4096 == 0) launch_.context.deadline.enforce();
    const uint64_t offset = column.first + i * column.stride;
    const semantics::Value value = object.contents.load(launch_.context, offset, column.size).value;
    if (launch_.context.is_unset(value)) return {terms_.declare({object.name, column.size * 8})};
    const smt::Range range = value.is_symbolic ? terms_.range(value.term()) : smt::Range{value.bits, value.bits};
    values = {std::min(values.low, range.low), std::max(values.high, range.high)};
    if (count <= most_listed) table.entries.push_back(load(column.object, offset, column.size));
    if (value.is_symbolic) {
      summary_.met_lazy_contents = true;
      table.line.reset();
      if (count > most_listed && values.high - values.low == mask) break;
    }
    if (!value.is_symbolic && count > most_listed && count <= kMostEntriesKept) concrete[{offset}] = value.bits;
    if (!table.line) continue;
    auto& [start, step] = *table.line;
    if (i == 0) start = value.bits;
    if (i == 1) step = (value.bits - start) & mask;
    if (((start + i * step) & mask) != value.bits) table.line.reset();
  }
  table.anything = terms_.declare({object.name, column.size * 8, values});
  if (concrete.size() == count) entries_.values[table.anything] = std::move(concrete);
  return table;
}

Term InitialContents::choose(std::span<const Term> entries, uint64_t first, Term index) {
  if (entries.size() == 1) return entries[0];
  const size_t half = entries.size() / 2;
  const Term low = choose(entries.first(half), first, index);
  const Term high = choose(entries.subspan(half), first + half, index);
  return terms_.select(terms_.ult(index, terms_.constant(64, first + half)), low, high);
}

}  // namespace clverify::checker::summary
