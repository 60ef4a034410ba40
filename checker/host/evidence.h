// What one attempt at a host has found, and what it only suspects.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "checker/host/inputs.h"
#include "checker/outcome/outcome.h"
#include "checker/outcome/settings.h"
#include "smt/solver.h"

namespace clverify::checker::host {

// What decides a host's `assert`.
enum class Basis : uint8_t {
  Host,
  KernelResults,
  Either,  // it is taken to be about results, unless a lazier attempt has shown otherwise
};

// Something is wrong if all the conditions can hold.
struct Suspicion {
  std::optional<Kind> kind;  // none if it is something that cannot be followed, which leaves every kind open
  const ir::Instruction* site = nullptr;
  Label label;
  std::vector<Term> conditions;
  Term cause = Term::None;  // the value that could not be followed, if there is one
  Basis basis = Basis::Host;
};

// A suspicion that the solver did not clear, and that no concrete run has shown.
struct Doubt {
  std::optional<Kind> kind;
  Label label;
  ChosenInputs inputs;    // under which it might show
  bool is_fault = false;  // of the host, rather than something that could not be followed or decided
  Basis basis = Basis::Host;
  bool is_lazy = false;    // computing more might settle it
  bool is_final = false;   // no other attempt can
  uint64_t api_calls = 0;  // that the attempt had made by then
};

class Evidence {
 public:
  Evidence(semantics::Context& context, smt::Solver& solver, const Settings& settings)
      : context_(context), solver_(solver), settings_(settings) {}

  // It is not asked for, or it has been found or doubted at this instruction.
  bool ignores(std::optional<Kind> kind, const ir::Instruction* site) const;

  // It is ignored, or would only repeat a doubt.
  bool has_no_use_for(const Suspicion& suspicion) const;

  // Nullopt if the solver clears it.
  std::optional<smt::Model> examine(const Suspicion& suspicion);

  // Returns the new doubt, if it leaves one.
  Doubt* suspect(const Suspicion& suspicion);
  void confirm(Finding finding, const ir::Instruction* site);

  // Warnings at the end of a path count only if every path that succeeds has them.
  void end_path(bool succeeds, std::vector<Finding> warnings);
  void close();

  Outcome outcome;
  std::vector<Doubt> doubts;
  uint64_t api_calls = 0;
  bool awaits_contents = false;  // a launch is undecided, and might not be with computed buffers
  bool is_blurred = false;       // some bytes were taken to be set that may not be
  bool has_succeeded = false;    // some path has ended with status 0

 private:
  void prefer_greatest(const Suspicion& suspicion, smt::Model& model);

  semantics::Context& context_;
  smt::Solver& solver_;
  const Settings& settings_;
  std::set<std::pair<const ir::Instruction*, std::optional<Kind>>> settled_;
  std::optional<std::vector<Finding>> common_warnings_;
};

}  // namespace clverify::checker::host
