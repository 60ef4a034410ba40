// What the parts of one attempt at a host share. It watches the interpreter, and routes what it sees.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "checker/host/device.h"
#include "checker/host/evidence.h"
#include "checker/host/flows.h"
#include "checker/host/inputs.h"
#include "checker/host/kernel_results.h"
#include "checker/host/machine.h"
#include "checker/host/rows.h"
#include "models/opencl/runtime.h"

namespace clverify::checker::host {

// One run through the body of a loop, for all its iterations at once. Nothing that happens in it counts until the
// loop's summary is accepted.
struct Trial {
  struct Read {
    ObjectId object = semantics::kNoObject;
    ByteRange hull;
  };

  const ir::Function* function = nullptr;
  size_t depth = 0;  // of the stack
  uint32_t loop = ir::kNone;
  bool is_probe = false;  // it only serves to guess

  std::vector<Machine> continuing;  // back at the header
  std::vector<Machine> leaving;     // at the start of a block outside the loop
  std::vector<Machine> ended;       // by `exit`
  std::vector<Suspicion> suspicions;
  std::vector<Read> reads;
  std::vector<std::vector<Term>> unset_reads;  // the conditions for each
  std::vector<RowWrite> row_writes;            // which its memory does not show
  std::vector<models::opencl::HostAccess> watched;
  Steps steps = 0;  // that one iteration takes
  bool may_not_end = false;
  bool is_blurred = false;
};

struct CannotSummarise {};

// Gives a variable another value until the end of the scope.
template <class T>
class Scoped {
 public:
  Scoped(T& variable, T value) : variable_(variable), old_(std::exchange(variable, value)) {}
  ~Scoped() { variable_ = old_; }
  Scoped(const Scoped&) = delete;
  Scoped& operator=(const Scoped&) = delete;

 private:
  T& variable_;
  T old_;
};

// The next instruction needs this term's value. It has done nothing yet.
struct NeedsValue {
  Term term;
};

class Session final : public semantics::Observer {
 public:
  Session(semantics::Context& shared, smt::Solver& shared_solver, const ir::Module& host, const Settings& asked,
          Device& shared_device, Inputs& shared_inputs);

  semantics::Context& context;
  smt::Terms& terms;
  smt::Solver& solver;
  const ir::Module& module;
  const Settings& settings;
  Device& device;
  Inputs& inputs;
  semantics::Interpreter interpreter;
  Evidence evidence;
  Flows flows;
  KernelResults results;
  RowTables row_tables;  // of the loop that is being summarised

  Machine* machine = nullptr;                  // that is running
  models::opencl::Runtime* runtime = nullptr;  // of its path
  Trial* trial = nullptr;                      // the innermost
  unsigned nesting = 0;                        // of trials, and of branches that wait to be merged
  Steps steps = 0;
  Steps overhead = 0;  // work beyond steps and terms
  Steps skipped = 0;   // in loops that were summarised

  uint64_t reads_of_results = 0;  // whatever adds to it, and makes lazy values, makes results

  Steps clock() const { return steps + overhead + terms.size() * kStepsPerTerm; }
  void count_steps(Steps count);

  // The next instruction is at fault if `condition` can hold.
  void suspect(Kind kind, Term condition, const std::function<std::string()>& message);
  void report(Finding finding, const ir::Instruction* site = nullptr);
  void report(LaunchReport launch);
  void obstruct(const Label& reason, Term cause = Term::None);
  void suspect_until_computed(const Diagnostic& fault,
                              const ir::Instruction* site);  // on bytes that a launch may touch
  void suspect_rest();  // the path stops at a fault, so what would follow is not checked
  void blur();

  // Announces bytes that the next instruction may touch. The interpreter's own accesses need not be announced.
  void note_read(Value pointer, uint64_t bytes);
  void count_if_results(Value pointer, uint64_t bytes);
  void note_write(Value pointer, Write write);
  void log(Write write);
  void tell_runtime(models::opencl::HostAccess access);

  // Those of the path's facts that a witness can meet by choosing inputs.
  std::vector<Term> facts_about_inputs() const;

  // The value, concrete if the path has fixed it.
  Value settled(Value value) const;

  void on_access(const semantics::Access& access) override;
  void on_escaped_variable_ends(ObjectId object, const ir::Instruction& leave) override;
  void on_failed_check(const semantics::Process& process, const ir::Instruction& check) override;
  void on_tainted_use(const semantics::Process& process, const ir::Instruction& user, semantics::Use use,
                      semantics::TaintId taint) override;

 private:
  void submit(Suspicion suspicion);
  Basis basis_of(const Suspicion& assertion);
  void report_read_only(const semantics::Access& access);
  void note_possible_access(Value pointer, uint64_t bytes, bool writes);
};

}  // namespace clverify::checker::host
