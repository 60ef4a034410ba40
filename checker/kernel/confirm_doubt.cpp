// A doubt's question left out every fact that it did not need. A witness needs them all: the sizes must agree, both
// work-items must exist, and the assumptions must hold. Among such launches, plain and small ones are preferred.
#include "checker/kernel/confirm_doubt.h"

#include <algorithm>
#include <map>
#include <set>

#include "checker/summary/unknowns.h"

namespace clverify::checker {
namespace {

using ir::WorkItemQuery;
using smt::Term;

class CandidateMaker {
 public:
  CandidateMaker(smt::Solver& solver, const prover::Doubt& doubt)
      : solver_(solver),
        doubt_(doubt),
        launch_(*doubt.subject->launch),
        summary_(doubt.subject->summary),
        terms_(launch_.context.terms),
        to_second_(doubt.to_second.begin(), doubt.to_second.end()),
        conjuncts_(doubt.conjuncts),
        answer_(doubt.answer) {
    for (const summary::Fact& fact : summary_.facts) {
      if (fact.loop != ir::kNone || (fact.position > 0 && fact.assumption == nullptr)) continue;
      const Term condition = terms_.implies(summary_.guards.condition(fact.guard), fact.condition);
      for (const Term instance : {condition, second(condition)}) {
        if (std::find(conjuncts_.begin(), conjuncts_.end(), instance) == conjuncts_.end())
          conjuncts_.push_back(instance);
      }
    }
  }

  std::optional<Candidate> make() {
    if (!launch_.launch.range.is_fixed()) prefer_small_launches();
    if (!prefer({}, smt::Effort::Full)) return std::nullopt;
    std::vector<Term> usual;
    for (const Term property : summary_.image_properties)
      usual.push_back(terms_.eq(property, number(kUsualImageExtent)));
    prefer(usual);
    prefer_products_of_a_run();
    prefer_undisturbed_loads();
    prefer_first_iterations();
    prefer_small_numbers();

    Candidate candidate{doubt_.kind, range(), answer_.model, wishes()};
    for (const auto& [symbol, replacement] : launch_.bindings) {
      candidate.model.values[terms_.node(symbol).symbol][{}] = value_of(replacement);
    }
    for (const bool is_second : {false, true}) {
      if (is_second && doubt_.to_second.empty()) break;
      semantics::WorkItemId id;
      for (size_t d = 0; d < 3; ++d) {
        id.group[d] = value_of(launch_.self.group[d], is_second);
        id.local[d] = value_of(launch_.self.local[d], is_second);
      }
      candidate.work_items.push_back(id);
      const summary::Event& event = is_second ? *doubt_.events.back() : *doubt_.events.front();
      candidate.instructions.push_back(
          static_cast<ir::ValueId>(event.instruction - launch_.launch.kernel->instructions.data()));
    }
    return candidate;
  }

 private:
  Term second(Term term) { return terms_.substitute(term, to_second_); }
  Term of(Term term, bool is_second) { return is_second ? second(term) : term; }
  Term number(uint64_t value) { return terms_.constant(64, value); }
  uint64_t value_of(Term term, bool is_second = false) { return answer_.model.evaluate(terms_, of(term, is_second)); }

  // Adds these to the question, if it can still be answered then.
  bool prefer(std::span<const Term> preferences, smt::Effort effort = smt::Effort::Brief) {
    std::vector<Term> conjuncts = conjuncts_;
    conjuncts.insert(conjuncts.end(), preferences.begin(), preferences.end());
    const auto holds = [&](Term conjunct) { return value_of(conjunct) != 0; };
    const auto news = conjuncts.begin() + static_cast<ptrdiff_t>(answered_);
    if (answer_.result != smt::Satisfiability::Satisfiable || !std::all_of(news, conjuncts.end(), holds)) {
      smt::Answer answer = solver_.check(conjuncts, effort);
      if (answer.result != smt::Satisfiability::Satisfiable) return false;
      answer_ = std::move(answer);
    }
    conjuncts_ = std::move(conjuncts);
    answered_ = conjuncts_.size();
    return true;
  }

