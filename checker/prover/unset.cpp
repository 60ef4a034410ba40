// The searches for unset and mistyped values. They only point the explorer at likely places, and prove nothing.
//
// A load is suspect unless one of the stores before it, made by the work-item that its address suggests, covers it. An
// unset variable is suspect where the choices that lead from it to a branch, an address or a global store can be made.
#include <algorithm>
#include <unordered_map>

#include "checker/prover/obligations.h"
#include "checker/summary/sum.h"
#include "checker/summary/writer.h"

namespace clverify::checker::prover {
namespace {

using semantics::ByteRange;
using smt::Term;
using summary::Access;

// Raises the suspicion as the solver first finds it, and again for the last group, where data tends to run out.
void speculate(Inquiry& inquiry, Kind kind, const summary::Event& event, std::vector<Term> conjuncts) {
  smt::Terms& terms = inquiry.terms;
  smt::Answer answer = inquiry.ask(conjuncts, smt::Effort::Cheap);
  if (answer.result == smt::Satisfiability::Unknown) answer = inquiry.ask(conjuncts, smt::Effort::Brief);
  if (answer.result != smt::Satisfiability::Satisfiable) return;
  Term is_last = terms.truth(true);
  for (size_t d = 0; d < 3; ++d) {
    const Term following = terms.add(inquiry.launch.self.group[d], terms.constant(64, 1));
    is_last = terms.both(is_last, terms.eq(following, inquiry.launch.query(ir::WorkItemQuery::NumGroups, d)));
  }
  const bool was_last = answer.model.evaluate(terms, is_last) != 0;
  inquiry.raise({kind, nullptr, {&event}, conjuncts, std::move(answer)});
  if (was_last || inquiry.is_closed(kind, event, event)) return;
  conjuncts.push_back(is_last);
  answer = inquiry.ask(conjuncts, smt::Effort::Cheap);
  if (answer.result == smt::Satisfiability::Satisfiable)
    inquiry.raise({kind, nullptr, {&event}, conjuncts, std::move(answer)});
}

// Where the load may find unset bytes, but for the kernel's own stores.
Term meets_unset_bytes(Inquiry& inquiry, const Access& load) {
  constexpr size_t kMaxStretches = 8;
  smt::Terms& terms = inquiry.terms;
  const semantics::Object& object = inquiry.summary.memory[load.root];
  if (load.region == summary::kLocalMemory || load.root >= inquiry.launch.launch.memory.object_count())
    return terms.truth(true);
  std::vector<ByteRange> unset;
  object.contents.for_each_stretch({0, object.size.value_or(0)}, [&](ByteRange stretch, const semantics::Run* run) {
    if (run == nullptr || run->holds != semantics::Run::Holds::Unset) return;
    if (unset.size() < kMaxStretches) unset.push_back(stretch);
    unset.back().end = stretch.end;
  });
  Term meets = terms.truth(false);
  for (const ByteRange stretch : unset) {
    const Term inset = terms.sub(load.address.offset, terms.constant(64, stretch.begin));
    meets = terms.either(meets, terms.ult(inset, terms.constant(64, stretch.size())));
  }
  return meets;
}

Term covers(Inquiry& inquiry, ClusterView stores, const Access& load) {
  smt::Terms& terms = inquiry.terms;
  const summary::Summary& summary = inquiry.summary;
  const Access& store = *stores[0];
  const std::vector<summary::LoopId> shared = summary.loops_around(load.loop);
  std::vector<Term> counters;
  for (const summary::LoopId loop : summary.loops_around(store.loop)) {
    if (std::find(shared.begin(), shared.end(), loop) == shared.end()) counters.push_back(summary.loops[loop].counter);
  }
  const bool is_shared =
      load.region != summary::kUnshared && !store.is_async() && store.epochs[load.region] != load.epochs[load.region];
  const summary::GuardId given = is_shared ? summary::kAlways : load.guard;
  summary::Writer writer = guess_writer(inquiry.launch, counters, summary.guards.conjuncts(store.guard, given),
                                        store.address.offset, load.address.offset, is_shared);
  const auto by_writer = [&](Term term) { return terms.substitute(term, writer.substitution); };
  const Term inset =
      summary::Sum::difference(terms, load.address.offset, by_writer(store.address.offset)).to_term(terms, 64);
  return terms.both(terms.both(writer.is_valid, by_writer(summary.guards.condition(store.guard, given))),
                    terms.ult(inset, by_writer(length_of(terms, stores))));
}

// When a term's value comes from an unset variable.
class Taints {
 public:
  explicit Taints(Inquiry& inquiry)
      : terms_(inquiry.terms), unset_(inquiry.summary.unset), first_values_(inquiry.summary.first_values) {}

  Term of(Term root) {
    for (const Term term : terms_.subterms(std::array{root})) {
      if (!taints_.contains(term)) taints_.emplace(term, from_operands(terms_.node(term)));
    }
    return taints_.at(root);
  }

 private:
  Term from_operands(const smt::Node& node) {
    if (node.kind == smt::NodeKind::Symbol) {
      if (const auto first = first_values_.find(node.symbol); first != first_values_.end()) return of(first->second);
      return terms_.truth(std::find(unset_.begin(), unset_.end(), node.symbol) != unset_.end());
    }
    if (node.kind == smt::NodeKind::Operation && node.operation.op == ir::Op::Select) {
      return terms_.either(taints_.at(node.operands[0]),
                           terms_.select(node.operands[0], taints_.at(node.operands[1]), taints_.at(node.operands[2])));
    }
    Term any = terms_.truth(false);
    for (const Term operand : node.operands) any = terms_.either(any, taints_.at(operand));
    return any;
  }

