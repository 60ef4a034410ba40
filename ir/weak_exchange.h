// A weak compare-exchange may fail although it finds what it expects. In the IR it is a strong one, which is the same
// wherever such a failure only leads to another attempt.
#pragma once

#include <string_view>
#include <vector>

#include "ir/module.h"

namespace clverify::ir {

inline constexpr std::string_view kWeakExchange = "atomic_compare_exchange_weak";

// Records the instructions from `first` on as an inlined call of the weak form.
void mark_weak_exchange(Function& function, ValueId first, SourceRange call);

struct WeakExchange {
  SourceRange range;
  bool is_retried = false;  // a spurious failure leads round its loop, and changes nothing that matters
};

// Those of a simplified function.
std::vector<WeakExchange> find_weak_exchanges(const Function& function);

}  // namespace clverify::ir
