// What objects hold at the launch, at symbolic addresses.
#pragma once

#include <map>
#include <tuple>

#include "checker/summary/summarise.h"
#include "checker/summary/unknowns.h"

namespace clverify::checker::summary {

class InitialContents {
 public:
  InitialContents(const SymbolicLaunch& launch, Summary& summary, Detail detail)
      : launch_(launch), terms_(launch.context.terms), summary_(summary), detail_(detail) {}

  // The bits of a value of that type. It means nothing for an address that is out of bounds, or where `guard` fails.
  smt::Term read(semantics::ObjectId object, const Address& address, ir::Scalar type, GuardId guard = kAlways);

 private:
  // Every `stride`th value of an object, from `first` on.
  struct Column {
    semantics::ObjectId object = semantics::kNoObject;
    unsigned size = 0;
    uint64_t first = 0;
    uint64_t stride = 0;

    auto operator<=>(const Column&) const = default;
  };

  // What a scan of a column found.
  struct Table {
    smt::Symbol anything{};                             // a function of the offset, with the values' range
    std::vector<smt::Term> entries;                     // if there are few
    std::optional<std::pair<uint64_t, uint64_t>> line;  // the first value and the step, if they rise evenly
  };

  smt::Term arbitrary(semantics::ObjectId object, const Address& address, unsigned size);
  smt::Term load(semantics::ObjectId object, uint64_t offset, unsigned size);
  smt::Term read_table(semantics::ObjectId object, const Address& address, ir::Scalar type);
  std::optional<smt::Range> values_reached(semantics::ObjectId object, const Address& address, unsigned size,
                                           GuardId guard);
  Table scan(const Column& column, uint64_t count);
  smt::Term choose(std::span<const smt::Term> entries, uint64_t first, smt::Term index);

  const SymbolicLaunch& launch_;
  smt::Terms& terms_;
  Summary& summary_;
  Detail detail_;
  std::map<std::pair<semantics::ObjectId, unsigned>, smt::Symbol> arbitrary_;
  std::map<semantics::ObjectId, std::optional<semantics::Run>> sole_runs_;
  std::map<Column, Table> tables_;
  smt::Model entries_;  // of the tables that are unknown functions to the solver, where all are concrete
};

}  // namespace clverify::checker::summary
