#include "models/opencl/actor.h"

#include <fmt/format.h>

namespace clverify::models::opencl {

std::string Actor::name() const {
  if (kernel != nullptr) return fmt::format("kernel `{}`", kernel->name);
  if (is_callback) return "a callback";
  return function.empty() ? "the host" : fmt::format("`{}`", function);
}

void Actor::label(std::vector<Label>& labels, std::string_view action) const {
  labels.push_back({site.place(), fmt::format("{} {}", name(), action)});
  if (kernel_line.file != nullptr) labels.push_back({kernel_line.place(), fmt::format("where it {}", action)});
}

std::string name_of(const semantics::Object& object) {
  return object.name.find(' ') != std::string::npos ? object.name : fmt::format("`{}`", object.name);
}

}  // namespace clverify::models::opencl
