// Accesses of the running machine whose address or length may be symbolic. Concrete ones go to the interpreter.
#pragma once

#include "checker/host/session.h"

namespace clverify::checker::host {

// Each throws NeedsValue where no one value or run could stand for all the cases.
Value load_anywhere(Session& session, Value pointer, ir::Scalar type);
void store_anywhere(Session& session, Value pointer, ir::Scalar type, Value value);
void copy_anywhere(Session& session, Value destination, Value source, Value bytes);
void fill_anywhere(Session& session, Value destination, Value byte, Value bytes);
void scramble_anywhere(Session& session, Value destination, Value bytes, bool is_result);

// True only for one concrete range that is in bounds.
bool read_anywhere(Session& session, Value pointer, Value bytes);

}  // namespace clverify::checker::host
