#include "checker/kernel/fixed_ranges.h"

namespace clverify::checker {

bool is_small(const semantics::Launch& launch) {
  constexpr uint64_t kFewWorkItems = 256;
  semantics::NdRange range = launch.range;
  range.complete();
  uint64_t items = 1;
  for (size_t d = 0; d < 3; ++d) {
    if (!range.offset[d] || range.global_size[d].value_or(UINT64_MAX) > kFewWorkItems) return false;
    items *= *range.global_size[d];
  }
  return range.dimensions && items <= kFewWorkItems;
}

std::vector<semantics::NdRange> fixed_ranges(const semantics::Launch& launch) {
  constexpr size_t kMaxRanges = 64;
  if (launch.range.is_fixed()) return {launch.range};
  if (!is_small(launch)) return {};
  std::vector<semantics::NdRange> ranges{launch.range};
  ranges[0].complete();
  for (size_t d = 0; d < 3; ++d) {
    if (ranges[0].local_size[d]) continue;
    if (launch.kernel->required_local_size || launch.module->cl_version >= 200) return {};  // groups may be uneven
    const uint64_t global = *ranges[0].global_size[d];
    std::vector<semantics::NdRange> longer;
    for (uint64_t local = 1; local <= global; ++local) {
      if (global % local != 0) continue;
      for (const semantics::NdRange& range : ranges) longer.emplace_back(range).local_size[d] = local;
    }
    if (longer.empty() || longer.size() > kMaxRanges) return {};
    ranges = std::move(longer);
  }
  for (semantics::NdRange& range : ranges) range.complete();
  return ranges;
}

}  // namespace clverify::checker
