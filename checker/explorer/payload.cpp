// A buffer is payload if no address, branch or check depends on its contents. Any one filling of it then leads to the
// same accesses as all others, and a run on plain numbers is many times quicker than one on terms. Only whether two
// racing writes agree depends on the filling, so a run with any finding, a benign race included, is not used.
#include "checker/explorer/payload.h"

#include <algorithm>

#include "checker/explorer/inputs.h"
#include "checker/explorer/plan.h"

namespace clverify::checker {
namespace {

// A smaller launch is followed with all its data, which also proves that none is unset or mistyped.
constexpr uint64_t kMostItemsWithPayload = 4096;

// Not zero, which is of every type and would hide a mismatch.
constexpr char kPayloadByte = 0x3F;

// False if no byte was unknown.
bool fill_unknown_bytes(semantics::Object& object) {
  const semantics::Contents before = object.contents;
  const auto pattern = std::make_shared<const std::string>(1, kPayloadByte);
  bool has_filled = false;
  before.for_each_stretch({0, object.size.value_or(UINT64_MAX)},
                          [&](semantics::ByteRange bytes, const semantics::Run* run) {
                            if (run == nullptr || run->holds != semantics::Run::Holds::Unknown) return;
                            object.contents.fill(bytes, {.shift = run->shift, .pattern = pattern, .tags = run->tags});
                            has_filled = true;
                          });
  return has_filled;
}

std::optional<semantics::Launch> with_payload_filled(semantics::Launch launch) {
  const Plan plan(launch);
  const auto is_read_by_assumption = [&](ir::ValueId id) {
    const ir::Instruction& instruction = plan.kernel[id];
    return instruction.op == ir::Op::Assume && (plan.dependence.slice(std::array{id}).reads & kSharedRegions) != 0;
  };
  if (std::ranges::any_of(plan.dependence.all, is_read_by_assumption)) return std::nullopt;
  bool has_payload = false;
  for (const std::vector<semantics::Value>& lanes : launch.arguments) {
    const semantics::ObjectId id = launch.memory.locate(lanes.front()).object;
    if (id == semantics::kNoObject) continue;
    semantics::Object object = launch.memory[id];
    if (!fill_unknown_bytes(object)) continue;
    if ((plan.dependence.region_of(id) & plan.relevant.reads) != 0) return std::nullopt;
    launch.memory.edit(id) = std::move(object);
    has_payload = true;
  }
  return has_payload ? std::optional(std::move(launch)) : std::nullopt;
}

}  // namespace

std::optional<Exploration> explore_without_payload(semantics::Context& context, const semantics::Launch& launch,
                                                   const Settings& settings, int64_t fuel) {
  if (!launch.range.is_fixed() || count_work_items(launch.range) <= kMostItemsWithPayload) return std::nullopt;
  const std::optional<semantics::Launch> filled = with_payload_filled(launch);
  if (!filled) return std::nullopt;
  Settings watchful = settings;
  watchful.kinds.insert(Kind::BenignRace);
  Exploration exploration = explore(context, *filled, watchful, fuel);
  if (!exploration.findings.empty()) return std::nullopt;
  exploration.follows_all_data = false;
  exploration.memory.reset();
  return exploration;
}

}  // namespace clverify::checker
