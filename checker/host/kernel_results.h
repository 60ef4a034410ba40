// Tells the lazy values that come of what kernels wrote from the host's own. Only an `assert` on the former may be left
// as searched. A value says which it is by its name, and whatever makes one lazy value of others passes that on.
#pragma once

#include <string>
#include <vector>

#include "checker/host/machine.h"

namespace clverify::checker::host {

// The name for a lazy value, or run, in that variable or object.
std::string lazy_name(const std::string& holder, bool is_result);

// It only samples stored bytes, so it may miss some.
bool holds_unknown_values(semantics::Context& context, const semantics::Contents& contents, ByteRange range);

class KernelResults {
 public:
  KernelResults(semantics::Context& context, const ir::Module& host);

  // Until then, and in a host without an `assert`, every answer is no, at no cost.
  void on_launch() { are_traced_ = has_assertion_; }

  bool are_in(Term term);
  bool are_in(Value value) { return value.is_symbolic && are_in(value.term()); }
  bool are_in(const semantics::Contents& contents, ByteRange range);  // by the same samples

  // Whether they made the machine's latest choice between paths.
  bool lead(const Machine& machine) { return !machine.facts.empty() && are_in(machine.facts.back()); }

 private:
  semantics::Context& context_;
  bool has_assertion_;
  bool are_traced_ = false;
  std::vector<bool> by_term_ = {false};  // from Term::None up to the latest that was asked about
};

}  // namespace clverify::checker::host
