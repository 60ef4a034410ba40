// Makes one machine of several that took different ways to one block.
#pragma once

#include <vector>

#include "checker/host/session.h"

namespace clverify::checker::host {

// No two of the machines' facts since `parting` may hold together. Those that cannot be merged are returned as they
// are.
std::vector<Machine> merge_machines(Session& session, std::vector<Machine> machines, Parting parting);

}  // namespace clverify::checker::host
