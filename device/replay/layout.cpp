// Global, local and private objects lie in three arenas. Each object has a window there: all of it if it is small, and
// otherwise at most 128 MiB round the contested byte. A run of a few groups gets only the part that it has asked for.
#include "device/replay/layout.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "device/replay/driver.h"
#include "device/replay/scene.h"
#include "device/replay/sites.h"
#include "ir/evaluate.h"

namespace clverify::device {
namespace {

using semantics::ObjectId;

constexpr uint64_t kLargestWindow = uint64_t{1} << 27;
constexpr uint64_t kLargestWholeWindow = uint64_t{1} << 20;  // a larger one may be stored on demand
constexpr uint64_t kLargestGlobalArena = uint64_t{1} << 30;
constexpr uint64_t kOpenMargin = uint64_t{1} << 16;  // for the work-items that the witness did not run
constexpr uint64_t kLargestPrivateArena = uint64_t{1} << 16;
constexpr uint64_t kRegionAlignment = 16;

uint64_t aligned(uint64_t bytes) { return (bytes + kRegionAlignment - 1) / kRegionAlignment * kRegionAlignment; }

Arena arena_for(ir::Space space) {
  if (space == ir::Space::Private) return kPrivateArena;
  return space == ir::Space::Local ? kLocalArena : kGlobalArena;
}

// Puts 1 to 7 into each element that is zero.
void fill_zeroes(std::string& bytes, const ir::Type& element, uint64_t seed) {
  const ir::Scalar scalar =
      element.is_aggregate() || element.kind == ir::TypeKind::Void ? ir::Scalar::I32 : element.scalar;
  const size_t size = ir::size_of(scalar);
  constexpr uint64_t kZero = 0;
  for (size_t index = 0; (index + 1) * size <= bytes.size(); ++index) {
    if (std::memcmp(&bytes[index * size], &kZero, size) != 0) continue;
    const uint64_t number = 1 + ((index + seed) * 2654435761U >> 16) % 7;
    const uint64_t bits =
        ir::is_float(scalar) ? ir::from_double(static_cast<double>(number), ir::width_of(scalar)) : number;
    std::memcpy(&bytes[index * size], &bits, size);
  }
}

void narrow_window(ObjectId id, const Demand& demand, Region& region) {
  region.is_on_demand = 1;
  region.first_missed_block = UINT32_MAX;
  const auto known = demand.of_object.find(id);
  const Demand::Blocks blocks = known != demand.of_object.end() ? known->second : Demand::Blocks();
  // Like the numbers of blocks, these count from the most negative offset.
  const uint64_t whole_begin = region.window_offset + kLargestOffset;
  const uint64_t whole_end = whole_begin + region.window_size;
  const uint64_t begin = std::clamp(uint64_t{blocks.first} << kBlockShift, whole_begin, whole_end);
  const uint64_t end = std::clamp((uint64_t{blocks.last} + 1) << kBlockShift, begin, whole_end);
  region.window_offset = begin - kLargestOffset;
  region.window_size = end - begin;
}

}  // namespace

bool Demand::add_misses(const Layout& after_run) {
  bool has_grown = false;
  for (ObjectId id = 0; id < after_run.regions.size(); ++id) {
    const Region& region = after_run.regions[id];
    if (region.is_on_demand == 0) continue;
    Blocks& known = of_object[id];
    const Blocks both{std::min(known.first, region.first_missed_block), std::max(known.last, region.last_missed_block)};
    if (std::exchange(known, both) != both) has_grown = true;
  }
  return has_grown;
}

bool Scene::decides_synchronisation(ObjectId id) const {
  return std::any_of(kernel_.instructions.begin(), kernel_.instructions.end(), [&](const ir::Instruction& access) {
    const bool decides = access.op == ir::Op::Atomic || (access.op == ir::Op::Load && access.flags.is_ghost);
    return access.block != ir::kNone && decides && may_point_into(access.operands[0], id);
  });
}

void Scene::place_window(ObjectId id, uint64_t scale, Region& region) const {
  const auto buffer = std::find_if(object_of_buffer_.begin(), object_of_buffer_.end(),
                                   [&](const auto& entry) { return entry.second == id; });
  const bool is_argument = buffer != object_of_buffer_.end();
  region.is_open = is_argument && launch.buffers[buffer->first].size_was_open ? 1 : 0;
  region.size = std::min(memory_[id].size.value_or(0), kLargestOffset);
  if (is_argument && region.arena == kGlobalArena) region.size *= scale;
  const uint64_t margin = region.arena == kGlobalArena ? kOpenMargin : group_size() * kRegionAlignment;
  region.window_size = std::min(region.is_open != 0 ? region.size + margin : region.size, kLargestWindow);
  const uint64_t offset = offset_of(watched_);
  if (object_at(watched_) != id || offset < region.window_size) return;
  if (region.is_open == 0 && offset >= region.size) return;
  // No window starts before the most negative offset.
  const uint64_t before = std::min(region.window_size / 2, offset + kLargestOffset);
  region.window_offset = (offset - before) / kRegionAlignment * kRegionAlignment;
  if (region.is_open == 0) region.window_size = std::min(region.window_size, region.size - region.window_offset);
}

std::string Scene::first_contents(ObjectId id, const Region& region, Variation variation) const {
  const semantics::Object& object = memory_[id];
  // Offsets wrap, so a window that starts before its buffer is read in two parts.
  const uint64_t before_zero = std::min(0 - region.window_offset, region.window_size);
  std::string bytes;
  for (const uint64_t size : {before_zero, region.window_size - before_zero}) {
    const uint64_t begin = region.window_offset + bytes.size();
    if (size != 0) bytes += object.contents.read_bytes(context_, {begin, begin + size}).value_or("");
  }
  bytes.resize(region.window_size);
  if (variation.fills_zeroes && object.is_buffer && !decides_synchronisation(id)) fill_zeroes(bytes, *object.type, id);
  return bytes;
}

Layout Scene::lay_out(Variation variation, const std::optional<Demand>& demand) const {
  Layout layout;
  std::string private_arena;
  for (ObjectId id = 0; id < memory_.object_count(); ++id) {
    const semantics::Object& object = memory_[id];
    Region& region = layout.regions.emplace_back();
    region.arena = arena_for(object.space);
    region.space = static_cast<uint32_t>(object.space);
    for (size_t what = 0; what < std::size(region.image_info); ++what) {
      region.image_info[what] =
          semantics::image_info(object, static_cast<ir::ImageQuery>(what)).value_or(semantics::kMaxImageExtent);
    }
    const auto leads_there = [&](const auto& fixed) { return object_at(fixed.second) == id; };
    if (region.arena == kLocalArena && std::none_of(fixed_values_.begin(), fixed_values_.end(), leads_there)) continue;
    place_window(id, variation.scale, region);
    if (region.arena == kLocalArena) {
      region.position = std::exchange(layout.local_bytes, aligned(layout.local_bytes + region.window_size));
      continue;
    }
    const bool is_global = region.arena == kGlobalArena;
    if (is_global && demand && region.window_size > kLargestWholeWindow) narrow_window(id, *demand, region);
    std::string& arena = is_global ? layout.global_arena : private_arena;
    if (arena.size() + region.window_size > (is_global ? kLargestGlobalArena : kLargestPrivateArena)) {
      throw Unavailable(is_global ? "the kernel's buffers are too large" : "the kernel's private arrays are too large");
    }
    region.position = arena.size();
    arena += first_contents(id, region, variation);
    arena.resize(aligned(arena.size()));
  }
  layout.private_image = layout.global_arena.size();
  layout.private_bytes = private_arena.size();
  layout.global_arena += private_arena + std::string(kRegionAlignment, '\0');
  return layout;
}

}  // namespace clverify::device
