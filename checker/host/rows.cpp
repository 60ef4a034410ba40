#include "checker/host/rows.h"

#include <algorithm>

#include "checker/host/kernel_results.h"

namespace clverify::checker::host {

std::shared_ptr<const Rows> RowTables::rows_in(semantics::Context& context, const semantics::Memory& memory,
                                               ObjectId table, Offsets entries) {
  const Digest key = digest_of(memory[table].contents.hash(), entries.first, entries.last, entries.stride);
  if (const auto known = std::ranges::find(tables_, key, &Table::key); known != tables_.end()) return known->rows;
  Rows rows;
  for (uint64_t at = entries.first; at <= entries.last; at += entries.stride) {
    const Value row = memory.load(context, Value::pointer(table, at), ir::Scalar::Pointer).value;
    const semantics::Object& object = memory[row.object];
    if (row != Value::pointer(row.object) || !object.is_live || !object.size ||
        object.view_of != semantics::kNoObject) {
      return nullptr;
    }
    rows.objects.push_back(row.object);
    rows.least_size = std::min(rows.least_size, *object.size);
  }
  std::ranges::sort(rows.objects);
  return tables_.emplace_back(Table{key, std::make_shared<const Rows>(std::move(rows))}).rows;
}

std::optional<Value> RowTables::load(semantics::Context& context, const semantics::Memory& memory, ObjectId table,
                                     Offsets entries, bool is_probe) {
  const auto rows = is_probe ? std::make_shared<const Rows>() : rows_in(context, memory, table, entries);
  if (!rows) return std::nullopt;
  // The range is too wide to name one object, and leaves out null.
  const smt::Range addresses{semantics::address_of_object(1), semantics::address_of_object(semantics::kFirstFunction)};
  const Value start = some_value(context, memory[table].name, ir::Scalar::Pointer, addresses);
  starts_[start.term()] = rows;
  return start;
}

std::optional<RowTables::Place> RowTables::place_of(smt::Terms& terms, Term address) const {
  for (const Term term : terms.subterms({&address, 1})) {
    if (const auto found = starts_.find(term); found != starts_.end())
      return Place{found->second, terms.sub(address, term)};
  }
  return std::nullopt;
}

bool write_rows_lazily(semantics::Context& context, Machine& machine, std::span<const RowWrite> writes,
                       bool are_results) {
  bool blurs = false;
  for (const RowWrite& write : writes) {
    semantics::Run run = lazy_run(context, lazy_name("a row", are_results));
    for (const ObjectId row : write.rows->objects) {
      semantics::Contents& contents = machine.memory.edit(row).contents;
      blurs = blurs || has_unset_run(contents, write.hull);
      contents.fill(write.hull, run);
      run.shift += semantics::address_of_object(1);
    }
    machine.has_lost_writes = true;
  }
  return blurs;
}

}  // namespace clverify::checker::host
