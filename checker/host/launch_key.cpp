#include "checker/host/launch_key.h"

#include <algorithm>

namespace clverify::checker::host {
namespace {

constexpr uint64_t kOpen = UINT64_MAX;

}  // namespace

LaunchKey::LaunchKey(const semantics::Launch& launch, const semantics::Memory& memory) {
  const semantics::NdRange& range = launch.range;
  shape.reserve(64);
  shape.insert(shape.end(),
               {reinterpret_cast<uintptr_t>(launch.kernel.get()), range.dimensions.value_or(0),
                range.sub_group_size.value_or(0), range.max_group_size, range.needs_even_groups ? 1U : 0U});
  for (size_t dimension = 0; dimension < 3; ++dimension) {
    shape.insert(shape.end(), {range.local_size[dimension].value_or(kOpen), range.offset[dimension].value_or(kOpen)});
    numbers.push_back(range.global_size[dimension].value_or(kOpen));
  }
  for (const std::vector<Value>& lanes : launch.arguments) {
    for (const Value lane : lanes) {
      shape.push_back(uint64_t{lane.taint} << 2 | (lane.is_symbolic ? 2 : 0) |
                      (lane.object != semantics::kNoObject ? 1 : 0));
      is_concrete = is_concrete && !lane.is_symbolic && lane.taint == 0;
      if (lane.object == semantics::kNoObject) {
        numbers.push_back(lane.bits);
      } else {
        add_pointer(memory, lane);
      }
    }
  }
  for (const Value global : launch.globals) {
    if (memory[global.object].space == ir::Space::Global) add_pointer(memory, global);
  }
}

void LaunchKey::add_pointer(const semantics::Memory& memory, Value pointer) {
  const semantics::Object& object = memory[pointer.object];
  const semantics::Location base = memory.locate(Value::pointer(pointer.object));
  const auto position = static_cast<uint64_t>(std::ranges::find(objects, base.object) - objects.begin());
  if (position == objects.size()) objects.push_back(base.object);
  const uint64_t flags = static_cast<uint64_t>(object.space) << 3 | (object.is_readable ? 4 : 0) |
                         (object.is_writable ? 2 : 0) | (object.is_live && memory[base.object].is_live ? 1 : 0);
  const Digest by_value = object.space == ir::Space::Private ? object.contents.hash() : 0;
  shape.insert(shape.end(), {position, pointer.bits, base.offset, object.size.value_or(kOpen), flags,
                             static_cast<uint64_t>(by_value), static_cast<uint64_t>(by_value >> 64)});
  if (const auto& image = object.image) {
    shape.insert(shape.end(), {image->width, image->height, image->depth, image->channel_order, image->channel_type});
  }
  if (object.pipe) shape.insert(shape.end(), {object.pipe->packet_bytes, object.pipe->capacity});
  has_pipe = has_pipe || object.pipe;
}

bool LaunchKey::to_positions(std::vector<semantics::Footprint>& footprints) const {
  const auto is_ours = [&](const semantics::Footprint& footprint) {
    return std::ranges::find(objects, footprint.object) != objects.end();
  };
  if (!std::ranges::all_of(footprints, is_ours)) return false;
  for (semantics::Footprint& footprint : footprints) {
    footprint.object = static_cast<ObjectId>(std::ranges::find(objects, footprint.object) - objects.begin());
  }
  return true;
}

std::vector<semantics::Footprint> LaunchKey::to_objects(std::vector<semantics::Footprint> footprints) const {
  for (semantics::Footprint& footprint : footprints) footprint.object = objects[footprint.object];
  return footprints;
}

Digest LaunchKey::hash_of_contents(const semantics::Context& context, const semantics::Memory& memory) const {
  Digest hash = 0;
  std::vector<semantics::UnknownId> unread;
  for (const ObjectId id : objects) {
    const semantics::Object& object = memory[id];
    if (object.space == ir::Space::Local) continue;
    semantics::Contents renamed = object.contents;
    object.contents.for_each_stretch({0, object.size.value_or(0)}, [&](ByteRange stretch, const semantics::Run* run) {
      if (run == nullptr || run->holds != semantics::Run::Holds::Unknown) return;
      const semantics::Unknown& unknown = context.unknown(run->source);
      if (unknown.is_input || unknown.symbols != semantics::Unknown().symbols) return;
      if (std::ranges::find(unread, run->source) == unread.end()) unread.push_back(run->source);
      semantics::Run numbered = *run;
      numbered.source = ~static_cast<uint32_t>(std::ranges::find(unread, run->source) - unread.begin());
      renamed.fill(stretch, numbered);
    });
    hash = digest_of(hash, renamed.hash());
  }
  return hash;
}

std::set<Key> traits_of(semantics::Context& context, const semantics::Memory& memory,
                        const std::vector<semantics::Footprint>& footprints) {
  std::set<Key> traits;
  for (size_t index = 0; index < footprints.size(); ++index) {
    const semantics::Contents& contents = memory[footprints[index].object].contents;
    for (const ByteRange range : footprints[index].may_read) {
      contents.for_each_stretch(range, [&](ByteRange stretch, const semantics::Run* /*run*/) {
        const semantics::Loaded first = contents.load(context, stretch.begin, 1);
        if (context.is_unset(first.value)) {
          traits.insert({index, stretch.begin, stretch.end});
        } else if (first.tag.type != ir::Scalar::I8 && first.tag.side == semantics::Side::Host) {
          traits.insert({index, static_cast<uint64_t>(first.tag.type)});
        }
      });
    }
  }
  return traits;
}

}  // namespace clverify::checker::host
