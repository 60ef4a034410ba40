// The predefined types and enumerators of OpenCL C.
#include "models/kernel/builtins.h"
#include "models/kernel/families.h"

namespace clverify::models {
namespace builtins {
namespace {

constexpr auto kLaneTypes = name_table<NumberType>({
    {"char", {8, false, true}},
    {"uchar", {8}},
    {"short", {16, false, true}},
    {"ushort", {16}},
    {"int", {32, false, true}},
    {"uint", {32}},
    {"long", {64, false, true}},
    {"ulong", {64}},
    {"half", {16, true}},
    {"float", {32, true}},
    {"double", {64, true}},
});

constexpr auto kScalarAliases = name_table<NumberType>({
    {"size_t", {64}},
    {"uintptr_t", {64}},
    {"ptrdiff_t", {64, false, true}},
    {"intptr_t", {64, false, true}},
});

constexpr auto kOtherTypes = name_table<ir::TypeKind>({
    {"cl_mem_fence_flags", ir::TypeKind::Integer},
    {"memory_order", ir::TypeKind::Integer},
    {"memory_scope", ir::TypeKind::Integer},
    {"kernel_enqueue_flags_t", ir::TypeKind::Integer},
    {"clk_profiling_info", ir::TypeKind::Integer},
    {"image1d_t", ir::TypeKind::Image},
    {"image1d_array_t", ir::TypeKind::Image},
    {"image1d_buffer_t", ir::TypeKind::Image},
    {"image2d_t", ir::TypeKind::Image},
    {"image2d_array_t", ir::TypeKind::Image},
    {"image2d_depth_t", ir::TypeKind::Image},
    {"image2d_array_depth_t", ir::TypeKind::Image},
    {"image2d_msaa_t", ir::TypeKind::Image},
    {"image2d_array_msaa_t", ir::TypeKind::Image},
    {"image2d_msaa_depth_t", ir::TypeKind::Image},
    {"image2d_array_msaa_depth_t", ir::TypeKind::Image},
    {"image3d_t", ir::TypeKind::Image},
    {"sampler_t", ir::TypeKind::Sampler},
    {"event_t", ir::TypeKind::Opaque},
    {"reserve_id_t", ir::TypeKind::Opaque},
    {"queue_t", ir::TypeKind::Opaque},
    {"clk_event_t", ir::TypeKind::Opaque},
    {"ndrange_t", ir::TypeKind::Opaque},
});

// The specification leaves the values open. These are Clang's; memory_model.cpp gives them their meaning.
constexpr auto kEnumerators = name_table<int64_t>({
    {"memory_order_relaxed", 0},
    {"memory_order_acquire", 2},
    {"memory_order_release", 3},
    {"memory_order_acq_rel", 4},
    {"memory_order_seq_cst", 5},
    {"memory_scope_work_item", 0},
    {"memory_scope_work_group", 1},
    {"memory_scope_device", 2},
    {"memory_scope_all_svm_devices", 3},
    {"memory_scope_all_devices", 3},
    {"memory_scope_sub_group", 4},
});

}  // namespace

const ir::Type& NumberType::in(ir::Types& types) const {
  return *types.vector(is_float ? types.floating(width) : types.integer(width, is_signed), lanes);
}

unsigned drop_lane_count(std::string_view& name) {
  constexpr Named<unsigned> kCounts[] = {{"2", 2}, {"3", 3}, {"4", 4}, {"8", 8}, {"16", 16}};
  for (const Named<unsigned>& count : kCounts) {
    if (drop_suffix(name, count.name)) return count.value;
  }
  return 1;
}

std::optional<NumberType> number_type_named(std::string_view name) {
  if (name.ends_with("_t")) return look_up(kScalarAliases, name);
  const unsigned lanes = drop_lane_count(name);
  std::optional<NumberType> type = look_up(kLaneTypes, name);
  if (type) type->lanes = lanes;
  return type;
}

}  // namespace builtins

std::optional<int64_t> kernel_enumerator(std::string_view name) { return look_up(builtins::kEnumerators, name); }

std::optional<NamedType> kernel_type(ir::Types& types, std::string_view name) {
  if (builtins::drop_prefix(name, "atomic_")) {
    const std::optional<builtins::NumberType> number = builtins::number_type_named(name == "flag" ? "int" : name);
    if (!number || number->lanes != 1 || (number->width < 32 && !number->is_float)) return std::nullopt;
    return NamedType{&number->in(types), true};
  }
  if (const auto number = builtins::number_type_named(name)) return NamedType{&number->in(types)};
  const std::optional<ir::TypeKind> kind = look_up(builtins::kOtherTypes, name);
  if (!kind) return std::nullopt;
  switch (*kind) {
    case ir::TypeKind::Image:
      return NamedType{types.image(std::string(name), ir::ImageAccess::ReadOnly)};
    case ir::TypeKind::Sampler:
      return NamedType{types.sampler()};
    case ir::TypeKind::Opaque:
      return NamedType{types.opaque(std::string(name))};
    default:
      return NamedType{types.integer(32, name != "cl_mem_fence_flags")};
  }
}

}  // namespace clverify::models
