#include "checker/host/evidence.h"

#include <algorithm>

namespace clverify::checker::host {

bool Evidence::ignores(std::optional<Kind> kind, const ir::Instruction* site) const {
  return (kind && !settings_.kinds.contains(*kind)) || settled_.contains({site, kind});
}

bool Evidence::has_no_use_for(const Suspicion& suspicion) const {
  return ignores(suspicion.kind, suspicion.site) || std::ranges::any_of(doubts, [&](const Doubt& old) {
           return old.kind == suspicion.kind && old.basis == suspicion.basis && old.label == suspicion.label;
         });
}

std::optional<smt::Model> Evidence::examine(const Suspicion& suspicion) {
  if (suspicion.conditions.empty()) return smt::Model{};
  const smt::Effort effort = suspicion.kind == Kind::Assertion ? smt::Effort::Brief : smt::Effort::Full;
  smt::Answer answer = solver_.check(suspicion.conditions, effort);
  if (answer.result == smt::Satisfiability::Unsatisfiable) return std::nullopt;
  return std::move(answer.model);
}

// Of the many values that a size or an offset can have, the greatest is the likeliest to show a fault.
void Evidence::prefer_greatest(const Suspicion& suspicion, smt::Model& model) {
  smt::Terms& terms = context_.terms;
  const Term greatest = terms.constant(terms.width(suspicion.cause), terms.range(suspicion.cause).high);
  std::vector<Term> conditions = suspicion.conditions;
  conditions.push_back(terms.eq(suspicion.cause, greatest));
  smt::Answer answer = solver_.check(conditions, smt::Effort::Cheap);
  if (answer.result == smt::Satisfiability::Satisfiable) model = std::move(answer.model);
}

Doubt* Evidence::suspect(const Suspicion& suspicion) {
  if (has_no_use_for(suspicion)) return nullptr;
  std::optional<smt::Model> model = examine(suspicion);
  if (!model) return nullptr;
  if (suspicion.cause != Term::None) prefer_greatest(suspicion, *model);
  // An `assert` that is only searched this time may be about the host's own values the next.
  if (suspicion.site != nullptr && suspicion.basis == Basis::Host) settled_.emplace(suspicion.site, suspicion.kind);

  Doubt& doubt = doubts.emplace_back(Doubt{suspicion.kind, suspicion.label});
  doubt.is_fault = suspicion.kind.has_value();
  doubt.basis = suspicion.basis;
  doubt.api_calls = api_calls;
  std::vector<Term> roots = suspicion.conditions;
  if (suspicion.cause != Term::None) roots.push_back(suspicion.cause);
  doubt.is_lazy = roots.empty();
  for (const Term term : context_.terms.subterms(roots)) {
    const smt::Node& node = context_.terms.node(term);
    if (node.kind != smt::NodeKind::Symbol) continue;
    if (context_.terms.info(node.symbol).is_input) {
      doubt.inputs[term] = model->evaluate(context_.terms, term);
    } else {
      doubt.is_lazy = true;
    }
  }
  return &doubt;
}

void Evidence::confirm(Finding finding, const ir::Instruction* site) {
  const Kind kind = finding.diagnostic.kind;
  if (!settings_.kinds.contains(kind)) return;
  if (site != nullptr) settled_.emplace(site, kind);
  outcome.add(std::move(finding));
}

void Evidence::end_path(bool succeeds, std::vector<Finding> warnings) {
  if (has_succeeded && !succeeds) return;
  if (!common_warnings_ || succeeds != has_succeeded) {
    common_warnings_ = std::move(warnings);
  } else {
    std::erase_if(*common_warnings_, [&](const Finding& old) {
      return std::ranges::none_of(warnings, [&](const Finding& other) {
        return other.diagnostic.kind == old.diagnostic.kind &&
               other.diagnostic.labels.front().place == old.diagnostic.labels.front().place;
      });
    });
  }
  has_succeeded = succeeds;
}

void Evidence::close() {
  for (Finding& warning : common_warnings_.value_or(std::vector<Finding>{})) confirm(std::move(warning), nullptr);
}

}  // namespace clverify::checker::host
