// The checks that need only one process: stray accesses, access flags, failed Check instructions, and uses of
// unset or mistyped values. Kernels, hosts and .cvl programs share them.
#pragma once

#include <set>
#include <vector>

#include "checker/outcome/outcome.h"
#include "semantics/interpreter.h"

namespace clverify::checker {

// "work-item 3 of group 0", "the host", "process 2".
std::string name_of(const ir::Module& module, const semantics::Process& process, unsigned dimensions = 1);

// The process as it stands now, with the variables that its next instruction depends on.
Actor describe_actor(const ir::Module& module, const semantics::Process& process, unsigned dimensions = 1);

// ", with lid = 63, step = 2", or nothing.
std::string with_variables(const Actor& actor);

// The innermost frame that runs the user's own code, and not that of a header such as <iostream>.
const semantics::Frame& users_frame(const semantics::Process& process);

class FaultChecks final : public semantics::Observer {
 public:
  FaultChecks(const semantics::Context& context, const ir::Module& module, unsigned dimensions = 1)
      : context_(context), module_(module), dimensions_(dimensions) {}

  void on_access(const semantics::Access& access) override;
  void on_failed_check(const semantics::Process& process, const ir::Instruction& check) override;
  void on_tainted_use(const semantics::Process& process, const ir::Instruction& user, semantics::Use use,
                      semantics::TaintId taint) override;

  // One for each instruction and kind, in the order seen. Their witnesses hold only the actor.
  std::vector<Finding> findings;

 private:
  bool is_new(const ir::Instruction& instruction, Kind kind) { return seen_.emplace(&instruction, kind).second; }
  Finding& report(const semantics::Process& process, Kind kind, std::string message, const std::string& action);

  const semantics::Context& context_;
  const ir::Module& module_;
  unsigned dimensions_;
  std::set<std::pair<const ir::Instruction*, Kind>> seen_;
};

}  // namespace clverify::checker
