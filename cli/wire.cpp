#include "cli/wire.h"

#include <cstring>

#include "checker/outcome/json.h"

namespace clverify::cli {

std::string pack(const std::vector<std::string>& strings) {
  std::string bytes;
  for (const std::string& string : strings) {
    const uint64_t size = string.size();
    bytes.append(reinterpret_cast<const char*>(&size), sizeof size).append(string);
  }
  return bytes;
}

std::optional<std::string_view> take_packed(std::string_view& bytes) {
  uint64_t size = 0;
  if (bytes.size() < sizeof size) return std::nullopt;
  std::memcpy(&size, bytes.data(), sizeof size);
  if (bytes.size() - sizeof size < size) return std::nullopt;
  const std::string_view string = bytes.substr(sizeof size, size);
  bytes.remove_prefix(sizeof size + size);
  return string;
}

std::string encode(const Plan& plan) {
  std::vector<std::string> dependencies;
  for (const Dependency& dependency : plan.dependencies) {
    dependencies.push_back(dependency.path);
    dependencies.push_back(dependency.hash);
  }
  std::vector<std::string> parts = {pack(dependencies), checker::encode(plan.compilation)};
  for (const checker::Outcome& subject : plan.subjects) parts.push_back(checker::encode(subject));
  return pack(parts);
}

Plan decode_plan(std::string_view bytes) {
  Plan plan;
  std::string_view dependencies = take_packed(bytes).value_or("");
  while (const auto path = take_packed(dependencies)) {
    plan.dependencies.push_back({std::string(*path), std::string(take_packed(dependencies).value_or(""))});
  }
  plan.compilation = checker::decode_outcome(take_packed(bytes).value_or(""));
  while (const auto subject = take_packed(bytes)) plan.subjects.push_back(checker::decode_outcome(*subject));
  return plan;
}

std::string encode(const Answer& answer) {
  return std::string{static_cast<char>(answer.is_final), static_cast<char>(answer.is_preliminary)} +
         checker::encode(answer.outcome);
}

Answer decode_answer(std::string_view bytes) {
  return {checker::decode_outcome(bytes.substr(2)), bytes[0] != 0, bytes[1] != 0};
}

}  // namespace clverify::cli
