// What one execution has taken the inputs to be, and which values a term can still have.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "semantics/value.h"
#include "smt/solver.h"
#include "support/copy_on_write.h"
#include "support/digest.h"

namespace clverify::checker {

class Path {
 public:
  void add_fact(smt::Term fact);

  // A guess steers the witness, but rules nothing out, so paths that differ only in guesses merge.
  void add_guess(smt::Term guess) { guesses_.edit().push_back(guess); }

  const std::vector<smt::Term>& facts() const { return *facts_; }
  const std::vector<smt::Term>& guesses() const { return *guesses_; }
  Digest fingerprint() const { return fingerprint_; }

 private:
  CopyOnWrite<std::vector<smt::Term>> facts_;
  CopyOnWrite<std::vector<smt::Term>> guesses_;
  Digest fingerprint_ = 0;
};

class Oracle {
 public:
  struct Values {
    std::vector<uint64_t> possible;  // it may hold impossible ones, where the solver gave up
    bool has_all = true;
  };

  // `facts` hold on every path.
  Oracle(semantics::Context& context, std::vector<smt::Term> facts, size_t max_values);

  // These charge `fuel` for the solver's work.
  const Values& values_of(const Path& path, smt::Term term, int64_t& fuel);
  std::optional<smt::Model> model_of(const Path& path, std::span<const smt::Term> wanted);

  // For a concrete run: what is arbitrary gets one fixed value. Nothing if the term needs lazy contents.
  std::optional<uint64_t> settle(smt::Term term);

  // Whether it compares floats, or two values neither of which is constant.
  bool compares_data(smt::Term condition) const;

 private:
  smt::Answer check(const Path& path, std::span<const smt::Term> more, int64_t& fuel);
  Values outcomes_of(const Path& path, smt::Term condition, int64_t& fuel);
  Values enumerate(const Path& path, smt::Term term, int64_t& fuel);

  smt::Terms& terms_;
  smt::Solver solver_;
  std::vector<smt::Term> facts_;
  size_t max_values_;
  smt::Term first_own_term_;  // earlier unknowns were not made by this run
  smt::Model arbitrary_;
  std::map<std::pair<Digest, smt::Term>, Values> cache_;
};

}  // namespace clverify::checker
