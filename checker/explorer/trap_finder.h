// A search runs some processes only once others have come to rest. If those go round for ever, it merges the rounds and
// never gets to the rest, which must not pass for a proof. So it notes which states lead to which, and looks for a
// trap: a state from which no way leads out.
#pragma once

#include <cstdint>
#include <vector>

namespace clverify::checker {

class TrapFinder {
 public:
  void add_state(uint32_t state) { at(state).is_known = true; }
  void add_step(uint32_t from, uint32_t to) { at(to).sources.push_back(from); }
  void add_exit(uint32_t state) { at(state).is_exit = true; }
  bool has_trap() const;

 private:
  struct State {
    std::vector<uint32_t> sources;
    bool is_known = false;
    bool is_exit = false;
  };

  State& at(uint32_t state);

  std::vector<State> states_;
};

}  // namespace clverify::checker
