// Proves a launch free of faults, or says what it doubts. It runs nothing.
#pragma once

#include <functional>
#include <memory>
#include <tuple>
#include <vector>

#include "checker/outcome/outcome.h"
#include "checker/outcome/settings.h"
#include "checker/summary/summarise.h"

namespace clverify::checker::prover {

inline constexpr Kind kProvedKinds[] = {Kind::DataRace, Kind::BarrierDivergence, Kind::OutOfBounds,
                                        Kind::DivisionByZero, Kind::Assertion};

// An obligation that the solver did not refute.
struct Doubt {
  Kind kind = Kind::DataRace;
  std::shared_ptr<const summary::SummarisedLaunch> subject;
  std::vector<const summary::Event*> events;  // of `self`, and for a race that of `other`
  std::vector<smt::Term> conjuncts;           // they hold together if the fault happens
  smt::Answer answer;                         // Satisfiable or Unknown

  // If two work-items take part: turns a term about `self` into the same about the second.
  std::vector<std::pair<smt::Term, smt::Term>> to_second;
  semantics::ObjectId object = semantics::kNoObject;  // the root of what is accessed
  bool is_speculative = false;  // its kind is only searched for, or is a warning: unconfirmed, it means nothing
  bool is_confirmed = false;
};

// A kind of fault at a source line, or a pair of lines. One confirmed doubt is enough for each.
using Topic = std::tuple<Kind, const SourceFile*, uint32_t, const SourceFile*, uint32_t>;
Topic topic_of(Kind kind, const summary::Event& first, const summary::Event& second);
Topic topic_of(const Doubt& doubt);

// Tries to show that the fault is real.
using Judge = std::function<bool(const Doubt&)>;

// A proof that is only a trial ends with the first summary that leaves a doubt open, or even with that doubt.
enum class Trial : uint8_t { No, AllDoubts, FirstDoubt };

struct Request {
  std::vector<smt::Term> facts;  // on inputs and the grid's sizes, as if they were `__requires` lines
  summary::Detail first_detail = summary::Detail::Addresses;
  summary::Detail last_detail = summary::Detail::Thorough;  // it tries more detail while doubts remain unconfirmed
  smt::Effort effort = smt::Effort::Full;
  Judge judge;  // optional
  Trial trial = Trial::No;
  bool refines_briefly = false;  // only the first summary gets more than Brief, and only if no argument is free
};

struct Proof {
  std::vector<std::shared_ptr<const summary::SummarisedLaunch>> subjects;  // one for each sub-group size that matters
  std::vector<Doubt> doubts;           // of the kinds asked for; few for each source line or pair of lines
  std::map<Kind, Status> checks;       // as they stand without the doubts
  std::vector<Label> obstacles;        // why some of those are undecided
  std::optional<Place> contradiction;  // the facts and assumptions cannot all hold, so nothing was checked
  std::vector<std::string> assumptions;
  bool is_summarised = false;               // the subjects have all that the kernel does
  std::vector<Precondition> preconditions;  // that flags and counters start at zero
  bool used_contents = false;
  bool met_lazy_contents = false;
  size_t questions = 0;  // put to the solver about the subjects, as a measure of the work

  bool is_complete() const;  // there is no obstacle, and no doubt but speculative ones
};

// Decides every kind but deadlock. `sizes` come from summary::open_grid. Throws OutOfTime.
Proof prove(semantics::Context& context, smt::Solver& solver, const semantics::Launch& launch,
            const semantics::Grid& sizes, const Settings& settings, const Request& request = {});

}  // namespace clverify::checker::prover
