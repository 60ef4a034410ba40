// Built-ins that compile, but have no model. A kernel that reaches one is inconclusive, by that name.
#include "models/kernel/builtins.h"
#include "models/kernel/families.h"

namespace clverify::models::builtins {
namespace {

// Each with its result type.
constexpr auto kUnmodelled = name_table<std::string_view>({
    // Device-side enqueue.
    {"enqueue_kernel", "int"},
    {"enqueue_marker", "int"},
    {"get_default_queue", "queue_t"},
    {"ndrange_1D", "ndrange_t"},
    {"ndrange_2D", "ndrange_t"},
    {"ndrange_3D", "ndrange_t"},
    {"get_kernel_work_group_size", "uint"},
    {"get_kernel_preferred_work_group_size_multiple", "uint"},
    {"get_kernel_sub_group_count_for_ndrange", "uint"},
    {"get_kernel_max_sub_group_size_for_ndrange", "uint"},
    {"create_user_event", "clk_event_t"},
    {"retain_event", "void"},
    {"release_event", "void"},
    {"is_valid_event", "bool"},
    {"set_user_event_status", "void"},
    {"capture_event_profiling_info", "void"},
    // Other extensions.
    {"async_work_group_copy_fence", "void"},
    {"intel_work_group_barrier_arrive", "void"},
    {"intel_work_group_barrier_wait", "void"},
    {"get_image_num_mip_levels", "int"},
    {"get_image_num_samples", "int"},
    {"clock_read_device", "ulong"},
    {"clock_read_work_group", "ulong"},
    {"clock_read_sub_group", "ulong"},
    {"clock_read_hilo_device", "uint2"},
    {"clock_read_hilo_work_group", "uint2"},
    {"clock_read_hilo_sub_group", "uint2"},
    // What GPUVerify has logged, outside an invariant.
    {"__read", "int"},
    {"__write", "int"},
    {"__no_read", "int"},
    {"__no_write", "int"},
    {"__read_implies", "int"},
    {"__write_implies", "int"},
    {"__read_offset_bytes", "size_t"},
    {"__write_offset_bytes", "size_t"},
    {"__ptr_offset_bytes", "size_t"},
});

ir::Typed call_unmodelled(const Invocation& call) {
  ir::Types& types = call.builder.types();
  const std::string_view result = look_up(kUnmodelled, call.name).value();
  if (result == "void") return call.unmodelled(*types.void_type());
  return call.unmodelled(result == "bool" ? *types.bool_type() : *kernel_type(types, result).value().type);
}

}  // namespace

std::optional<Expander> find_unmodelled_function(std::string_view name) {
  if (look_up(kUnmodelled, name)) return call_unmodelled;
  return std::nullopt;
}

}  // namespace clverify::models::builtins
