// Satisfiability of terms, by a ladder of ever costlier methods that ends in Z3.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "smt/term.h"
#include "support/deadline.h"

namespace clverify::smt {

// Values of symbols, by their arguments. What it does not list is the low end of the symbol's range.
struct Model {
  std::map<Symbol, std::map<std::vector<uint64_t>, uint64_t>> values;

  uint64_t evaluate(const Terms& terms, Term term) const;  // floats are IEEE here
};

enum class Satisfiability : uint8_t { Unsatisfiable, Satisfiable, Unknown };

struct Answer {
  Satisfiability result = Satisfiability::Unknown;
  Model model;  // makes every conjunct true, except perhaps where float operations decide one
};

// Limits are counted in work, not time, so that answers do not depend on the machine's load.
enum class Effort : uint8_t {
  Cheap,  // our own rungs only: microseconds
  Brief,  // Z3 too, for some tens of milliseconds
  Full,   // every rung, for a second or two
};

class Solver {
 public:
  Solver(Terms& terms, Deadline deadline);  // costs nothing until Z3 is needed
  ~Solver();
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  // Models favour small values. Throws OutOfTime.
  Answer check(std::span<const Term> conjuncts, Effort effort = Effort::Full);

  bool proves(std::span<const Term> facts, Term goal, Effort effort = Effort::Full);

 private:
  struct Ladder;
  std::unique_ptr<Ladder> ladder_;
};

}  // namespace clverify::smt
