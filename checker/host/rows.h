// Pointers that a loop takes from a table, and that point to different objects: the rows of a `float **`.
#pragma once

#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "checker/host/lazy.h"

namespace clverify::checker::host {

struct Rows {
  std::vector<ObjectId> objects;  // sorted
  uint64_t least_size = UINT64_MAX;
};

// Some bytes of some of the rows.
struct RowWrite {
  std::shared_ptr<const Rows> rows;
  ByteRange hull;
};

// A pointer to one of the rows is a symbolic address. A row may have been freed since its pointer was loaded.
class RowTables {
 public:
  struct Place {
    std::shared_ptr<const Rows> rows;
    Term offset = Term::None;
  };

  // Nullopt unless each entry points to the start of a live block. A probe does not look.
  std::optional<Value> load(semantics::Context& context, const semantics::Memory& memory, ObjectId table,
                            Offsets entries, bool is_probe);

  std::optional<Place> place_of(smt::Terms& terms, Term address) const;

 private:
  struct Table {
    Digest key = 0;
    std::shared_ptr<const Rows> rows;
  };

  std::shared_ptr<const Rows> rows_in(semantics::Context& context, const semantics::Memory& memory, ObjectId table,
                                      Offsets entries);

  std::vector<Table> tables_;
  std::unordered_map<Term, std::shared_ptr<const Rows>> starts_;
};

// Returns whether it thereby takes bytes to be set that may not be.
bool write_rows_lazily(semantics::Context& context, Machine& machine, std::span<const RowWrite> writes,
                       bool are_results);

}  // namespace clverify::checker::host
