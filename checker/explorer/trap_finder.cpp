#include "checker/explorer/trap_finder.h"

namespace clverify::checker {

TrapFinder::State& TrapFinder::at(uint32_t state) {
  if (state >= states_.size()) states_.resize(state + 1);
  return states_[state];
}

bool TrapFinder::has_trap() const {
  std::vector<bool> leads_out(states_.size());
  std::vector<uint32_t> pending;
  for (uint32_t state = 0; state < states_.size(); ++state) {
    if (states_[state].is_exit) pending.push_back(state);
  }
  while (!pending.empty()) {
    const uint32_t state = pending.back();
    pending.pop_back();
    if (state >= states_.size() || leads_out[state]) continue;
    leads_out[state] = true;
    pending.insert(pending.end(), states_[state].sources.begin(), states_[state].sources.end());
  }
  for (uint32_t state = 0; state < states_.size(); ++state) {
    if (states_[state].is_known && !leads_out[state]) return true;
  }
  return false;
}

}  // namespace clverify::checker
