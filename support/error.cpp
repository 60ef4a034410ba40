#include "support/error.h"

namespace clverify {

void broken_invariant(std::string_view reason) { throw std::logic_error("internal error: " + std::string(reason)); }

}  // namespace clverify
