#include "cli/launch_request.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>
#include <stdexcept>

#include "ir/evaluate.h"
#include "support/error.h"

namespace clverify::cli {
namespace {

// Objects lie 2^40 bytes apart.
constexpr uint64_t kMaxBufferBytes = uint64_t{1} << 38;

std::optional<uint64_t> size_in(const Sizes& sizes, unsigned dimension, unsigned dimensions) {
  if (dimension < sizes.size()) return sizes[dimension];
  return sizes.empty() && dimension < dimensions ? std::nullopt : std::optional<uint64_t>(1);
}

void set_sizes(const LaunchRequest& request, semantics::NdRange& range) {
  for (unsigned d = 0; d < 3 && (request.has_size() || !request.offset.empty()); ++d) {
    range.offset[d] = d < request.offset.size() ? request.offset[d] : 0;
  }
  if (!request.has_size()) return;
  const auto dimensions = static_cast<unsigned>(std::max(
      {request.global_size.size(), request.local_size.size(), request.num_groups.size(), request.offset.size()}));
  range.dimensions = dimensions;
  for (unsigned d = 0; d < 3; ++d) {
    range.global_size[d] = size_in(request.global_size, d, dimensions);
    range.local_size[d] = size_in(request.local_size, d, dimensions);
    range.num_groups[d] = size_in(request.num_groups, d, dimensions);
  }
}

void obey_attributes(const ir::Function& kernel, semantics::NdRange& range) {
  if (const auto& required = kernel.required_local_size) {
    for (unsigned d = 0; d < 3; ++d) {
      if (range.local_size[d].value_or((*required)[d]) != (*required)[d]) {
        throw std::invalid_argument(fmt::format("it requires the local size {}, but the launch has {} in dimension {}",
                                                fmt::join(*required, ","), range.local_size[d].value_or(0), d));
      }
      range.local_size[d] = (*required)[d];
    }
  }
  // The attribute says what the compiler makes of this kernel, whatever is usual on the device.
  if (kernel.required_sub_group_size) range.sub_group_size = kernel.required_sub_group_size;
}

void check_dimension(const semantics::NdRange& range, unsigned d, bool allows_uneven_groups) {
  const std::optional<uint64_t> global = range.global_size[d];
  const std::optional<uint64_t> local = range.local_size[d];
  const std::optional<uint64_t> groups = range.num_groups[d];
  const auto refuse = [&](const std::string& cause) {
    throw std::invalid_argument(range.dimensions > 1U ? fmt::format("in dimension {}, {}", d, cause) : cause);
  };
  uint64_t size = global.value_or(0);
  if ((!global && __builtin_mul_overflow(local.value_or(1), groups.value_or(1), &size)) ||
      size > UINT64_MAX - range.offset[d].value_or(0)) {
    refuse("the global ids do not fit in 64 bits");
  }
  if (!global) return;
  if (local && *global % *local != 0 && !allows_uneven_groups) {
    refuse(fmt::format("the local size {} does not divide the global size {}, which needs `--cl-std CL2.0` or later",
                       *local, *global));
  }
  if (groups && (local ? (*global - 1) / *local + 1 != *groups : *global % *groups != 0)) {
    refuse(fmt::format("the global size {} is not {} groups of {}", *global, *groups,
                       local ? std::to_string(*local) : "one size"));
  }
}

// Linear ids are of type `size_t`.
void check_total_size(const semantics::NdRange& range) {
  uint64_t total = 1;
  for (unsigned d = 0; d < 3; ++d) {
    const uint64_t local = range.local_size[d].value_or(1);
    const uint64_t size = std::max(local, range.global_size[d].value_or(local * range.num_groups[d].value_or(1)));
    if (__builtin_mul_overflow(total, size, &total)) {
      throw std::invalid_argument("the number of work-items does not fit in 64 bits");
    }
  }
}

uint64_t parse_float_lane(const std::string& text, unsigned width) {
  char* end = nullptr;
  const double value = width == 32 ? std::strtof(text.c_str(), &end) : std::strtod(text.c_str(), &end);
  const std::string_view suffix = end;
  if (end == text.c_str() || (!suffix.empty() && suffix != "f" && suffix != "F")) {
    throw std::invalid_argument(fmt::format("`{}` is not a number", text));
  }
  return ir::from_double(value, width);
}

uint64_t parse_lane(const std::string& text, const ir::Type& type) {
  const unsigned width = width_of(type.scalar);
  if (is_float(type.scalar)) return parse_float_lane(text, width);
  if (text == "true" || text == "false") return text == "true" ? 1 : 0;
  const uint64_t mask = ir::mask_of(width);
  const uint64_t most = type.is_signed ? mask / 2 : mask;
  try {
    if (type.is_signed && text.starts_with('-')) return -parse_count(text.substr(1), 0, most + 1) & mask;
    return parse_count(text, 0, text.starts_with("0x") ? mask : most);
  } catch (const std::invalid_argument&) {
    throw std::invalid_argument(fmt::format("`{}` is not a value of type `{}`", text, to_string(type)));
  }
}

std::vector<semantics::Value> parse_argument(const std::string& text, const ir::Type& type) {
  if (type.is_aggregate() || type.scalar == ir::Scalar::Pointer) {
    throw std::invalid_argument(fmt::format("its type is `{}`, and only scalars and vectors can be fixed{}",
                                            to_string(type),
                                            type.kind == ir::TypeKind::Pointer ? "; `--buffer` gives a length" : ""));
  }
  std::vector<semantics::Value> lanes;
  for (const std::string& part : split_at_commas(text)) {
    lanes.push_back(semantics::Value::of(parse_lane(part, *type.lane_type())));
  }
  if (lanes.size() == 1) lanes.resize(type.lanes(), semantics::Value(lanes.front()));
  if (lanes.size() != type.lanes()) {
    throw std::invalid_argument(fmt::format("its type `{}` does not hold {} values", to_string(type), lanes.size()));
  }
  return lanes;
}

uint64_t buffer_bytes(uint64_t count, const ir::Type& type) {
  if (type.kind != ir::TypeKind::Pointer) {
    throw std::invalid_argument(fmt::format("its type is `{}`, which is not a pointer", to_string(type)));
  }
  const uint64_t element_bytes = std::max<uint64_t>(type.element->size, 1);
  if (count > kMaxBufferBytes / element_bytes) throw std::invalid_argument("a buffer may hold at most 256 GiB");
  return count * element_bytes;
}

void set_parameter(const LaunchRequest& request, semantics::Launch& launch, size_t index) {
  const ir::Variable& variable = *launch.kernel->parameters[index].variable;
  try {
    if (const auto value = request.arguments.find(variable.name); value != request.arguments.end()) {
      launch.arguments[index] = parse_argument(value->second, *variable.type);
    }
    if (const auto count = request.buffers.find(variable.name); count != request.buffers.end()) {
      const uint64_t bytes = buffer_bytes(count->second, *variable.type);
      launch.memory.edit(launch.arguments[index].front().object).size = bytes;
    }
  } catch (const std::invalid_argument& error) {
    throw InputError(variable.declared.place(), fmt::format("cannot set `{}`: {}", variable.name, error.what()));
  }
}

}  // namespace

void check_parameter_names(const LaunchRequest& request, std::span<const ir::Function* const> kernels) {
  std::set<std::string> names;
  for (const ir::Function* kernel : kernels) {
    for (const ir::Parameter& parameter : kernel->parameters) names.insert(parameter.variable->name);
  }
  const auto check = [&](const std::string& name) {
    if (names.contains(name)) return;
    const std::string who =
        kernels.size() == 1 ? fmt::format("kernel `{}` has no", kernels[0]->name) : "no kernel here has a";
    throw InputError(kernels[0]->range.place(),
                     fmt::format("{} parameter `{}`; the parameters are: {}", who, name, fmt::join(names, ", ")));
  };
  for (const auto& [name, value] : request.arguments) check(name);
  for (const auto& [name, count] : request.buffers) check(name);
}

void apply_request(const Target& target, semantics::Launch& launch) {
  const ir::Function& kernel = *launch.kernel;
  try {
    set_sizes(target.launch, launch.range);
    launch.range.sub_group_size = target.settings.sub_group_size;
    obey_attributes(kernel, launch.range);
    for (unsigned d = 0; d < 3; ++d) check_dimension(launch.range, d, launch.module->cl_version >= 200);
    check_total_size(launch.range);
  } catch (const std::invalid_argument& error) {
    throw InputError(kernel.range.place(), fmt::format("cannot launch `{}`: {}", kernel.name, error.what()));
  }
  launch.range.complete();
  for (size_t index = 0; index < kernel.parameters.size(); ++index) set_parameter(target.launch, launch, index);
}

}  // namespace clverify::cli
