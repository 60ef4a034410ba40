// All that checking one kernel or program found out. It is plain data, so it crosses processes and is cached.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "checker/outcome/fix.h"
#include "checker/outcome/story.h"
#include "checker/outcome/witness.h"
#include "support/diagnostic.h"

namespace clverify::checker {

struct Finding {
  Diagnostic diagnostic;
  Witness witness;
  std::optional<Story> story;
  std::optional<Fix> fix;
};

// From best to worst: merging keeps the worse.
enum class Status : uint8_t {
  Proved,
  Searched,    // not found, and no proof is promised: `uninitialized`, `type-mismatch`, long host assertions
  Suppressed,  // found only where a comment or the baseline allows it
  Undecided,
  Violated,
};

enum class Verdict : uint8_t { Verified, Conditional, Inconclusive, Defect, Error, Accepted };

struct Precondition {
  std::string expression;  // OpenCL C, to stand inside `__requires(...)`
  std::string reason;      // "rows do not overlap"

  bool operator==(const Precondition&) const = default;
};

struct Outcome {
  std::string subject;  // "kernel `reverse`"
  Place place;
  std::map<Kind, Status> checks;  // for the kinds that were asked for and apply
  std::vector<Finding> findings;
  std::vector<Precondition> preconditions;  // inferred ones
  std::vector<std::string> assumptions;     // rules of the semantics that the verdict used
  std::vector<std::string> not_checked;     // "the bounds of `out`, whose length is unknown; give ..."
  std::vector<Label> obstacles;             // why it is inconclusive, and what to do next
  std::vector<Label> errors;                // bad input
  std::vector<Label> warnings;              // compiler-style
  std::optional<Picture> picture;           // of a proof

  void add(Finding finding);  // marks its kind violated; a second of one kind on the same lines is dropped
  void merge(Outcome other);
  Verdict verdict() const;
};

}  // namespace clverify::checker
