// The built-ins of OpenCL C. Each is defined once, by the IR that it expands to.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "ir/builder.h"

namespace clverify::models {

bool is_kernel_builtin(std::string_view name);

// Picks the overload, converts the arguments and emits the call at `builder.range`. Arrays arrive as pointers.
// Throws InputError if no overload fits. What has no model (`enqueue_kernel`) becomes a Call of an undefined function.
ir::Typed expand_kernel_builtin(ir::Builder& builder, std::string_view name, std::span<const ir::Typed> arguments);

// Annotations whose arguments are discarded unread, such as `__invariant`. They stand for `1`.
bool is_discarded_annotation(std::string_view name);

// Annotations whose arguments are lowered with Builder::is_ghost set, such as `__requires`.
bool has_ghost_arguments(std::string_view name);

// The body of a predefined macro (`CLK_LOCAL_MEM_FENCE`, `M_PI_F`, `cl_khr_fp64`), looked up on first use.
std::optional<std::string_view> kernel_macro(std::string_view name, unsigned cl_version);

// A predefined enumerator, such as `memory_order_relaxed`. Its type is int.
std::optional<int64_t> kernel_enumerator(std::string_view name);

struct NamedType {
  const ir::Type* type = nullptr;
  bool is_atomic = false;
};

// A predefined type name: `uint`, `float4`, `size_t`, `image2d_t`, `atomic_int`, `memory_order`, `event_t`, ...
std::optional<NamedType> kernel_type(ir::Types& types, std::string_view name);

}  // namespace clverify::models
