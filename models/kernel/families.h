// The families of built-ins, one to a file. Each finds the function that expands one of its names.
#pragma once

#include <optional>
#include <string_view>

#include "models/kernel/invocation.h"
#include "models/kernel/name_table.h"

namespace clverify::models::builtins {

using Expander = ir::Typed (*)(const Invocation& call);

std::optional<Expander> find_work_item_function(std::string_view name);
std::optional<Expander> find_integer_function(std::string_view name);
std::optional<Expander> find_math_function(std::string_view name);
std::optional<Expander> find_common_function(std::string_view name);
std::optional<Expander> find_geometric_function(std::string_view name);
std::optional<Expander> find_relational_function(std::string_view name);
std::optional<Expander> find_conversion(std::string_view name);
std::optional<Expander> find_vector_function(std::string_view name);
std::optional<Expander> find_synchronisation(std::string_view name);
std::optional<Expander> find_atomic_function(std::string_view name);
std::optional<Expander> find_memory_function(std::string_view name);
std::optional<Expander> find_collective(std::string_view name);
std::optional<Expander> find_sub_group_function(std::string_view name);
std::optional<Expander> find_image_function(std::string_view name);
std::optional<Expander> find_pipe_function(std::string_view name);
std::optional<Expander> find_vendor_function(std::string_view name);
std::optional<Expander> find_annotation(std::string_view name);
std::optional<Expander> find_unmodelled_function(std::string_view name);

// What one family lends to the others.

// work_items.cpp. All are I64.
Lane local_linear_id(const Invocation& call);
Lane sub_group_local_id(const Invocation& call);
Lane sub_group_size(const Invocation& call);
Lane max_sub_group_size(const Invocation& call);
Lane linear_id_in_group(const Invocation& call, const Lanes& local_id);  // -1 if no work-item has that id

// integers.cpp
Lane add_saturated(Lane a, Lane b);
Lane absolute_difference(Lane a, Lane b);
Lane extract_bits(Lane base, Lane offset, Lane length);  // sign-extended if `base` is signed

// geometry.cpp
Lane dot_product(const Lanes& a, const Lanes& b);

// conversions.cpp
std::optional<ir::Rounding> drop_rounding_suffix(std::string_view& name);
Lanes regroup(const Lanes& source, const ir::Type& target);  // the same bytes as another type

// collectives.cpp
struct Meeting {
  ir::Scope participants = ir::Scope::WorkGroup;
  bool may_diverge = false;
};
Lane combine_across(const Invocation& call, Meeting meeting, ir::CollectiveOp op, ir::Combine combine, Lane value);
void require_same_in_all(const Invocation& call, Meeting meeting, Lane value);  // an integer or a pointer
Lane take_from(const Invocation& call, Meeting meeting, ir::CollectiveOp op, Lane value, Lane source);

// names.cpp
struct NumberType {
  unsigned width = 0;
  bool is_float = false;
  bool is_signed = false;
  unsigned lanes = 1;

  const ir::Type& in(ir::Types& types) const;
};
std::optional<NumberType> number_type_named(std::string_view name);  // "uint", "float4", "size_t"
unsigned drop_lane_count(std::string_view& name);                    // 1 if the name ends in none

}  // namespace clverify::models::builtins
