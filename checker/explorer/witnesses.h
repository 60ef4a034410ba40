// Concrete runs of a launch, and the witnesses that they leave.
#pragma once

#include <span>
#include <vector>

#include "checker/explorer/inputs.h"
#include "checker/explorer/kernel_machine.h"

namespace clverify::checker {

// The footprints say how much of a large or open buffer matters.
WitnessLaunch make_witness_launch(semantics::Context& context, const semantics::Launch& concrete,
                                  std::span<const semantics::Footprint> footprints);

// Gives the finding its witness launch, and a note that says what that is.
void attach_launch(semantics::Context& context, const ConcreteLaunch& concrete, const KernelMachine& machine,
                   Finding& finding);

// "takes `lock` from 0 to 1". Objects are named as in `names`.
std::string describe_event(const semantics::Memory& names, const Event& event);
std::string name_of_word(const semantics::Memory& names, const Event& event);
std::string format_word(const Event& event, semantics::Value value);

// The steps of a long trail are thinned to its beginning and its end.
std::vector<Step> describe_schedule(const Machine& machine, const semantics::Memory& names,
                                    std::span<const Event> trail);

}  // namespace clverify::checker
