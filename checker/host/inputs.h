// The values that the world gives a host: `rand`, standard input, clocks.
#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "checker/host/machine.h"
#include "checker/outcome/witness.h"

namespace clverify::checker::host {

using ChosenInputs = std::map<Term, uint64_t>;

struct InputChoice {
  enum class Rest : uint8_t { Open, Scattered, Lowest };

  ChosenInputs chosen;
  Rest rest = Rest::Open;  // of the data; clocks stay open unless they are chosen
};

// An input is named by its call and by how many that call has drawn, so it is the same term in every attempt.
class Inputs {
 public:
  explicit Inputs(semantics::Context& context) : context_(context) {}

  void start(InputChoice choice);
  Value draw(Machine& machine, std::string_view function, models::libc::InputKind kind, unsigned width,
             smt::Range range);

  // Since `start`. If there are any, the attempt has covered only some inputs.
  const std::vector<NamedValue>& fixed() const { return fixed_; }
  bool has_drawn_data() const { return has_drawn_data_; }  // in any attempt

 private:
  struct Site {
    uint64_t seed = 0;
    std::vector<Term> terms;
  };

  Value fix(const ir::Instruction& call, std::string_view function, uint64_t number, uint64_t bits);

  semantics::Context& context_;
  std::unordered_map<const ir::Instruction*, Site> sites_;
  InputChoice choice_;
  std::vector<NamedValue> fixed_;
  bool has_drawn_data_ = false;
};

}  // namespace clverify::checker::host
