// The prover starts from the cheapest summary, and makes a more detailed one only while a doubt stays unconfirmed.
//
// A summary trusts that its loads are in bounds and free of races, and that no barrier diverges. Those are settled
// whatever kinds were asked for. Where they fail, the kernel is summarised again without that trust.
#include "checker/prover/prove.h"

#include <algorithm>

#include "checker/prover/obligations.h"
#include "checker/prover/tickets.h"
#include "checker/summary/relevance.h"

namespace clverify::checker::prover {
namespace {

using summary::Detail;
using summary::SummarisedLaunch;

bool has_instruction(const ir::Function& kernel, const std::function<bool(const ir::Instruction&)>& test) {
  return std::any_of(kernel.instructions.begin(), kernel.instructions.end(), [&](const ir::Instruction& instruction) {
    return instruction.block != ir::kNone && test(instruction);
  });
}

bool depends_on_sub_groups(const ir::Instruction& instruction) {
  if (instruction.op == ir::Op::WorkItem)
    return instruction.as<ir::WorkItemQuery>() == ir::WorkItemQuery::MaxSubGroupSize;
  return instruction.sync.participants == ir::Scope::SubGroup || instruction.sync.scope == ir::Scope::SubGroup;
}

// An integer that may be anything, such as a negative size, is better dealt with by a precondition than by the solver.
bool has_free_argument(const Inquiry& inquiry) {
  const semantics::Launch& launch = inquiry.launch.launch;
  for (size_t i = 0; i < launch.arguments.size(); ++i) {
    const ir::Type& type = *launch.kernel->parameters[i].variable->type;
    if (type.kind != ir::TypeKind::Integer || !launch.arguments[i][0].is_symbolic) continue;
    const smt::Term argument = inquiry.launch.bound(launch.arguments[i][0], ir::width_of(type.scalar));
    const bool is_constrained =
        std::any_of(inquiry.summary.facts.begin(), inquiry.summary.facts.end(), [&](const summary::Fact& fact) {
          const std::vector<smt::Term> parts = inquiry.terms.subterms(std::array{fact.condition});
          return fact.position == 0 && std::binary_search(parts.begin(), parts.end(), argument);
        });
    if (!is_constrained && !inquiry.terms.constant_value(argument)) return true;
  }
  return false;
}

// A requirement holds for every work-item. Where a part of it speaks of ids alone, says it of one that it fails for.
void add_failing_instances(Inquiry& inquiry, smt::Term requirement, std::vector<smt::Term>& conjuncts) {
  smt::Terms& terms = inquiry.terms;
  const std::vector<smt::Term>& ids = inquiry.launch.self.variables;
  const auto is_other_symbol = [&](smt::Term term) {
    return terms.node(term).kind == smt::NodeKind::Symbol && std::count(ids.begin(), ids.end(), term) == 0;
  };
  std::vector<smt::Term> parts;
  summary::split_conjuncts(terms, requirement, parts);
  for (const smt::Term part : parts) {
    const std::vector<smt::Term> mentioned = terms.subterms(std::array{part});
    if (std::any_of(mentioned.begin(), mentioned.end(), is_other_symbol)) continue;
    const smt::Term fails = terms.both(inquiry.launch.exists(), terms.negate(part));
    const smt::Answer answer = inquiry.ask({fails});
    if (answer.result != smt::Satisfiability::Satisfiable) continue;
    smt::Substitution instance;
    for (const smt::Term id : ids) instance.emplace(id, terms.constant(64, answer.model.evaluate(terms, id)));
    conjuncts.push_back(terms.negate(terms.substitute(fails, instance)));
  }
}

bool is_open(const Doubt& doubt) { return !doubt.is_speculative && !doubt.is_confirmed; }

class Prover {
 public:
  Prover(semantics::Context& context, smt::Solver& solver, const semantics::Launch& launch, const Settings& settings,
         const Request& request)
      : context_(context),
        solver_(solver),
        launch_(launch),
        kinds_(settings.kinds),
        infers_(settings.infers),
        request_(request) {
    for (const Kind kind : kProvedKinds) note(kind, Status::Proved);
    proof_.is_summarised = true;
    // What atomics return is usually handed on through memory.
    const auto uses_an_atomic = [&](const ir::Instruction& user) {
      return std::any_of(user.operands.begin(), user.operands.end(),
                         [&](ir::ValueId value) { return (*launch.kernel)[value].op == ir::Op::Atomic; });
    };
    if (has_instruction(*launch.kernel, uses_an_atomic)) {
      first_detail_ =
          std::clamp(Detail::Values, request.first_detail, std::max(request.first_detail, request.last_detail));
    }
  }

