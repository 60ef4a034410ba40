// From a launch with symbolic inputs to one that can really run.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "checker/explorer/explorer.h"
#include "checker/explorer/plan.h"

namespace clverify::checker {

// What input bytes hold when nobody wishes otherwise. From Scattered on, floats ignore wishes too: to the solver,
// float operations are unknown functions, so its floats mean little.
enum class Filler : uint8_t { Zeroes, Ascending, Ones, Scattered, Fractions, Descending, Large, Negative };
inline constexpr std::array kFillers{Filler::Zeroes,    Filler::Ascending,  Filler::Ones,  Filler::Scattered,
                                     Filler::Fractions, Filler::Descending, Filler::Large, Filler::Negative};

struct InputChoice {
  smt::Model model;
  std::vector<Wish> wishes;
  Filler filler = Filler::Zeroes;
  bool starts_free = false;  // locks, flags and counters, whatever is wished
};

struct ConcreteLaunch {
  semantics::Launch launch;          // only its lazy bytes are symbolic
  std::vector<NamedValue> contents;  // elements that were chosen one by one
  std::vector<NamedValue> inputs;    // of the host, such as `rand()`
  std::optional<Filler> filler;      // if any bytes were open
};

// Nothing if no inputs were found that meet the launch's facts and every work-item's requirements.
std::optional<ConcreteLaunch> make_concrete(semantics::Context& context, const semantics::Launch& fixed,
                                            const Plan& plan, InputChoice choice);

// Gives values to all the input bytes of these objects.
ConcreteLaunch make_concrete(semantics::Context& context, const semantics::Launch& program,
                             std::span<const semantics::ObjectId> objects, InputChoice choice);

// The launch with its requirements as facts, and the values that they fix filled in. Throws InputError if they
// contradict it.
semantics::Launch with_requirements(semantics::Context& context, const semantics::Launch& fixed, const Plan& plan);

// The launch once for each sub-group size that it may have and that makes a difference, the usual ones first.
std::vector<semantics::Launch> with_each_sub_group_size(const semantics::Launch& fixed, const Settings& settings,
                                                        bool size_matters);

uint64_t count_work_items(const semantics::NdRange& fixed);
uint64_t count_in_group(const semantics::NdRange& fixed);

}  // namespace clverify::checker
