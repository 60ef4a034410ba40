// Memory orders, scopes and fence flags. They are constants in the IR, but may be variables in the source. Each
// function here emits its body once for every value that the argument may have; inlining usually leaves just one.
#pragma once

#include <functional>

#include "models/kernel/invocation.h"

namespace clverify::models::builtins {

using SyncBody = std::function<Lanes(ir::Sync)>;

// Each sets its part of `sync` from the argument at `index`. If the call has no such argument, that part stays.
Lanes with_order(const Invocation& call, size_t index, ir::Sync sync, const SyncBody& body);
Lanes with_failure_order(const Invocation& call, size_t index, ir::Sync sync, const SyncBody& body);
Lanes with_scope(const Invocation& call, size_t index, ir::Sync sync, const SyncBody& body);
Lanes with_fence_flags(const Invocation& call, size_t index, ir::Sync sync, const SyncBody& body);

}  // namespace clverify::models::builtins