  void prove(const semantics::Grid& sizes) {
    summary::Options options{first_detail_, request_.facts, {}};
    std::unique_ptr<Inquiry> inquiry;
    for (;;) {
      try {
        inquiry = inquire(sizes, options);
      } catch (const Unsupported& unsupported) {
        if (inquiry == nullptr || inquiry->subject->options.detail == options.detail)
          return give_up({unsupported.place(), unsupported.what()});
        // The summary before left questions to this one, so it is made again, as the last.
        last_detail_ = options.detail = inquiry->subject->options.detail;
        continue;
      }
      if (proof_.contradiction) return;
      if (request_.trial != Trial::No && std::any_of(inquiry->doubts.begin(), inquiry->doubts.end(), is_open)) {
        return conclude(*inquiry);
      }
      if (std::any_of(inquiry->doubts.begin(), inquiry->doubts.end(), is_open) && may_refine(*inquiry)) {
        options.detail = static_cast<Detail>(static_cast<int>(options.detail) + 1);
      } else if (!withdraw_trust(*inquiry, options.untrusted)) {
        break;
      }
    }
    search(*inquiry, sizes);
    conclude(*inquiry);
  }

  bool has_failed_trial() const {
    return request_.trial != Trial::No && (!proof_.is_complete() || has_confirmed_error());
  }

  Proof finish() {
    proof_.doubts.insert(proof_.doubts.begin(), confirmed_.begin(), confirmed_.end());
    return std::move(proof_);
  }

 private:
  void note(Kind kind, Status status) {
    if (kinds_.contains(kind)) proof_.checks[kind] = std::max(proof_.checks[kind], status);
  }

  void give_up(Label obstacle) {
    proof_.is_summarised = false;
    for (const Kind kind : kProvedKinds) note(kind, Status::Undecided);
    if (std::count(proof_.obstacles.begin(), proof_.obstacles.end(), obstacle) == 0)
      proof_.obstacles.push_back(std::move(obstacle));
  }

  bool has_confirmed_error() const {
    return std::any_of(confirmed_.begin(), confirmed_.end(),
                       [](const Doubt& doubt) { return !is_warning(doubt.kind); });
  }

  bool may_refine(const Inquiry& inquiry) const {
    const summary::Options& options = inquiry.subject->options;
    return options.detail < last_detail_ &&
           !(has_confirmed_error() && (options.detail > Detail::Addresses || !options.untrusted.empty()));
  }

  std::unique_ptr<Inquiry> open_inquiry(const semantics::Grid& sizes, const summary::Options& options) {
    auto subject = std::make_shared<SummarisedLaunch>(summary::summarise(context_, solver_, launch_, sizes, options));
    bound_tickets(solver_, *subject);
    auto inquiry = std::make_unique<Inquiry>(solver_, std::move(subject), kinds_, request_.judge, confirmed_, failed_);
    inquiry->stops_at_doubt = request_.trial == Trial::FirstDoubt;
    inquiry->effort = std::min(request_.effort, smt::Effort::Brief);
    inquiry->infers = infers_;
    inquiry->awaits_contents = inquiry->summary.ignored_contents && request_.trial == Trial::No && may_refine(*inquiry);
    return inquiry;
  }

