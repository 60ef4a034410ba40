// Which variables can live in values, and the scalars, or slots, that each falls into.
#pragma once

#include <vector>

#include "ir/module.h"

namespace clverify::ir {

struct Slot {
  ValueId allocation = kNone;
  Scalar type = Scalar::Void;
  std::vector<ValueId> accesses;  // its loads and stores, in the order of the blocks
};

struct Slots {
  std::vector<Slot> slots;
  bool split_copies = false;  // a Copy or Fill became loads and stores, so another look may find more slots
};

Slots find_slots(Language language, Function& function);

}  // namespace clverify::ir
