// What the rest of a host's loop does, found by running its body a few times for all iterations at once.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "checker/host/session.h"

namespace clverify::checker::host {

// Machines of which the real program is one. No two of their facts hold together.
struct Alternatives {
  std::vector<Machine> machines;
  std::vector<Machine> ended;  // by `exit`
  bool are_all = true;         // the program surely gets to be one of them
};

// Runs a machine until all that comes of it has been handed to Session::trial.
using RunTrial = std::function<void(Machine)>;

// Its functions throw CannotSummarise.
class LoopSummary {
 public:
  // The machine stands at the loop's header, in any iteration.
  LoopSummary(Session& session, const RunTrial& run_trial, const Machine& entry, uint32_t loop)
      : session_(session), terms_(session.terms), run_trial_(run_trial), entry_(entry), loop_(loop) {}

  // Guesses how each variable changes, and how many iterations are left. False if this one is the last.
  bool guess();
  std::optional<uint64_t> iterations() const { return iterations_; }

  // Weakens the guesses until they hold for the first `iterations`, or for all. False if the first is the last.
  bool establish(std::optional<uint64_t> iterations);

  Trial& trial() { return trial_; }
  uint64_t iteration_in(const smt::Model& model) const { return model.evaluate(terms_, counter_); }
  bool changes_nothing() const;
  bool surely_writes(ObjectId object, ByteRange bytes) const;

  // Each way out of the loop, and the machine at the header once the iterations are done.
  Alternatives results();

 private:
  struct Variable {
    enum class Change : uint8_t { None, Steady, Arbitrary };

    ir::ValueId phi = ir::kNone;
    Value cell;  // its address, unless it is a phi
    ir::Scalar type = ir::Scalar::Void;
    Value initial;
    Value current;  // at the start of the latest trial
    Change change = Change::None;
    Term step = Term::None;  // if it is steady
    smt::Range range;        // if it is arbitrary
    bool is_result = false;

    ByteRange bytes() const { return {cell.bits, cell.bits + ir::size_of(type)}; }
    bool is_cell_of(const Write& write) const;
  };

  Value read(const Machine& machine, const Variable& variable) const;
  void write(Machine& machine, const Variable& variable, Value value) const;
  Value value_at(const Variable& variable, Term iteration) const;
  std::string name_of(const Variable& variable) const;

  bool run(Machine start, bool is_probe);
  void require_same_objects() const;
  void trace_results();
  std::vector<Write> lasting_writes() const;

  bool probe();
  bool find_cells();
  void guess_change(Variable& variable, smt::Symbol first_new);
  void guess_range(Variable& variable);
  smt::Substitution substitution_at(Term iteration) const;

  bool weaken_variables();
  bool weaken_regions(bool widens);
  Write over_all_iterations(Write write) const;
  Machine after_all_iterations(const std::vector<Write>& writes);
  void leave_early(Machine& machine, std::vector<Write> writes, Term is_early);
  void apply(Machine& machine, std::vector<Write> writes);

  Session& session_;
  smt::Terms& terms_;
  const RunTrial& run_trial_;
  const Machine& entry_;
  uint32_t loop_;

  std::vector<Variable> variables_;
  std::vector<Trial::Read> regions_;  // that one iteration may write and another read
  std::optional<uint64_t> iterations_;
  Term counter_ = Term::None;
  bool uses_results_ = false;  // of kernels, so all that it leaves in arrays counts as such
  Trial trial_;                // the latest, whose one continuing machine is back at the header
};

}  // namespace clverify::checker::host