  // Easy questions come first, so that a hard one does not hide a plain fault.
  std::unique_ptr<Inquiry> inquire(const semantics::Grid& sizes, const summary::Options& options) {
    std::unique_ptr<Inquiry> inquiry = open_inquiry(sizes, options);
    find_contradiction(*inquiry);
    if (proof_.contradiction) return inquiry;
    const std::vector<Cluster> clusters = clusters_of(context_.terms, inquiry->summary);
    const auto check_all = [&] {
      check_divergence(*inquiry);
      check_faults(*inquiry, clusters);
      check_races(*inquiry, clusters);
      inquiry->judge_waiting();
    };
    inquiry->may_postpone = request_.effort == smt::Effort::Full;
    check_all();
    if (inquiry->has_postponed) {
      const bool has_failed = std::any_of(inquiry->doubts.begin(), inquiry->doubts.end(), is_open);
      if (has_failed && may_refine(*inquiry)) return inquiry;
      inquiry->may_postpone = false;
      const bool stays_brief =
          request_.refines_briefly && (options.detail > first_detail_ || has_free_argument(*inquiry));
      if (!has_confirmed_error() && !stays_brief) inquiry->effort = smt::Effort::Full;
      check_all();
    }
    return inquiry;
  }

  void find_contradiction(Inquiry& inquiry) {
    std::vector<smt::Term> conjuncts;
    const ir::Instruction* last = nullptr;
    for (const summary::Fact& fact : inquiry.summary.facts) {
      if (fact.guard != summary::kAlways || fact.loop != ir::kNone || (fact.position > 0 && fact.assumption == nullptr))
        continue;
      conjuncts.push_back(fact.condition);
      if (fact.assumption == nullptr) continue;
      last = fact.assumption;
      if (summary::is_requirement(*last)) add_failing_instances(inquiry, fact.condition, conjuncts);
    }
    const auto is_assumption = [&](const ir::Instruction& instruction) {
      if (instruction.op == ir::Op::Assume && last == nullptr) last = &instruction;
      return instruction.op == ir::Op::Assume;
    };
    if (!has_instruction(*launch_.kernel, is_assumption) && request_.facts.empty()) return;
    if (inquiry.ask(std::move(conjuncts)).result == smt::Satisfiability::Unsatisfiable) {
      proof_.contradiction = (last != nullptr ? last->range : launch_.kernel->range).place();
    }
  }

  // Returns whether the summary trusted something that it should not have.
  static bool withdraw_trust(const Inquiry& inquiry, std::set<semantics::ObjectId>& untrusted) {
    const size_t before = untrusted.size();
    for (const summary::Access& access : inquiry.summary.accesses) {
      const bool is_shared_write = access.writes && access.region != summary::kUnshared;
      const bool is_cut_short =
          inquiry.unfinished.contains(Kind::OutOfBounds) ||
          (is_shared_write && (inquiry.may_diverge || inquiry.unfinished.contains(Kind::DataRace)));
      const bool is_relied_on = inquiry.is_trusted(access.root) || access.is_addition();
      if (is_relied_on && (is_cut_short || inquiry.disturbed.contains(access.root))) untrusted.insert(access.root);
    }
    return untrusted.size() > before;
  }

  void search(Inquiry& inquiry, const semantics::Grid& sizes) {
    if (kinds_.contains(Kind::TypeMismatch) && search_mistyped_loads(inquiry))
      note(Kind::TypeMismatch, Status::Searched);
    if (!kinds_.contains(Kind::Uninitialized)) return;
    const bool has_variables = has_instruction(
        *launch_.kernel, [](const ir::Instruction& instruction) { return instruction.op == ir::Op::Undefined; });
    const bool has_memory = search_unset_memory(inquiry, clusters_of(context_.terms, inquiry.summary));
    note(Kind::Uninitialized,
         has_variables || has_memory || inquiry.summary.ignored_contents ? Status::Searched : Status::Proved);
    if (!has_variables) return;
    if (inquiry.subject->options.detail > Detail::Addresses) {
      search_unset_variables(inquiry);
      return;
    }
    try {
      const std::unique_ptr<Inquiry> of_values = open_inquiry(sizes, {Detail::Values, request_.facts, {}});
      search_unset_variables(*of_values);
      inquiry.doubts.insert(inquiry.doubts.end(), of_values->doubts.begin(), of_values->doubts.end());
    } catch (const Unsupported&) {
      return;  // a search promises nothing
    }
  }

