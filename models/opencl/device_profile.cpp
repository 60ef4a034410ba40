// Reads the output of `clinfo --json`.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "models/opencl/device.h"
#include "models/opencl/device_facts.h"
#include "support/error.h"
#include "support/json.h"

namespace clverify::models::opencl {
namespace {

using Profile = nlohmann::json;

// Bit-fields and versions are objects with a raw value, and enumerations are given by name.
std::optional<uint64_t> profile_number(const Profile& value) {
  if (value.is_boolean()) return value.get<bool>() ? 1 : 0;
  if (value.is_number_unsigned()) return value.get<uint64_t>();
  if (value.is_object()) {
    for (const char* key : {"raw", " raw "}) {
      if (value.contains(key)) return profile_number(value[key]);
    }
  }
  if (value == "CL_NONE") return CL_NONE;
  if (value == "CL_LOCAL" || value == "CL_READ_ONLY_CACHE") return CL_LOCAL;
  if (value == "CL_GLOBAL" || value == "CL_READ_WRITE_CACHE") return CL_GLOBAL;
  return std::nullopt;
}

std::optional<Answer> profile_answer(DeviceFact::Form form, const Profile& value) {
  Answer answer;
  switch (form) {
    case DeviceFact::Form::Uint:
    case DeviceFact::Form::Ulong:
      if (const std::optional<uint64_t> number = profile_number(value)) {
        return form == DeviceFact::Form::Uint ? Answer::uint(*number) : Answer::ulong(*number);
      }
      return std::nullopt;
    case DeviceFact::Form::Sizes:
      if (!value.is_array() || value.size() < 3) return std::nullopt;
      answer.type = ir::Scalar::I64;
      for (const Profile& size : value) {
        if (!size.is_number_unsigned()) return std::nullopt;
        answer.values.push_back(semantics::Value::of(size.get<uint64_t>()));
      }
      return answer;
    case DeviceFact::Form::Null:
      return Answer::ulong(0);
    case DeviceFact::Form::Text:
      return value.is_string() ? std::optional(Answer::text(value.get<std::string>())) : std::nullopt;
    case DeviceFact::Form::Versions:
    case DeviceFact::Form::Languages:
      if (!value.is_object()) return std::nullopt;
      for (const auto& entry : value.items()) {
        answer.append_version(entry.key(), static_cast<cl_version>(profile_number(entry.value()).value_or(0)));
      }
      return answer;
  }
  return std::nullopt;
}

// The facts of the first device and of its platform, as one object.
Profile first_device(const Profile& document) {
  const Profile& platforms = document.at("devices");
  for (size_t index = 0; index < platforms.size(); ++index) {
    const Profile online = platforms.at(index).value("online", Profile::array());
    if (online.empty()) continue;
    Profile facts = online.at(0);
    if (document.contains("platforms")) facts.update(document["platforms"].at(index));
    return facts;
  }
  return nullptr;
}

}  // namespace

Device Device::read_profile(const std::filesystem::path& path) {
  const Place file{path.string()};
  Profile facts;
  read_json_file(path, "this is not the output of `clinfo --json`",
                 [&](const Profile& document) { facts = first_device(document); });
  if (!facts.is_object()) throw InputError(file, "the profile lists no device");
  return of_facts(facts.dump(), file);
}

Device Device::of_facts(std::string_view json, const Place& origin) {
  const Profile facts = Profile::parse(json);
  Device device;
  for (const DeviceFact& fact : device_facts()) {
    const auto value = facts.find(fact.name);
    // clinfo puts an object with an error in the place of a query that the driver refused.
    if (value == facts.end() || value->contains("error")) continue;
    std::optional<Answer> answer = profile_answer(fact.form, *value);
    if (!answer) throw InputError(origin, fmt::format("`{}` cannot be {}", fact.name, value->dump()));
    device.profile_.emplace(fact.code, std::move(*answer));
  }
  return device;
}

}  // namespace clverify::models::opencl
