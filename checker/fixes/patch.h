// Edits of source text, and what the proposers of fixes need to know about the code around them.
#pragma once

#include <string>
#include <vector>

#include "checker/fixes/intent.h"
#include "checker/fixes/outline.h"

namespace clverify::checker {

// An edit that may or may not cure a finding.
class Patch {
 public:
  Patch(const Outline& outline, std::string what) : description(std::move(what)), outline_(&outline) {}

  std::string description;

  // Edits must not overlap. Insertions at one place keep their order.
  Patch& replace(TokenSpan span, std::string text);
  Patch& insert(size_t offset, std::string text);
  Patch& add_statement_after(const Statement& statement, const std::string& text);  // with braces, if they are needed

  // Puts `if (condition)` around consecutive statements of one block.
  Patch& guard(const Statement& first, const Statement& last, const std::string& condition);

  std::string result() const;

 private:
  struct Edit {
    size_t begin = 0;
    size_t end = 0;
    std::string text;
  };

  size_t end_with_comment(const Statement& statement) const;

  const Outline* outline_;
  std::vector<Edit> edits_;
};

// Where a finding lies in the code that may be edited.
struct FixSite {
  const Outline& outline;
  const Finding& finding;
  Intent intent;
  std::vector<const Outline::Function*> functions;  // that may be edited
  std::vector<size_t> tokens;                       // at which its labels start, in the order of the source
  std::vector<const Statement*> statements;         // around those tokens, and then those that call their functions
  std::string fence;                                // the flag that orders the memory at fault
};

void propose_atomics(const FixSite& site, std::vector<Patch>& patches);
void propose_barriers(const FixSite& site, std::vector<Patch>& patches);
void propose_volatile(const FixSite& site, std::vector<Patch>& patches);
void propose_hoisting(const FixSite& site, std::vector<Patch>& patches);
void propose_collective_hoisting(const FixSite& site, std::vector<Patch>& patches);
void propose_exit_guards(const FixSite& site, std::vector<Patch>& patches);
void propose_bounds_guards(const FixSite& site, std::vector<Patch>& patches);

bool is_barrier_name(std::string_view word);
bool is_barrier(const Outline& outline, const Statement& statement);
bool holds_barrier(const Outline& outline, TokenSpan span);
bool is_declaration(const Outline& outline, const Statement& statement);
bool is_assignment_operator(std::string_view word);

// It may touch memory, divide, or call something other than a work-item query, `min` or `max`.
bool may_fault(const Outline& outline, TokenSpan expression);
bool may_assign(const Outline& outline, TokenSpan expression);

std::string unused_name(const Outline& outline, std::string name);

}  // namespace clverify::checker
