// Z3, spoken to in SMT-LIB. The library is loaded by the first question, since most runs never ask one.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "smt/interval.h"
#include "smt/solver.h"

namespace clverify::smt {

struct Z3Question {
  std::string script;  // declarations and assertions
  std::string tactic;
  std::vector<std::string> wanted;  // the names whose values a model should give
};

struct Z3Reply {
  Satisfiability result = Satisfiability::Unknown;
  std::vector<Integer> values;
};

class Z3Session {
 public:
  explicit Z3Session(Deadline deadline);
  ~Z3Session();
  Z3Session(const Z3Session&) = delete;
  Z3Session& operator=(const Z3Session&) = delete;

  // `resources` is in Z3's own count of its steps. Throws OutOfTime, or Unsupported if there is no library.
  Z3Reply ask(const Z3Question& question, uint32_t resources);

 private:
  class Library;

  Deadline deadline_;
  std::unique_ptr<Library> library_;
};

}  // namespace clverify::smt
