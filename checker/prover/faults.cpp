// The faults that one work-item can commit alone.
#include <algorithm>

#include "checker/prover/obligations.h"
#include "checker/summary/sum.h"
#include "ir/undefined_calls.h"

namespace clverify::checker::prover {
namespace {

using smt::Satisfiability;
using smt::Term;
using summary::Access;

// Each answer that finds the cluster out of bounds names one member, which is then left out.
void check_bounds(Inquiry& inquiry, Cluster members) {
  smt::Terms& terms = inquiry.terms;
  const summary::Summary& summary = inquiry.summary;
  const auto is_closed = [&](const Access* access) { return inquiry.is_closed(Kind::OutOfBounds, *access, *access); };
  while (!members.empty()) {
    const Term is_inside = is_in_bounds(terms, summary, *members[0], length_of(terms, members));
    if (terms.is_true(is_inside)) return;
    std::vector<Term> conjuncts = summary.conditions(terms, earliest(members), std::array{is_inside});
    conjuncts.push_back(terms.negate(is_inside));
    const smt::Answer answer = inquiry.ask(conjuncts);
    if (answer.result == Satisfiability::Unsatisfiable) return;

    const auto stray = std::find_if(members.begin(), members.end() - 1, [&](const Access* member) {
      return answer.model.evaluate(terms, is_in_bounds(terms, summary, *member, member->size)) == 0;
    });
    const Access& access = **stray;
    members.erase(stray);
    if (is_closed(&access)) {
      inquiry.disturbed.insert(access.root);
      std::erase_if(members, is_closed);
      continue;
    }
    const Term own_is_inside = is_in_bounds(terms, summary, access, access.size);
    conjuncts = summary.conditions(terms, access, std::array{own_is_inside});
    conjuncts.push_back(terms.negate(own_is_inside));
    inquiry.examine({Kind::OutOfBounds, nullptr, {&access}, std::move(conjuncts), {}, {}, access.root});
  }
}

// A stray write is dropped whole, though a load may find some of its bytes in bounds, or through another view.
bool may_stray_in_part(const smt::Terms& terms, const summary::Summary& summary, const Access& access) {
  const std::optional<uint64_t> size = terms.constant_value(access.size);
  const std::optional<uint64_t> limit = summary.memory[access.object].size;
  return access.writes && limit &&
         (access.object != access.root || !size || !summary::is_aligned(access.address, *size) || *limit % *size != 0);
}

void check_access_flags(Inquiry& inquiry, const Access& access) {
  const semantics::Object& object = inquiry.summary.memory[access.object];
  const bool is_allowed = (!access.reads || object.is_readable) && (!access.writes || object.is_writable);
  if (is_allowed || access.object == semantics::kNoObject || inquiry.is_closed(Kind::ApiMisuse, access, access)) return;
  const Term is_inside = is_in_bounds(inquiry.terms, inquiry.summary, access, access.size);
  std::vector<Term> conjuncts = inquiry.summary.conditions(inquiry.terms, access, std::array{is_inside});
  conjuncts.push_back(is_inside);
  inquiry.examine({Kind::ApiMisuse, nullptr, {&access}, std::move(conjuncts), {}});
}

void check_condition(Inquiry& inquiry, const summary::Action& check) {
  const auto kind = check.instruction->as<Kind>();
  const Term condition = check.operands[0].bits;
  if (!inquiry.kinds.contains(kind) || inquiry.is_closed(kind, check, check)) return;
  std::vector<Term> conjuncts = inquiry.summary.conditions(inquiry.terms, check, std::array{condition});
  conjuncts.push_back(inquiry.terms.negate(condition));
  inquiry.examine({kind, nullptr, {&check}, std::move(conjuncts), {}});
}

void check_call(Inquiry& inquiry, const summary::Action& call) {
  if (inquiry.ask(inquiry.summary.conditions(inquiry.terms, call)).result == Satisfiability::Unsatisfiable) return;
  const semantics::Launch& launch = inquiry.launch.launch;
  const ir::Instruction& callee = (*launch.kernel)[call.instruction->operands[0]];
  const std::string text = callee.op == ir::Op::FunctionAddress
                               ? ir::describe_undefined(launch.module->functions[callee.immediate].name)
                               : "calls through pointers are not supported in kernels";
  inquiry.obstacles.push_back({call.instruction->range.place(), text});
}

}  // namespace

Term is_in_bounds(smt::Terms& terms, const summary::Summary& summary, const Access& access, Term size) {
  const semantics::Object& object = summary.memory[access.object];
  const Term is_empty = terms.eq(size, terms.constant(64, 0));
  if (!object.is_live || !summary.memory[access.root].is_live) return is_empty;
  if (!object.size) return terms.truth(true);
  const Term start = terms.constant(64, summary.memory.locate(semantics::Value::pointer(access.object)).offset);
  const Term limit = terms.constant(64, *object.size);
  const Term fits =
      terms.both(terms.ule(size, limit), terms.ule(terms.sub(access.address.offset, start), terms.sub(limit, size)));
  return terms.either(is_empty, fits);
}

bool stays_in_bounds(smt::Solver& solver, const summary::SummarisedLaunch& subject, const Access& access) {
  smt::Terms& terms = subject.launch->context.terms;
  const Term is_inside = is_in_bounds(terms, subject.summary, access, access.size);
  return terms.is_true(is_inside) ||
         solver.proves(subject.summary.conditions(terms, access, std::array{is_inside}), is_inside, smt::Effort::Brief);
}

void check_faults(Inquiry& inquiry, std::span<const Cluster> clusters) {
  for (const summary::Action& action : inquiry.summary.actions) {
    if (action.instruction->op == ir::Op::Check) check_condition(inquiry, action);
    if (action.instruction->op == ir::Op::Call || action.instruction->op == ir::Op::Spawn) check_call(inquiry, action);
  }
  for (const Cluster& cluster : clusters) {
    const bool is_trusted = std::any_of(cluster.begin(), cluster.end(), [&](const Access* access) {
      return access->is_trusted ||
             (inquiry.is_trusted(access->root) && may_stray_in_part(inquiry.terms, inquiry.summary, *access));
    });
    if (is_trusted || inquiry.kinds.contains(Kind::OutOfBounds)) check_bounds(inquiry, cluster);
    if (!inquiry.kinds.contains(Kind::ApiMisuse)) continue;
    for (const Access* access : cluster) check_access_flags(inquiry, *access);
  }
}

}  // namespace clverify::checker::prover
