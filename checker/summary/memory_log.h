// What a work-item finds when it loads, worked out from the writes and barriers before it.
#pragma once

#include <map>
#include <memory>

#include "checker/summary/initial_contents.h"

namespace clverify::checker::summary {

// A summarised loop that has been left.
struct ClosedLoop {
  size_t begin = 0;  // in the log
  GuardId header = kAlways;
  smt::Substitution at_exit;
};

struct Change {
  enum class Kind : uint8_t {
    Store,    // of `value`
    Fill,     // with the byte `value`
    Copy,     // from `source`
    Unknown,  // bytes that are a function of `scope` and the address
    Unset,    // likewise, and never written
    Barrier,  // what others wrote to `region` appears
    LoopEnd,
  };

  Kind kind = Kind::Unknown;
  GuardId guard = kAlways;
  semantics::ObjectId object = semantics::kNoObject;
  Address address;
  smt::Term size = smt::Term::None;  // None for the whole object
  smt::Term value = smt::Term::None;
  semantics::ObjectId source = semantics::kNoObject;
  Address source_address;
  std::vector<smt::Term> scope;
  Region region = kUnshared;
  bool is_addition = false;  // only atomic additions
  bool is_settled = false;   // the whole group sees the same bytes
  std::shared_ptr<ClosedLoop> loop;
  uint32_t serial = 0;
};

struct Read {
  semantics::ObjectId object = semantics::kNoObject;
  Address address;
  ir::Scalar type = ir::Scalar::I8;
  GuardId guard = kAlways;
  bool skips_additions = false;  // it asks for the last value that no atomic addition made
  unsigned forwards = 0;         // through how many barriers it may follow a value to its writer

  bool sees(const Change& change) const { return change.object == object && !(skips_additions && change.is_addition); }
};

class MemoryLog {
 public:
  MemoryLog(const SymbolicLaunch& launch, Summary& summary, Detail detail)
      : initial(launch, summary, detail),
        launch_(launch),
        terms_(launch.context.terms),
        summary_(summary),
        detail_(detail) {}

  InitialContents initial;

  void add(Change change);
  std::span<const Change> changes() const { return changes_; }
  void truncate(size_t size) { changes_.resize(size); }

  smt::Term read(const Read& read) { return read_before(read, changes_.size()); }
  smt::Term read_before(const Read& read, size_t end);  // as if the log ended there
  Region region_of(semantics::ObjectId object) const;

 private:
  struct Effect {
    smt::Term when = smt::Term::None;  // None if the change cannot matter
    smt::Term value = smt::Term::None;
  };

  bool misses(const Read& read, const Change& change) const;
  bool forgets(const Read& read, const Change& change, size_t choices) const;
  smt::Term read_bytewise(const Read& read, size_t end);
  Effect effect_of_write(const Read& read, size_t index);
  Effect effect_of_barrier(const Read& read, size_t index);
  Effect effect_of_loop(const Read& read, size_t index);
  bool loop_affects(const Read& read, size_t index) const;
  std::vector<size_t> writes_before_barrier(const Read& read, size_t index) const;
  smt::Term forward(const Read& read, size_t barrier, size_t write, smt::Term otherwise);
  smt::Term unknown_bytes(const Read& read, const Change& change);

  const SymbolicLaunch& launch_;
  smt::Terms& terms_;
  Summary& summary_;
  Detail detail_;
  std::vector<Change> changes_;
  uint32_t serial_ = 0;
  unsigned depth_ = 0;
  std::map<std::tuple<uint32_t, semantics::ObjectId, unsigned, bool>, smt::Symbol> symbols_;
};

}  // namespace clverify::checker::summary
