// For each byte of shared memory, the accesses that a later one might race with. Copies share pages.
#pragma once

#include <boost/container/small_vector.hpp>

#include "checker/checks/happens_before.h"
#include "support/page_table.h"

namespace clverify::checker {

// How an access conflicts with others.
struct AccessMode {
  bool writes : 1;
  bool is_volatile : 1;
  bool is_atomic : 1;
  ir::Scope scope : 2;  // of an atomic
  Channel channel : 2;
  bool is_overwritten : 1;  // a write whose value is no longer in memory

  bool operator==(const AccessMode&) const = default;
};

// One access to some of the bytes of a cell.
struct Record {
  const ir::Instruction* instruction = nullptr;
  Agent agent = 0;
  uint32_t time = 0;
  uint8_t bytes = 0;  // a bit for each; none if the record is empty
  AccessMode mode{};

  bool operator==(const Record&) const = default;
};

using Records = boost::container::small_vector<Record, 4>;

class Shadow {
 public:
  static constexpr uint64_t kCellBytes = 4;

  // Only a shadow that is summarised can be compared with another.
  explicit Shadow(bool is_summarised = false) : is_summarised_(is_summarised) {}

  // `change` edits the cell's Records, and may append one. Those that it leaves without bytes are dropped.
  template <class Change>
  void update(semantics::ObjectId object, uint64_t cell, const Change& change) {
    Records records;
    read(object, cell, records);
    const Records before = records;
    change(records);
    if (records != before) write(object, cell, before, records);
  }

  void forget_object(semantics::ObjectId object);
  bool has_records_of(Agent agent) const;
  size_t size() const;  // of its tables, in entries

  // The same for two states whose clocks know the same records, whatever the times are.
  Digest fingerprint(const HappensBefore& order) const;

 private:
  // Cells are numbered as they are first touched, so that scattered accesses write their records side by side.
  struct Cells {
    PageTable<std::array<uint32_t, 256>> serials;  // from 1; 0 if the cell was never touched
    PageTable<std::array<Record, 64>> first;       // by serial
    PageTable<std::array<std::vector<Record>, 64>> others;
    uint32_t count = 0;
  };
  using Epoch = std::tuple<Agent, uint32_t, Channel>;

  void read(semantics::ObjectId object, uint64_t cell, Records& records) const;
  void write(semantics::ObjectId object, uint64_t cell, const Records& before, const Records& after);
  void summarise(semantics::ObjectId object, uint64_t cell, const Record& record, bool is_added);

  bool is_summarised_;
  boost::container::flat_map<semantics::ObjectId, CopyOnWrite<Cells>> objects_;
  CopyOnWrite<boost::container::flat_map<Epoch, Digest>> epochs_;  // the sum of the hashes of their records
};

}  // namespace clverify::checker
