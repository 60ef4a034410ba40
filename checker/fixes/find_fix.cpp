// A breadth-first search over edits. Each proposer suggests the usual cures for the first error; every suggestion is
// compiled and checked like the original. One that is proved ends the search. One that only removes that error, and
// brings no new kind of error, is the start of further edits. Nothing here needs to be right, except that check;
// but a cure that would only hide the mistake is not tried (intent.h).
#include "checker/fixes/find_fix.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

#include "checker/fixes/hunks.h"
#include "checker/fixes/patch.h"
#include "checker/kernel/check_launch.h"
#include "support/error.h"

namespace clverify::checker {
namespace {

constexpr size_t kMaxEdits = 4;
constexpr size_t kMaxAttempts = 48;

struct Attempt {
  std::string text;
  std::vector<std::string> edits;
  Outcome outcome;
};

// Divergence comes first, since what follows it means nothing; and a race before the unset values that it causes.
const Finding* first_error(const Outcome& outcome) {
  for (const Kind kind : {Kind::BarrierDivergence, Kind::DataRace, Kind::OutOfBounds}) {
    for (const Finding& finding : outcome.findings) {
      if (finding.diagnostic.kind == kind) return &finding;
    }
  }
  return nullptr;
}

std::set<std::string> code_at_fault(const Finding& finding) {
  std::set<std::string> lines;
  for (const Label& label : finding.diagnostic.labels) lines.insert(label.place.line_text);
  return lines;
}

bool is_progress(const Finding& cured, const Outcome& before, const Outcome& after) {
  return after.verdict() == Verdict::Defect &&
         std::none_of(after.findings.begin(), after.findings.end(), [&](const Finding& left) {
           const Kind kind = left.diagnostic.kind;
           const bool is_new_divergence =
               kind == Kind::BarrierDivergence && first_error(before)->diagnostic.kind != kind;
           return is_new_divergence || (kind == cured.diagnostic.kind && code_at_fault(left) == code_at_fault(cured));
         });
}

// The `atomic_` functions are for 32-bit integers. On a float they would add up bit patterns.
size_t count_misfit_atomics(const ir::Module& module) {
  size_t count = 0;
  for (const ir::Function& function : module.functions) {
    for (const ir::Instruction& each : function.instructions) {
      if (each.op == ir::Op::Atomic && (each.type != ir::Scalar::I32 || each.flags.is_reinterpreted)) ++count;
    }
  }
  return count;
}

class FixSearch {
 public:
  FixSearch(const KernelUnderCheck& kernel, const Settings& settings, const Deadline& deadline)
      : kernel_(kernel), settings_(settings), deadline_(deadline) {}

  std::optional<Fix> run(const Outcome& outcome) {
    std::set<std::string> tried = {kernel_.source().text()};
    for (std::deque<Attempt> starts = {{kernel_.source().text(), {}, outcome}}; !starts.empty(); starts.pop_front()) {
      const Attempt& start = starts.front();
      const Finding* error = first_error(start.outcome);
      if (error == nullptr) continue;
      const Outline outline(start.text);
      for (const Patch& patch : proposals(outline, *error)) {
        Attempt next{patch.result(), start.edits};
        if (!tried.insert(next.text).second) continue;
        if (tried.size() > kMaxAttempts) return std::nullopt;
        next.edits.push_back(patch.description);
        next.outcome = check(next.text);
        if (next.outcome.verdict() <= Verdict::Conditional) return fix_of(std::move(next));
        if (next.edits.size() < kMaxEdits && is_progress(*error, start.outcome, next.outcome))
          starts.push_back(std::move(next));
      }
    }
    return std::nullopt;
  }

 private:
  // An edit that only a lenient driver would take is no fix.
  Outcome check(const std::string& text) const {
    try {
      semantics::Context context(deadline_);
      const semantics::Launch launch = kernel_.with_source(text, deadline_).launch(context);
      if (launch.module->warnings.size() > kernel_.module->warnings.size() ||
          count_misfit_atomics(*launch.module) > count_misfit_atomics(*kernel_.module)) {
        return {.errors = {{{}, "the edit is not portable"}}};
      }
      Outcome outcome = check_launch(context, launch, settings_).outcome;
      deadline_.enforce();
      return outcome;
    } catch (const LocatedError& error) {
      return {.errors = {{error.place(), error.what()}}};
    }
  }

