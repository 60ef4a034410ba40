#include "models/kernel/builtins.h"

#include "models/kernel/families.h"
#include "support/error.h"

namespace clverify::models {
namespace builtins {
namespace {

std::optional<Expander> find_expander(std::string_view name) {
  for (const auto find :
       {find_work_item_function, find_synchronisation, find_integer_function, find_math_function, find_common_function,
        find_geometric_function, find_relational_function, find_conversion, find_vector_function, find_atomic_function,
        find_memory_function, find_collective, find_sub_group_function, find_image_function, find_pipe_function,
        find_vendor_function, find_annotation, find_unmodelled_function}) {
    if (const std::optional<Expander> expander = find(name)) return expander;
  }
  return std::nullopt;
}

}  // namespace
}  // namespace builtins

bool is_kernel_builtin(std::string_view name) { return builtins::find_expander(name).has_value(); }

ir::Typed expand_kernel_builtin(ir::Builder& builder, std::string_view name, std::span<const ir::Typed> arguments) {
  const std::optional<builtins::Expander> expander = builtins::find_expander(name);
  if (!expander) broken_invariant("expanding a name that is no built-in");
  return (*expander)(builtins::Invocation(builder, name, arguments));
}

}  // namespace clverify::models