  smt::Terms& terms_;
  const std::vector<smt::Symbol>& unset_;
  const std::map<smt::Symbol, Term>& first_values_;
  std::unordered_map<Term, Term> taints_;
};

}  // namespace

bool search_unset_memory(Inquiry& inquiry, std::span<const Cluster> clusters) {
  constexpr size_t kMaxStores = 24;
  constexpr size_t kMaxQuestions = 64;
  smt::Terms& terms = inquiry.terms;
  size_t questions = 0;
  bool has_source = false;
  for (const Cluster& loads : clusters) {
    // What a host stored byte by byte may be unset too, and is not looked through.
    const semantics::Object& object = inquiry.summary.memory[loads[0]->root];
    if (loads[0]->reads && !has_source && object.global == ir::kNone) {
      object.contents.for_each_stretch({0, object.size.value_or(0)},
                                       [&](ByteRange, const semantics::Run* run) { has_source |= run == nullptr; });
    }
    if (!loads[0]->reads || terms.is_false(meets_unset_bytes(inquiry, *loads[0]))) continue;
    has_source = true;
    std::vector<const Access*> ends{loads.front()};
    if (loads.back()->address.displacement != loads.front()->address.displacement) ends.push_back(loads.back());
    for (const Access* load : ends) {
      if (questions == kMaxQuestions || inquiry.is_closed(Kind::Uninitialized, *load, *load)) continue;
      std::vector<Term> bare{meets_unset_bytes(inquiry, *load),
                             is_in_bounds(terms, inquiry.summary, *load, load->size)};
      for (const Cluster& stores : clusters) {
        if (!stores[0]->writes || stores[0]->root != load->root || earliest(stores).position >= load->position)
          continue;
        for (const ClusterView part : contiguous_parts(terms, stores)) {
          if (bare.size() < kMaxStores && !terms.is_false(bare.back()))
            bare.push_back(terms.negate(covers(inquiry, part, *load)));
        }
      }
      if (terms.is_false(bare.back())) continue;
      std::vector<Term> conjuncts = inquiry.summary.conditions(terms, *load, bare);
      conjuncts.insert(conjuncts.end(), bare.begin(), bare.end());
      ++questions;
      speculate(inquiry, Kind::Uninitialized, *load, std::move(conjuncts));
    }
  }
  return has_source;
}

void search_unset_variables(Inquiry& inquiry) {
  if (inquiry.summary.unset.empty()) return;
  Taints taints(inquiry);
  const auto examine_use = [&](const summary::Event& event, Term value) {
    if (value == Term::None || inquiry.is_closed(Kind::Uninitialized, event, event)) return;
    const Term is_unset = taints.of(value);
    if (inquiry.terms.is_false(is_unset)) return;
    std::vector<Term> conjuncts = inquiry.summary.conditions(inquiry.terms, event, std::array{is_unset});
    conjuncts.push_back(is_unset);
    speculate(inquiry, Kind::Uninitialized, event, std::move(conjuncts));
  };
  for (const summary::Action& branch : inquiry.summary.branches) examine_use(branch, branch.operands[0].bits);
  for (const Access& access : inquiry.summary.accesses) {
    examine_use(access, access.address.offset);
    if (access.region != summary::kUnshared && !access.instruction->flags.is_copy) examine_use(access, access.stored);
  }
  for (const summary::Action& action : inquiry.summary.actions) {
    if (action.instruction->op == ir::Op::Check) examine_use(action, action.operands[0].bits);
  }
}

// Looks at what the first few work-items would load, for a value that the host wrote as another kind of number.
bool search_mistyped_loads(Inquiry& inquiry) {
  constexpr uint64_t kSamples = 4;
  smt::Terms& terms = inquiry.terms;
  const std::vector<Term>& ids = inquiry.launch.self.variables;
  bool has_source = false;
  for (const Access& load : inquiry.summary.accesses) {
    const semantics::Object& object = inquiry.summary.memory[load.root];
    if (!load.reads || ir::size_of(load.type) < 2 || !object.size || load.region == summary::kLocalMemory ||
        object.global != ir::kNone)
      continue;
    for (uint64_t sample = 0; sample < kSamples; ++sample) {
      smt::Model model;
      for (const Term id : ids) model.values[terms.node(id).symbol][{}] = 0;
      for (const summary::LoopId loop : inquiry.summary.loops_around(load.loop)) {
        model.values[terms.node(inquiry.summary.loops[loop].counter).symbol][{}] = sample;
      }
      const Term position = inquiry.launch.self.position[0];
      const Term varied = terms.node(position).kind == smt::NodeKind::Symbol ? position : inquiry.launch.self.local[0];
      if (!terms.constant_value(varied)) model.values[terms.node(varied).symbol][{}] = sample;
      const uint64_t offset = model.evaluate(terms, load.address.offset);
      if (!object.holds(offset, ir::size_of(load.type))) continue;
      const semantics::Loaded found = object.contents.load(inquiry.launch.context, offset, ir::size_of(load.type));
      if (found.tag.side != semantics::Side::Host || found.tag.type == ir::Scalar::I8) continue;
      has_source = true;
      const bool differs = found.tag.type != load.type && (ir::is_float(found.tag.type) || ir::is_float(load.type));
      if (!differs || found.value.is_null() || load.instruction->flags.is_reinterpreted) continue;
      if (inquiry.is_closed(Kind::TypeMismatch, load, load)) break;
      std::vector<Term> conjuncts = inquiry.summary.conditions(terms, load, std::array{load.address.offset});
      conjuncts.push_back(terms.ule(terms.constant(64, offset), load.address.offset));
      speculate(inquiry, Kind::TypeMismatch, load, std::move(conjuncts));
      break;
    }
  }
  return has_source;
}

}  // namespace clverify::checker::prover
