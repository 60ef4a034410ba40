// Work-item and sub-group queries. A sub-group is a run of consecutive linear local ids.
#include "models/kernel/families.h"

namespace clverify::models::builtins {
namespace {

using ir::WorkItemQuery;

Lane ask(const Invocation& call, WorkItemQuery what, Lane dimension, bool is_implicit) {
  ir::Instruction query{.op = ir::Op::WorkItem,
                        .type = ir::Scalar::I64,
                        .immediate = static_cast<uint64_t>(what),
                        .operands = {dimension.id}};
  query.flags.is_implicit = is_implicit;
  return call.emit(std::move(query));
}

Lanes ask_all(const Invocation& call, WorkItemQuery what) {
  const bool is_implicit = !call.name.ends_with("_linear_id");
  Lanes answers;
  for (const int dimension : {0, 1, 2}) answers.push_back(ask(call, what, call.int_constant(dimension), is_implicit));
  return answers;
}

Lane linearise(const Lanes& id, const Lanes& size) { return (id[2] * size[1] + id[1]) * size[0] + id[0]; }

Lane volume(const Invocation& call, WorkItemQuery size_query) {
  const Lanes size = ask_all(call, size_query);
  return size[0] * size[1] * size[2];
}

Lane work_dimensions(const Invocation& call) { return ask(call, WorkItemQuery::WorkDim, call.int_constant(0), false); }

Lane global_linear_id(const Invocation& call) {
  Lanes id = ask_all(call, WorkItemQuery::GlobalId);
  const Lanes offset = ask_all(call, WorkItemQuery::GlobalOffset);
  for (size_t dimension = 0; dimension < id.size(); ++dimension) id[dimension] = id[dimension] - offset[dimension];
  return linearise(id, ask_all(call, WorkItemQuery::GlobalSize));
}

Lane sub_group_id(const Invocation& call) { return local_linear_id(call) / max_sub_group_size(call); }

template <WorkItemQuery size_query>
Lane sub_group_count(const Invocation& call) {
  const Lane size = max_sub_group_size(call);
  return (volume(call, size_query) + size - 1) / size;
}

template <WorkItemQuery what>
ir::Typed by_dimension(const Invocation& call) {
  call.expect_count(1);
  return typed({ask(call, what, call.uint_at(0), false)});
}

template <Lane (*answer)(const Invocation&), ir::Scalar type = ir::Scalar::I32>
ir::Typed without_arguments(const Invocation& call) {
  call.expect_count(0);
  return typed({answer(call).resized(type)});
}

constexpr auto kWorkItemFunctions = name_table<Expander>({
    {"get_global_id", by_dimension<WorkItemQuery::GlobalId>},
    {"get_local_id", by_dimension<WorkItemQuery::LocalId>},
    {"get_group_id", by_dimension<WorkItemQuery::GroupId>},
    {"get_global_size", by_dimension<WorkItemQuery::GlobalSize>},
    {"get_local_size", by_dimension<WorkItemQuery::LocalSize>},
    {"get_enqueued_local_size", by_dimension<WorkItemQuery::EnqueuedLocalSize>},
    {"get_num_groups", by_dimension<WorkItemQuery::NumGroups>},
    {"get_global_offset", by_dimension<WorkItemQuery::GlobalOffset>},
    {"get_work_dim", without_arguments<work_dimensions>},
    {"get_global_linear_id", without_arguments<global_linear_id, ir::Scalar::I64>},
    {"get_local_linear_id", without_arguments<local_linear_id, ir::Scalar::I64>},
    {"get_sub_group_id", without_arguments<sub_group_id>},
    {"get_sub_group_local_id", without_arguments<sub_group_local_id>},
    {"get_sub_group_size", without_arguments<sub_group_size>},
    {"get_max_sub_group_size", without_arguments<max_sub_group_size>},
    {"get_num_sub_groups", without_arguments<sub_group_count<WorkItemQuery::LocalSize>>},
    {"get_enqueued_num_sub_groups", without_arguments<sub_group_count<WorkItemQuery::EnqueuedLocalSize>>},
});

}  // namespace

Lane linear_id_in_group(const Invocation& call, const Lanes& local_id) {
  const Lanes size = ask_all(call, WorkItemQuery::LocalSize);
  return select((local_id[0] < size[0]) & (local_id[1] < size[1]) & (local_id[2] < size[2]), linearise(local_id, size),
                -1);
}

Lane local_linear_id(const Invocation& call) {
  const Lanes id = ask_all(call, WorkItemQuery::LocalId);
  return linearise(id, ask_all(call, WorkItemQuery::LocalSize));
}

Lane sub_group_local_id(const Invocation& call) { return local_linear_id(call) % max_sub_group_size(call); }

Lane max_sub_group_size(const Invocation& call) {
  return ask(call, WorkItemQuery::MaxSubGroupSize, call.int_constant(0), false);
}

Lane sub_group_size(const Invocation& call) {
  const Lane size = max_sub_group_size(call);
  return minimum(size, volume(call, WorkItemQuery::LocalSize) - sub_group_id(call) * size);
}

std::optional<Expander> find_work_item_function(std::string_view name) { return look_up(kWorkItemFunctions, name); }

}  // namespace clverify::models::builtins
