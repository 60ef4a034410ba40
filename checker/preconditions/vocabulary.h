// The sizes and arguments that a precondition may mention, and the terms that stand for them in one summary.
#pragma once

#include <map>
#include <optional>

#include "checker/preconditions/expression.h"
#include "checker/summary/symbolic_launch.h"

namespace clverify::checker::preconditions {

Expression size_of_launch(smt::Terms& terms, const semantics::Grid& sizes, ir::WorkItemQuery what, size_t dimension);

// Expressions are over the launch's own inputs, so they mean the same to every summary.
class Vocabulary {
 public:
  Vocabulary(const summary::SymbolicLaunch& launch, const semantics::Grid& sizes);

  smt::Terms& terms;

  Expression size(ir::WorkItemQuery what, size_t dimension) const {
    return size_of_launch(terms, sizes_, what, dimension);
  }
  std::optional<size_t> dimension_of(const Expression& expression, ir::WorkItemQuery what) const;
  bool is_open(const Expression& name) const;  // the summary did not fix its value
  std::vector<Expression> arguments_in(smt::Term expression) const;

  // A term of the summary that depends only on sizes and arguments. Casts are left out, so it may differ if they wrap.
  std::optional<Expression> express(smt::Term term) const { return express(term, 0); }

  // How many values an id has.
  std::optional<Expression> extent_of_id(smt::Term term) const;

  // The highest dimension of an id in the term, or -1.
  int dimension_of_ids(smt::Term term) const;

 private:
  struct Id {
    ir::WorkItemQuery count;
    size_t dimension;
  };

  std::optional<Expression> express(smt::Term term, unsigned depth) const;

  const semantics::Grid& sizes_;
  std::map<smt::Term, Expression> names_;      // by the summary's term
  std::map<smt::Term, Expression> arguments_;  // by their own
  std::map<smt::Term, Id> ids_;
};

// Without the casts around it.
smt::Term uncast(const smt::Terms& terms, smt::Term term);

}  // namespace clverify::checker::preconditions