  void prefer_small_launches() {
    std::array<bool, 3> is_asked{true, false, false};
    const ir::Function& kernel = *launch_.launch.kernel;
    for (const ir::Instruction& instruction : kernel.instructions) {
      if (instruction.op != ir::Op::WorkItem || instruction.block == ir::kNone || instruction.flags.is_implicit)
        continue;
      const ir::Instruction& dimension = kernel[instruction.operands[0]];
      if (dimension.op == ir::Op::Constant && dimension.immediate < 3) is_asked[dimension.immediate] = true;
    }
    for (const bool is_plain : {true, false}) {
      for (const uint64_t most :
           {uint64_t{2}, uint64_t{8}, uint64_t{64}, uint64_t{2048}, uint64_t{1} << 20, summary::kMaxWorkItems}) {
        std::vector<Term> small;
        for (size_t d = 0; d < 3; ++d) {
          const Term size = launch_.query(WorkItemQuery::GlobalSize, d);
          const uint64_t least = terms_.range(size).low;
          small.push_back(terms_.ule(
              size, number(is_plain && !is_asked[d] ? least : std::min(summary::kMaxWorkItems / least, most) * least)));
          const Term offset = launch_.query(WorkItemQuery::GlobalOffset, d);
          if (is_plain) small.push_back(terms_.eq(offset, number(terms_.range(offset).low)));
        }
        if (prefer(small)) return;
      }
    }
  }

  // To a proof `mul24` outside its range is anything, but a run multiplies the low 24 bits.
  void prefer_products_of_a_run() {
    std::vector<Term> as_in_a_run;
    for (const Term part : terms_.subterms(doubt_.conjuncts)) {
      const smt::Node node = terms_.node(part);
      if (!summary::is_wide_product(terms_, node)) continue;
      const bool is_signed = terms_.info(node.symbol).name == summary::kSignedWideProduct;
      const std::array factors{node.operands[0], node.operands[1]};
      const auto low_bits = [&](Term factor) { return terms_.resize(terms_.resize(factor, 24), 32, is_signed); };
      as_in_a_run.push_back(terms_.eq(part, terms_.mul(low_bits(factors[0]), low_bits(factors[1]))));
    }
    prefer(as_in_a_run);
  }

  // A value that a loop carries, and that has no closed form, is known only in the first iteration.
  void prefer_first_iterations() {
    constexpr size_t kMaxLoops = 4;
    std::set<Term> counters;
    for (const Term part : terms_.subterms(doubt_.conjuncts)) {
      const smt::Node& node = terms_.node(part);
      if (node.kind == smt::NodeKind::Symbol && summary_.first_values.contains(node.symbol) &&
          counters.size() < kMaxLoops) {
        counters.insert(node.operands.back());
      }
    }
    for (const Term counter : counters) prefer(std::array{terms_.eq(counter, number(0))}, smt::Effort::Cheap);
  }

  // A run takes as long as its loops, and those often run up to an argument.
  void prefer_small_numbers() {
    constexpr uint64_t kLongLoop = 64;
    std::vector<Term> numbers;
    for (const summary::Loop& loop : summary_.loops)
      numbers.insert(numbers.end(), {loop.counter, second(loop.counter), loop.last, second(loop.last)});
    const std::vector<Term> mentioned = terms_.subterms(conjuncts_);
    std::erase_if(numbers, [&](Term term) {
      return terms_.constant_value(term) || !std::binary_search(mentioned.begin(), mentioned.end(), term);
    });
    for (const uint64_t most : {1, 64, 1 << 16}) {
      std::vector<Term> small;
      for (const Term term : numbers) small.push_back(terms_.ule(term, number(most)));
      if (prefer(small, most == 1 ? smt::Effort::Cheap : smt::Effort::Brief)) break;
    }
    for (const summary::Loop& loop : summary_.loops) {
      if (terms_.range(loop.counter).high <= kLongLoop) continue;
      const Term goes_on = terms_.both(summary_.guards.condition(loop.entry), loop.continues);
      smt::Substitution late{{loop.counter, number(kLongLoop)}};
      const Term ends_soon = terms_.negate(terms_.substitute(goes_on, late));
      if (!terms_.is_false(ends_soon)) prefer(std::array{ends_soon, second(ends_soon)}, smt::Effort::Cheap);
    }
  }

