#include "semantics/launch.h"

#include <fmt/core.h>

#include <algorithm>

#include "semantics/interpreter.h"

namespace clverify::semantics {
namespace {

constexpr unsigned kUsualSubGroupSize = 32;

Value open_memory_argument(Context& context, Memory& memory, const ir::Variable& parameter) {
  const ir::Type& type = *parameter.type;
  Object object{parameter.name};
  object.origin = parameter.declared;
  object.space = ir::Space::Global;
  if (type.is_aggregate()) {
    object.type = &type;
    object.space = ir::Space::Private;
    object.size = type.size;
  } else if (type.kind == ir::TypeKind::Pointer) {
    object.type = type.element;
    object.is_buffer = true;
    if (type.pointee.space == ir::Space::Local) object.space = ir::Space::Local;
  }
  object.contents = Contents(object.space == ir::Space::Local
                                 ? Run::unset(context.add_taint({Taint::Cause::Unset, object.name, object.origin}))
                                 : Run::unknown(context.add_unknown(object.name, true)));
  return Value::pointer(memory.add(std::move(object)));
}

}  // namespace

void NdRange::complete() {
  for (size_t d = 0; d < 3; ++d) {
    if (dimensions && d >= *dimensions) {
      global_size[d] = local_size[d] = num_groups[d] = 1;
      offset[d] = 0;
    }
    if (global_size[d] == 1U) local_size[d] = local_size[d].value_or(1);
    const uint64_t global = global_size[d].value_or(0);
    const uint64_t local = local_size[d].value_or(0);
    const uint64_t groups = num_groups[d].value_or(0);
    if (global == 0 && local != 0 && groups != 0) global_size[d] = local * groups;
    if (groups == 0 && global != 0 && local != 0) num_groups[d] = (global - 1) / local + 1;
    if (local == 0 && global != 0 && groups != 0) local_size[d] = (global - 1) / groups + 1;
  }
}

bool NdRange::is_fixed() const {
  const auto is_known = [](const OpenTriple& triple) { return triple[0] && triple[1] && triple[2]; };
  return dimensions && is_known(global_size) && is_known(local_size) && is_known(num_groups) && is_known(offset);
}

Grid Grid::of(const NdRange& fixed) {
  Grid grid;
  grid.dimensions = Value::of(fixed.dimensions.value_or(3));
  grid.sub_group_size = Value::of(fixed.sub_group_size.value_or(kUsualSubGroupSize));
  for (size_t d = 0; d < 3; ++d) {
    grid.global_size[d] = Value::of(fixed.global_size[d].value_or(1));
    grid.local_size[d] = Value::of(fixed.local_size[d].value_or(1));
    grid.num_groups[d] = Value::of(fixed.num_groups[d].value_or(1));
    grid.offset[d] = Value::of(fixed.offset[d].value_or(0));
    if (grid.num_groups[d].bits * grid.local_size[d].bits != grid.global_size[d].bits) grid.is_uniform = false;
  }
  return grid;
}

Value Grid::query(Context& context, ir::WorkItemQuery what, uint64_t dimension, const Values& group,
                  const Values& local) const {
  using enum ir::WorkItemQuery;
  if (what == WorkDim) return dimensions;
  if (what == MaxSubGroupSize) return sub_group_size;
  if (dimension >= 3) {
    return Value::of(what == GlobalSize || what == LocalSize || what == EnqueuedLocalSize || what == NumGroups ? 1 : 0);
  }
  const auto compute = [&](ir::Op op, Value a, Value b) {
    const bool is_concrete = !a.is_symbolic && !b.is_symbolic;
    return is_concrete ? Value::of(ir::evaluate({op, 64, 64}, a.bits, b.bits)) : context.binary(op, 64, a, b);
  };
  const auto group_start = [&] { return compute(ir::Op::Mul, group[dimension], local_size[dimension]); };
  switch (what) {
    case GlobalId:
      return compute(ir::Op::Add, compute(ir::Op::Add, group_start(), local[dimension]), offset[dimension]);
    case LocalId:
      return local[dimension];
    case GroupId:
      return group[dimension];
    case GlobalSize:
      return global_size[dimension];
    case NumGroups:
      return num_groups[dimension];
    case GlobalOffset:
      return offset[dimension];
    default:
      break;
  }
  if (what == EnqueuedLocalSize || is_uniform) return local_size[dimension];
  const Value rest = compute(ir::Op::Sub, global_size[dimension], group_start());
  return context.select(64, compute(ir::Op::ULt, rest, local_size[dimension]), rest, local_size[dimension]);
}

Launch Launch::open(Context& context, std::shared_ptr<const ir::Module> module,
                    std::shared_ptr<const ir::Function> kernel) {
  Launch launch{std::move(module), std::move(kernel)};
  launch.globals = allocate_globals(context, launch.memory, *launch.module);
  for (const ir::Parameter& parameter : launch.kernel->parameters) {
    const ir::Variable& variable = *parameter.variable;
    std::vector<Value>& lanes = launch.arguments.emplace_back();
    for (const ir::ValueId value : parameter.values) {
      const ir::Scalar type = (*launch.kernel)[value].type;
      const std::string lane = parameter.values.size() > 1 ? fmt::format(".s{:x}", lanes.size()) : "";
      lanes.push_back(type == ir::Scalar::Pointer ? open_memory_argument(context, launch.memory, variable)
                                                  : context.input(variable.name + lane, ir::width_of(type)));
    }
  }
  return launch;
}

std::optional<uint64_t> image_info(const Object& image, ir::ImageQuery what) {
  using enum ir::ImageQuery;
  if (what == SizeIsKnown) return image.image ? 1 : 0;
  if (!image.image) {
    if (what == RowPitch) return kMaxImageExtent;
    if (what == SlicePitch) return kMaxImageExtent * kMaxImageExtent;
    return std::nullopt;
  }
  const ImageShape& shape = *image.image;
  switch (what) {
    case Height:
      return shape.height;
    case Depth:
      return shape.depth;
    case SlicePitch:
      return shape.width * shape.height;
    case ChannelOrder:
      return shape.channel_order;
    case ChannelType:
      return shape.channel_type;
    default:
      return shape.width;
  }
}

}  // namespace clverify::semantics
