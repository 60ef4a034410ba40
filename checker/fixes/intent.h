// What the code at a fault says of its author's intent. An edit can remove the fault, be proved, and still keep the
// mistake behind it; these tell when the usual cure would.
#pragma once

#include <string>

#include "checker/outcome/outcome.h"

namespace clverify::checker {

struct Intent {
  Intent(const ir::Function& kernel, const Finding& finding);

  // The two work-items of a race meet at one element by design, as in a sum or a histogram. If instead its index is
  // meant to tell them apart, the index is wrong, and an atomic would apply the update twice.
  bool shares_element = true;

  // The index that is out of bounds follows the global id, so this work-item has no data. Any other means that the
  // array is too small or the index is wrong, and a guard would skip work that is needed.
  bool is_past_the_data = false;

  // The loop around the barrier is left on what others write in it. A work-item that has stopped may be needed again.
  bool leaves_loop_on_shared_data = false;

  std::string collective_type;  // "uint", if a collective is at fault
};

}  // namespace clverify::checker
