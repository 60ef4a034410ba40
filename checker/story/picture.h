// A picture of a proof: one group of a small launch that it covers, barrier by barrier.
#pragma once

#include <optional>

#include "checker/fixes/variant.h"
#include "checker/outcome/outcome.h"

namespace clverify::checker {

// None if no small launch is found that meets the kernel's own and the inferred preconditions.
std::optional<Picture> draw_proof(const KernelUnderCheck& kernel, const std::vector<Precondition>& preconditions,
                                  const Deadline& deadline);

}  // namespace clverify::checker
