#include "ir/module.h"

namespace clverify::ir {

// A definition wins over a declaration of the same name.
const Function* Module::find_function(std::string_view name) const {
  const Function* found = nullptr;
  for (const Function& function : functions) {
    if (function.name != name) continue;
    if (function.is_defined()) return &function;
    if (found == nullptr) found = &function;
  }
  return found;
}

}  // namespace clverify::ir
