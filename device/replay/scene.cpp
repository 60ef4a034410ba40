#include "device/replay/scene.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "device/replay/driver.h"
#include "device/replay/sites.h"
#include "frontend/frontend.h"
#include "ir/evaluate.h"
#include "ir/fold.h"
#include "ir/passes.h"
#include "semantics/interpreter.h"
#include "support/error.h"

namespace clverify::device {
namespace {

using semantics::ObjectId;
using semantics::Triple;

constexpr uint64_t kLargestWindow = uint64_t{1} << 27;
constexpr uint64_t kOpenMargin = uint64_t{1} << 16;  // for the work-items that the witness did not run
constexpr uint64_t kLargestPrivateArena = uint64_t{1} << 16;
constexpr uint64_t kRegionAlignment = 16;

uint64_t aligned(uint64_t bytes) { return (bytes + kRegionAlignment - 1) / kRegionAlignment * kRegionAlignment; }

[[noreturn]] void reject_witness(std::string_view reason) {
  throw InputError({}, fmt::format("the witness is damaged: {}", reason));
}

Triple coordinates_of(uint64_t linear, const Triple& size) {
  return {linear % size[0], linear / size[0] % size[1], linear / size[0] / size[1]};
}

uint64_t linear_of(const Triple& id, const Triple& size) { return (id[2] * size[1] + id[1]) * size[0] + id[0]; }

std::string format_coordinates(const Triple& id, unsigned dimensions) {
  return dimensions == 1 ? std::to_string(id[0])
                         : fmt::format("({})", fmt::join(id.begin(), id.begin() + dimensions, ","));
}

void validate_range(const checker::WitnessLaunch& launch) {
  constexpr uint64_t kLargestLocalSize = uint64_t{1} << 16;
  if (launch.dimensions < 1 || launch.dimensions > 3) reject_witness("a launch has one to three dimensions");
  uint64_t items = 1;
  for (size_t d = 0; d < 3; ++d) {
    if (launch.global_size[d] == 0 || launch.local_size[d] == 0) reject_witness("a size of its launch is 0");
    if (launch.local_size[d] > kLargestLocalSize || __builtin_mul_overflow(items, launch.global_size[d], &items)) {
      reject_witness("its launch is too large");
    }
  }
  if (launch.sub_group_size == 0U) reject_witness("its sub-group size is 0");
}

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

}  // namespace

Scene::Scene(const checker::Witness& replayed) : witness(replayed), launch(replayed.launch.value()) {
  validate_range(launch);
  module_ = frontend::compile(ir::Language::OpenClC, launch.program);
  const ir::Function* source = module_->find_function(launch.kernel);
  if (source == nullptr || !source->is_kernel || !source->is_defined()) {
    reject_witness(fmt::format("its program has no kernel `{}`", launch.kernel));
  }
  kernel_ = ir::flatten(*module_, *source);
  if (launch.arguments.size() != kernel_.parameters.size()) reject_witness("its arguments do not fit its kernel");

  const std::vector<semantics::Value> globals = semantics::allocate_globals(context_, memory_, *module_);
  for (size_t i = 0; i < launch.arguments.size(); ++i) bind_argument(kernel_.parameters[i], launch.arguments[i]);
  for (ir::ValueId id = 0; id < kernel_.instructions.size(); ++id) {
    const ir::Instruction& instruction = kernel_[id];
    if (instruction.block == ir::kNone) continue;
    if (instruction.op == ir::Op::GlobalAddress)
      fixed_values_[id] = address_in(globals[instruction.immediate].object, 0);
    if (instruction.op != ir::Op::Allocate) continue;
    semantics::Object variable{instruction.variable != nullptr ? instruction.variable->name : "a temporary",
                               instruction.allocated};
    variable.space = ir::Space::Private;
    variable.size = ir::constant_of(kernel_, instruction.operands[0]);
    if (!variable.size) throw Unavailable("the kernel has an array of variable length");
    fixed_values_[id] = address_in(memory_.add(std::move(variable)), 0);
  }
  find_watched();
}

void Scene::bind_argument(const ir::Parameter& parameter, const checker::WitnessArgument& argument) {
  const ir::Type& type = *parameter.variable->type;
  if (type.kind == ir::TypeKind::Pipe)
    throw Unavailable("the kernel uses a pipe, whose packets a witness does not hold");
  if (!type.is_aggregate() && type.scalar != ir::Scalar::Pointer) {
    if (argument.lanes.size() != parameter.values.size()) reject_witness("its arguments do not fit its kernel");
    for (size_t lane = 0; lane < argument.lanes.size(); ++lane) {
      fixed_values_[parameter.values[lane]] = argument.lanes[lane] & ir::mask_of(ir::width_of(type.scalar));
    }
    return;
  }
  fixed_values_[parameter.values[0]] = 0;
  if (!argument.buffer) return;
  if (*argument.buffer >= launch.buffers.size()) reject_witness("an argument names a buffer that is not there");
  const auto [entry, is_new] = object_of_buffer_.try_emplace(*argument.buffer);
  if (is_new) {
    const checker::WitnessBuffer& buffer = launch.buffers[*argument.buffer];
    const bool is_pointer = type.kind == ir::TypeKind::Pointer;
    semantics::Object object{buffer.name,
                             is_pointer            ? type.element
                             : type.is_aggregate() ? &type
                                                   : nullptr,
                             is_pointer};
    object.space = is_pointer ? type.pointee.space : type.is_aggregate() ? ir::Space::Private : ir::Space::Global;
    object.size = buffer.size;
    object.image = buffer.image;
    for (const checker::WitnessBuffer::Chunk& chunk : buffer.chunks)
      object.contents.write_bytes(chunk.offset, chunk.bytes);
    entry->second = memory_.add(std::move(object));
  }
  fixed_values_[parameter.values[0]] = address_in(entry->second, argument.offset);
}

// The actors name their object, but two buffers may share a name, and a sub-buffer has another than its parent's.
// So the access at the first actor's place has a say too.
void Scene::find_watched() {
  if (witness.actors.size() < 2 || witness.actors[0].object.empty()) return;
  const checker::Actor& actor = witness.actors[0];
  int best_likeness = 0;
  for (const auto& [value, address] : fixed_values_) {
    const auto id = static_cast<ObjectId>(object_at(address));
    if (kernel_[value].type != ir::Scalar::Pointer || memory_[id].space == ir::Space::Private || address == 0) continue;
    const auto touches_it = [&](const ir::Instruction& access) {
      return access.block != ir::kNone && is_access(access) && access.range.line == actor.place.line &&
             access.range.column == actor.place.column && may_point_into(access.operands[0], id);
    };
    const bool has_name = memory_[id].name == actor.object;
    const bool is_touched = std::any_of(kernel_.instructions.begin(), kernel_.instructions.end(), touches_it);
    const int likeness = (has_name ? 2 : 0) + (is_touched ? 1 : 0);
    if (likeness <= best_likeness) continue;
    best_likeness = likeness;
    watched_ = (has_name ? address_in(id, 0) : address) + actor.offset;
  }
}

unsigned Scene::sub_group_size() const {
  constexpr unsigned kCommonest = 32;
  return kernel_.required_sub_group_size.value_or(launch.sub_group_size.value_or(kCommonest));
}

Triple Scene::num_groups() const {
  Triple groups;
  for (size_t d = 0; d < 3; ++d) groups[d] = (launch.global_size[d] - 1) / launch.local_size[d] + 1;
  return groups;
}

std::optional<uint64_t> Scene::fixed_value(ir::ValueId id) const {
  const auto entry = fixed_values_.find(id);
  return entry == fixed_values_.end() ? std::nullopt : std::optional(entry->second);
}

bool Scene::may_point_into(ir::ValueId pointer, ObjectId object) const {
  std::vector<ir::ValueId> pending{pointer};
  std::set<ir::ValueId> seen;
  while (!pending.empty()) {
    const ir::ValueId id = pending.back();
    pending.pop_back();
    const ir::Instruction& source = kernel_[id];
    if (!seen.insert(id).second || source.type != ir::Scalar::Pointer || source.op == ir::Op::Constant) continue;
    if (source.op == ir::Op::PointerAdd || source.op == ir::Op::Phi || source.op == ir::Op::Select) {
      pending.insert(pending.end(), source.operands.begin(), source.operands.end());
    } else if (const std::optional<uint64_t> address = fixed_value(id); !address || object_at(*address) == object) {
      return true;
    }
  }
  return false;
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
  region.size = std::min(memory_[id].size.value_or(0), address_in(1, 0) / 2);
  if (is_argument && region.arena == kGlobalArena) region.size *= scale;
  const uint64_t margin = region.arena == kGlobalArena ? kOpenMargin : group_size() * kRegionAlignment;
  region.window_size = std::min(region.is_open != 0 ? region.size + margin : region.size, kLargestWindow);
  const uint64_t offset = offset_of(watched_);
  if (object_at(watched_) != id || offset < region.window_size) return;
  if (region.is_open == 0 && offset >= region.size) return;
  region.window_offset = (offset - region.window_size / 2) / kRegionAlignment * kRegionAlignment;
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

Layout Scene::lay_out(Variation variation) const {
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
    std::string& arena = region.arena == kGlobalArena ? layout.global_arena : private_arena;
    region.position = arena.size();
    arena += first_contents(id, region, variation);
    arena.resize(aligned(arena.size()));
  }
  if (private_arena.size() > kLargestPrivateArena) throw Unavailable("the kernel's private arrays are too large");
  layout.private_image = layout.global_arena.size();
  layout.private_bytes = private_arena.size();
  layout.global_arena += private_arena + std::string(kRegionAlignment, '\0');
  return layout;
}

Triple Scene::size_of_group(const Triple& group) const {
  Triple size;
  for (size_t d = 0; d < 3; ++d) {
    const uint64_t rest = launch.global_size[d] % launch.local_size[d];
    size[d] = rest != 0 && group[d] + 1 == num_groups()[d] ? rest : launch.local_size[d];
  }
  return size;
}

Member Scene::member_for(const semantics::WorkItemId& work_item) const {
  for (size_t d = 0; d < 3; ++d) {
    if (work_item.group[d] >= num_groups()[d]) reject_witness("one of its work-items is outside its launch");
  }
  return {linear_of(work_item.group, num_groups()), linear_of(work_item.local, size_of_group(work_item.group))};
}

std::string Scene::name_of_group(uint64_t group) const {
  return "group " + format_coordinates(coordinates_of(group, num_groups()), launch.dimensions);
}

std::string Scene::name_of_rank(Member member) const {
  const Triple size = size_of_group(coordinates_of(member.group, num_groups()));
  return format_coordinates(coordinates_of(member.local_id, size), launch.dimensions);
}

std::string Scene::name_of(Member member) const {
  return fmt::format("work-item {} of {}", name_of_rank(member), name_of_group(member.group));
}

std::string Scene::describe(uint64_t address, uint64_t bytes) const {
  const uint64_t id = object_at(address);
  if (id == semantics::kNoObject || id >= memory_.object_count()) return fmt::format("address {:#x}", address);
  return fmt::format("`{}`", memory_[static_cast<ObjectId>(id)].describe(offset_of(address), bytes));
}

const ir::Type& Scene::number_type_at(uint64_t address) const {
  static const ir::Type kWord{.kind = ir::TypeKind::Integer, .scalar = ir::Scalar::I32, .size = 4};
  const ir::Type* type = memory_[static_cast<ObjectId>(object_at(address))].type;
  uint64_t offset = offset_of(address);
  while (type != nullptr && type->size != 0) {
    if (type->kind == ir::TypeKind::Integer || type->kind == ir::TypeKind::Float) return *type;
    offset %= type->size;
    const auto field = std::find_if(type->fields.begin(), type->fields.end(),
                                    [&](const ir::Field& one) { return offset - one.offset < one.type->size; });
    if (field != type->fields.end()) offset -= field->offset;
    const bool has_elements = type->kind == ir::TypeKind::Array || type->kind == ir::TypeKind::Vector;
    type = has_elements ? type->element : field != type->fields.end() ? field->type : nullptr;
  }
  return kWord;
}

}  // namespace clverify::device