  semantics::NdRange range() {
    semantics::NdRange range = launch_.launch.range;
    auto dimensions = static_cast<unsigned>(value_of(launch_.query(WorkItemQuery::WorkDim, 0)));
    for (unsigned d = 0; d < 3; ++d) {
      range.global_size[d] = value_of(launch_.query(WorkItemQuery::GlobalSize, d));
      range.local_size[d] = value_of(launch_.query(WorkItemQuery::EnqueuedLocalSize, d));
      range.num_groups[d] = value_of(launch_.query(WorkItemQuery::NumGroups, d));
      range.offset[d] = value_of(launch_.query(WorkItemQuery::GlobalOffset, d));
    }
    range.dimensions = dimensions;
    range.sub_group_size = static_cast<unsigned>(launch_.grid.sub_group_size.bits);
    return range;
  }

  // The loads of arguments' memory that the question mentions, with the work-item that makes each.
  std::vector<std::pair<const summary::Access*, bool>> mentioned_loads() {
    const std::vector<Term> mentioned = terms_.subterms(conjuncts_);
    std::vector<std::pair<const summary::Access*, bool>> loads;
    for (const summary::Access& access : summary_.accesses) {
      if (access.loaded == Term::None || access.region == summary::kLocalMemory) continue;
      if (access.root >= launch_.launch.memory.object_count() || terms_.constant_value(access.loaded)) continue;
      for (const bool is_second : {false, true}) {
        if (is_second && doubt_.to_second.empty()) break;
        if (std::binary_search(mentioned.begin(), mentioned.end(), of(access.loaded, is_second)))
          loads.emplace_back(&access, is_second);
      }
    }
    return loads;
  }

  // A witness chooses only what buffers start with, so all loads of one address had better agree.
  void prefer_undisturbed_loads() {
    std::map<std::pair<semantics::ObjectId, unsigned>, smt::Symbol> contents;
    std::set<semantics::ObjectId> written;
    for (const summary::Access& access : summary_.accesses) {
      if (access.writes) written.insert(access.root);
    }
    std::map<semantics::ObjectId, std::vector<Term>> agreements;
    for (const auto& [access, is_second] : mentioned_loads()) {
      if (!written.contains(access->root) || access->is_addition()) continue;
      const unsigned width = terms_.width(access->loaded);
      if (!contents.contains({access->root, width}))
        contents[{access->root, width}] = terms_.declare({"at the start", width});
      const Term at_start =
          terms_.call(contents.at({access->root, width}), std::array{of(access->address.offset, is_second)});
      agreements[access->root].push_back(terms_.eq(of(access->loaded, is_second), at_start));
    }
    for (const auto& [object, agreement] : agreements) prefer(agreement);
  }

  // What the model has a load give, the buffer might as well hold from the start.
  std::vector<Wish> wishes() {
    std::vector<Wish> wishes;
    for (const auto& [access, is_second] : mentioned_loads()) {
      const semantics::Location location{access->root, value_of(access->address.offset, is_second)};
      const bool is_new = std::none_of(wishes.begin(), wishes.end(), [&](const Wish& wish) {
        return wish.location.object == location.object && wish.location.offset == location.offset;
      });
      if (is_new && value_of(summary_.guards.condition(access->guard), is_second) != 0) {
        wishes.push_back({location, ir::size_of(access->type), value_of(access->loaded, is_second)});
      }
    }
    return wishes;
  }

  smt::Solver& solver_;
  const prover::Doubt& doubt_;
  const summary::SymbolicLaunch& launch_;
  const summary::Summary& summary_;
  smt::Terms& terms_;
  smt::Substitution to_second_;
  std::vector<Term> conjuncts_;
  smt::Answer answer_;
  size_t answered_ = conjuncts_.size();  // how many of the conjuncts `answer_` is for
};

}  // namespace

Confirmation confirm_doubt(smt::Solver& solver, const prover::Doubt& doubt, const Settings& settings, int64_t fuel) {
  std::optional<Candidate> candidate = CandidateMaker(solver, doubt).make();
  if (!candidate) return {};
  candidate->fuel = fuel;
  const summary::SymbolicLaunch& launch = *doubt.subject->launch;
  return confirm(launch.context, launch.launch, *candidate, settings);
}

}  // namespace clverify::checker
