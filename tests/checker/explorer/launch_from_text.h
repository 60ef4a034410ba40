// A launch of a kernel that is given as text, with open buffers and arguments.
#pragma once

#include <set>
#include <string>

#include "checker/explorer/explorer.h"
#include "frontend/frontend.h"
#include "ir/passes.h"

namespace clverify::checker {

inline std::shared_ptr<const ir::Module> compile_text(ir::Language language, const std::string& text) {
  const bool is_kernel = language == ir::Language::OpenClC;
  ir::Origin origin{{std::make_shared<const SourceFile>(is_kernel ? "test.cl" : "test.cvl", text)}};
  if (is_kernel) origin.options = {"-cl-std=CL2.0"};
  return frontend::compile(language, std::move(origin));
}

// The kernel is `k`. With no groups, the range is left open.
inline semantics::Launch launch_from_text(semantics::Context& context, const std::string& text, uint64_t groups,
                                          uint64_t local_size) {
  const auto module = compile_text(ir::Language::OpenClC, text);
  semantics::Launch launch = semantics::Launch::open(
      context, module, std::make_shared<const ir::Function>(ir::flatten(*module, *module->find_function("k"))));
  if (groups == 0) return launch;
  launch.range = {.dimensions = 1, .local_size = {local_size}, .num_groups = {groups}, .offset = {0}};
  launch.range.complete();
  return launch;
}

// "assertion data-race"
inline std::string kinds_of(const std::vector<Finding>& findings) {
  std::set<std::string_view> names;
  for (const Finding& finding : findings) names.insert(name_of(finding.diagnostic.kind));
  std::string text;
  for (const std::string_view name : names) text += (text.empty() ? "" : " ") + std::string(name);
  return text;
}

// The kinds found, or else "proved", "conditional" or "undecided".
inline std::string summary_of(const Outcome& outcome) {
  if (outcome.verdict() == Verdict::Defect) return kinds_of(outcome.findings);
  return outcome.verdict() == Verdict::Verified      ? "proved"
         : outcome.verdict() == Verdict::Conditional ? "conditional"
                                                     : "undecided";
}

}  // namespace clverify::checker