  Fix fix_of(Attempt attempt) const {
    attempt.edits.erase(std::unique(attempt.edits.begin(), attempt.edits.end()), attempt.edits.end());
    return {fmt::format("{}", fmt::join(attempt.edits, ", and ")), kernel_.source().name(),
            hunks_between(kernel_.source().text(), attempt.text), attempt.outcome.verdict() == Verdict::Conditional};
  }

  // Only code that this check covers: nothing that another kernel may call, or that `#if` may hide.
  std::vector<const Outline::Function*> editable_functions(const Outline& outline) const {
    const auto& all = kernel_.module->functions;
    const bool is_alone =
        std::count_if(all.begin(), all.end(), [](const ir::Function& each) { return each.is_kernel; }) == 1;
    const bool is_called =
        std::any_of(outline.functions().begin(), outline.functions().end(),
                    [&](const Outline::Function& each) { return outline.mentions(*each.body, kernel_.name); });
    std::vector<const Outline::Function*> functions;
    for (const Outline::Function& function : outline.functions()) {
      const bool is_own = is_alone || (outline[function.name] == kernel_.name && !is_called);
      if (is_own && !function.has_conditional_text && !outline.mentions(*function.body, "goto"))
        functions.push_back(&function);
    }
    return functions;
  }

  std::string fence_for(const Finding& finding) const {
    if (finding.witness.actors.empty()) return "";
    const std::string& object = finding.witness.actors.front().object;
    for (const ir::Parameter& parameter : kernel_.module->find_function(kernel_.name)->parameters) {
      const ir::Type& type = *parameter.variable->type;
      if (parameter.variable->name != object) continue;
      if (type.kind == ir::TypeKind::Image) return "CLK_IMAGE_MEM_FENCE";
      return type.pointee.space == ir::Space::Local ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE";
    }
    const auto& globals = kernel_.module->globals;
    const bool is_local = std::any_of(globals.begin(), globals.end(), [&](const ir::Global& global) {
      return global.variable.name == object && global.space == ir::Space::Local;
    });
    return is_local ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE";
  }

  FixSite site_of(const Outline& outline, const Finding& finding) const {
    semantics::Context context(deadline_);
    const semantics::Launch launch = kernel_.with_source(std::string(outline.text()), deadline_).launch(context);
    FixSite site{outline, finding,           Intent(*launch.kernel, finding), editable_functions(outline), {},
                 {},      fence_for(finding)};
    std::set<size_t> tokens;
    std::set<std::string_view> callees;
    for (const Label& label : finding.diagnostic.labels) {
      const std::optional<size_t> token =
          label.place.file == kernel_.source().name() ? outline.token_at(label.place) : std::nullopt;
      for (const Outline::Function& function : outline.functions()) {
        if (!token || !function.body->contains(*token)) continue;
        callees.insert(outline[function.name]);
        if (std::count(site.functions.begin(), site.functions.end(), &function) != 0) tokens.insert(*token);
      }
    }
    site.tokens.assign(tokens.begin(), tokens.end());
    for (const size_t token : tokens) site.statements.push_back(outline.statement_at(token));
    for (const Outline::Function* function : site.functions) {
      for (size_t token = function->body->first; token < function->body->end; ++token) {
        if (callees.contains(outline[token])) site.statements.push_back(outline.statement_at(token));
      }
    }
    return site;
  }

  std::vector<Patch> proposals(const Outline& outline, const Finding& finding) const {
    const FixSite site = site_of(outline, finding);
    std::vector<Patch> patches;
    if (finding.diagnostic.kind == Kind::DataRace) {
      propose_atomics(site, patches);
      propose_barriers(site, patches);
      propose_volatile(site, patches);
    } else if (finding.diagnostic.kind == Kind::BarrierDivergence) {
      propose_hoisting(site, patches);
      propose_collective_hoisting(site, patches);
      propose_exit_guards(site, patches);
    } else {
      propose_bounds_guards(site, patches);
    }
    return patches;
  }

  const KernelUnderCheck& kernel_;
  const Settings& settings_;
  const Deadline& deadline_;
};

}  // namespace

std::optional<Fix> find_fix(const KernelUnderCheck& kernel, const Outcome& outcome, const Settings& settings,
                            const Deadline& deadline) {
  return FixSearch(kernel, settings, deadline).run(outcome);
}

}  // namespace clverify::checker