  void conclude(Inquiry& inquiry) {
    const summary::Summary& summary = inquiry.summary;
    for (Label& obstacle : inquiry.obstacles) give_up(std::move(obstacle));
    const bool has_barrier =
        std::any_of(summary.actions.begin(), summary.actions.end(), [](const summary::Action& action) {
          return action.instruction->op == ir::Op::Barrier || action.instruction->op == ir::Op::WaitEvent;
        });
    if (inquiry.may_diverge && has_barrier && kinds_.contains(Kind::DataRace)) {
      note(Kind::DataRace, Status::Undecided);
      if (!kinds_.contains(Kind::BarrierDivergence)) {
        proof_.obstacles.push_back({launch_.kernel->range.place(),
                                    "a barrier may diverge, so it orders nothing; check `barrier-divergence` too"});
      }
    }
    for (const Kind kind : kProvedKinds) {
      if (!inquiry.cut_short.contains(kind) || !kinds_.contains(kind)) continue;
      note(kind, Status::Undecided);
      proof_.obstacles.push_back({launch_.kernel->range.place(),
                                  "there may be more `" + std::string(name_of(kind)) + "` findings than these"});
    }
    proof_.subjects.push_back(inquiry.subject);
    proof_.doubts.insert(proof_.doubts.end(), inquiry.doubts.begin(), inquiry.doubts.end());
    for (const std::string& assumption : inquiry.assumptions) {
      if (std::count(proof_.assumptions.begin(), proof_.assumptions.end(), assumption) == 0)
        proof_.assumptions.push_back(assumption);
    }
    proof_.preconditions.insert(proof_.preconditions.end(), inquiry.preconditions.begin(), inquiry.preconditions.end());
    proof_.used_contents |= summary.used_contents || inquiry.used_contents;
    proof_.met_lazy_contents |= summary.met_lazy_contents;
    proof_.questions += inquiry.questions();
  }

  semantics::Context& context_;
  smt::Solver& solver_;
  const semantics::Launch& launch_;
  KindSet kinds_;
  bool infers_;
  const Request& request_;
  Detail first_detail_ = request_.first_detail;
  Detail last_detail_ = request_.last_detail;
  Proof proof_;
  std::vector<Doubt> confirmed_;
  std::set<Topic> failed_;
};

}  // namespace

bool Proof::is_complete() const {
  return obstacles.empty() && !contradiction &&
         std::all_of(doubts.begin(), doubts.end(), [](const Doubt& doubt) { return doubt.is_speculative; });
}

std::vector<unsigned> sub_group_sizes_for(const semantics::Launch& launch, const Settings& settings) {
  if (const auto fixed = launch.kernel->required_sub_group_size ? launch.kernel->required_sub_group_size
                         : launch.range.sub_group_size          ? launch.range.sub_group_size
                                                                : settings.sub_group_size) {
    return {*fixed};
  }
  if (has_instruction(*launch.kernel, depends_on_sub_groups)) return {32, 16, 8, 64, 4, 2, 128};
  return {32};
}

Proof prove(semantics::Context& context, smt::Solver& solver, const semantics::Launch& launch,
            const semantics::Grid& sizes, const Settings& settings, const Request& request) {
  Prover prover(context, solver, launch, settings, request);
  for (const unsigned size : sub_group_sizes_for(launch, settings)) {
    semantics::Grid grid = sizes;
    grid.sub_group_size = semantics::Value::of(size);
    prover.prove(grid);
    if (prover.has_failed_trial()) break;
  }
  return prover.finish();
}

}  // namespace clverify::checker::prover
