// What a word holds before the first atomic touches it.
#pragma once

#include "checker/protocols/words.h"
#include "checker/summary/initial_contents.h"

namespace clverify::checker::protocols {

class FirstValues {
 public:
  FirstValues(const History& history, std::span<const Word> words, bool infers)
      : history_(history),
        words_(words),
        terms_(history.terms),
        infers_(infers),
        reading_(terms_, history.summary.memory),
        contents_(history.launch, reading_, summary::Detail::Thorough) {}

  // Whether the word that `access` touches starts at `value`, perhaps under a precondition that is then added.
  bool starts_at(const Word& word, const Access& access, smt::Term value);
  bool surely_starts_at(const Access& access, smt::Term value);  // in global memory
  bool start_equal(const Access& a, const Access& b);

  bool used_contents() const { return reading_.used_contents; }

  std::vector<Precondition> preconditions;

 private:
  struct NamedWord {
    std::string expression;
    smt::Term offset = smt::Term::None;
  };
  using Requirement = std::vector<NamedWord>;  // that each work-item would speak for in a `__requires` line

  bool is_initialised_to(const Word& word, const Access& access, smt::Term value) const;
  bool should_start_otherwise(const Access& access, smt::Term contents, smt::Term value);
  bool follows(const Access& access, smt::Term claim, smt::Term supposed) const;
  std::vector<Requirement> requirements_for(const Access& access) const;
  smt::Term read(const Access& access, smt::Term offset);

  const History& history_;
  std::span<const Word> words_;
  smt::Terms& terms_;
  bool infers_;
  summary::Summary reading_;  // only notes which contents were used
  summary::InitialContents contents_;
};

}  // namespace clverify::checker::protocols
