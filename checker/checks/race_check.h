// Finds data races in one execution: each access is compared with the records that shadow its bytes.
#pragma once

#include <set>
#include <vector>

#include "checker/checks/shadow.h"

namespace clverify::checker {

// The part of an execution's state that belongs to this check.
struct RaceState {
  HappensBefore order;
  Shadow shadow;
};

struct Race {
  // What came nearest to ordering the two accesses.
  enum class Cause : uint8_t { Nothing, OtherAddressSpace, NotVolatile, NarrowScope };

  Record earlier;
  Record later;
  semantics::Location location;  // of the first byte that both touch
  uint64_t size = 0;
  Cause cause = Cause::Nothing;
  bool is_benign = false;                     // two writes of the same value
  smt::Term values_differ = smt::Term::None;  // of two writes, if that is not known
};

class RaceCheck final : public semantics::Observer {
 public:
  using Listener = std::function<void(const Race& race, const semantics::Access& later)>;

  // If only work-group barriers order accesses, two records of each mode are enough for a byte.
  RaceCheck(semantics::Context& context, bool has_only_barriers, Listener listener)
      : context_(context), has_only_barriers_(has_only_barriers), listener_(std::move(listener)) {}

  void on_access(const semantics::Access& access) override;

  // On the present path. Two writes are benign there if their values cannot differ.
  std::function<bool(smt::Term)> may_hold = [](smt::Term) { return true; };

  RaceState* state = nullptr;
  Agent agent = 0;        // who is running
  bool remembers = true;  // its accesses; if not, they are only compared with earlier ones
  int64_t work = 0;       // records visited

 private:
  void check_cell(const semantics::Access& access, uint64_t cell, const Record& next, Records& records);
  void supersede(const semantics::Access& access, uint64_t cell, Record& earlier, const Record& next,
                 Records& overwritten) const;
  bool is_ordered(const Record& earlier, const Record& later) const;
  bool conflict(const Record& earlier, const Record& later) const;
  Race::Cause cause_of(const Record& earlier, const Record& later) const;
  void compare_values(const semantics::Access& access, Race& race) const;
  void report(const semantics::Access& access, uint64_t cell, const Record& earlier, const Record& later);

  semantics::Context& context_;
  bool has_only_barriers_;
  Listener listener_;
  std::set<std::tuple<const ir::Instruction*, const ir::Instruction*, bool>> reported_;
};

}  // namespace clverify::checker
