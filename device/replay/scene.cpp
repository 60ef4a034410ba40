#include "device/replay/scene.h"

#include <fmt/format.h>

#include <algorithm>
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

// Further out, it would be an address of another object.
uint64_t displaced(uint64_t address, uint64_t offset) {
  if (object_at(address + offset) != object_at(address)) {
    throw Unavailable("the witness has an access or an argument that lies more than 512 GiB from its buffer");
  }
  return address + offset;
}

void validate_range(const checker::WitnessLaunch& launch) {
  constexpr uint64_t kLargestLocalSize = uint64_t{1} << 16;
  uint64_t items = 1;
  for (size_t d = 0; d < 3; ++d) {
    if (launch.global_size[d] == 0 || launch.local_size[d] == 0) reject_witness("a size of its launch is 0");
    if (launch.local_size[d] > kLargestLocalSize || __builtin_mul_overflow(items, launch.global_size[d], &items)) {
      throw Unavailable("the launch is too large for any device");
    }
  }
  if (launch.sub_group_size == 0U) reject_witness("its sub-group size is 0");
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
  fixed_values_[parameter.values[0]] = displaced(address_in(entry->second, 0), argument.offset);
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
    watched_ = displaced(has_name ? address_in(id, 0) : address, actor.offset);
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
