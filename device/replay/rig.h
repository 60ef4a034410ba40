// A scene's instrumented kernel, built for one device, ready to run under any plan.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "device/replay/driver.h"
#include "device/replay/scene.h"
#include "device/replay/sites.h"

namespace clverify::device {

// All that the device wrote in one run.
struct Observation {
  Plan plan{};
  std::unique_ptr<Log> log;
  std::vector<SiteLog> sites;
  std::vector<Standing> divergence;  // of each member of the first group that diverged
  Layout memory;                     // as the run left it
};

class Rig {
 public:
  Rig(const Scene& scene, const Device& device);  // throws Unavailable

  const Scene& scene;
  const Device& device;
  const Sites sites;

  // Running only the actors' groups is a legal start of the launch. So is running the others after them.
  Plan plan_for_actors() const;
  Plan plan_for_all(uint64_t scale = 1) const;
  // The first of those, and the second too if other groups could change what the actors do.
  std::vector<Plan> widening_plans() const;

  Observation run(Plan plan, Variation variation = {}) const;

  std::string name_of_site(ir::ValueId site) const;  // "`tile[lid]` at line 4"

 private:
  Observation run_once(Plan plan, Layout layout) const;

  std::unique_ptr<DeviceKernel> kernel_;
  mutable Demand demand_;  // of all runs so far, so that later ones need no second try
};

// Why a run says nothing, if it was cut short.
std::optional<std::string> why_cut_short(const Observation& observation);

}  // namespace clverify::device
