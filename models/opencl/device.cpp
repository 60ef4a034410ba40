#include "models/opencl/device.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "models/opencl/device_facts.h"

namespace clverify::models::opencl {
namespace {

const DeviceFact* find_fact(cl_uint parameter) {
  const std::span<const DeviceFact> facts = device_facts();
  const auto fact = std::find_if(facts.begin(), facts.end(), [&](const DeviceFact& f) { return f.code == parameter; });
  return fact == facts.end() ? nullptr : &*fact;
}

Answer default_answer(const DeviceFact& fact) {
  Answer answer;
  switch (fact.form) {
    case DeviceFact::Form::Uint:
      return Answer::uint(fact.number);
    case DeviceFact::Form::Ulong:
    case DeviceFact::Form::Null:
      return Answer::ulong(fact.number);
    case DeviceFact::Form::Sizes:
      return Answer::array(ir::Scalar::I64, {fact.number, fact.number, fact.number});
    case DeviceFact::Form::Text:
      return Answer::text(fact.text);
    case DeviceFact::Form::Versions: {
      std::istringstream words{std::string(fact.text)};
      for (std::string word; words >> word;) answer.append_version(word, CL_MAKE_VERSION(1, 0, 0));
      break;
    }
    case DeviceFact::Form::Languages:
      for (const cl_version number : {10U, 11U, 12U, 20U, 30U}) {
        answer.append_version("OpenCL C", CL_MAKE_VERSION(number / 10, number % 10, 0));
      }
      break;
  }
  return answer;
}

}  // namespace

std::optional<Answer> Device::query(cl_uint parameter) const {
  if (const auto given = profile_.find(parameter); given != profile_.end()) return given->second;
  const DeviceFact* fact = find_fact(parameter);
  return fact != nullptr ? std::optional(default_answer(*fact)) : std::nullopt;
}

uint64_t Device::number(cl_uint parameter, size_t index) const {
  const auto given = profile_.find(parameter);
  return given != profile_.end() ? given->second.values.at(index).bits : find_fact(parameter)->number;
}

// "OpenCL 1.2 ..."
unsigned Device::version() const {
  std::istringstream words(query(CL_DEVICE_VERSION).value().bytes);
  std::string name;
  double number = 0;
  words >> name >> number;
  return static_cast<unsigned>(std::lround(number * 10));
}

uint64_t Device::kernel_group_size() const {
  return profile_.contains(CL_DEVICE_MAX_WORK_GROUP_SIZE) ? number(CL_DEVICE_MAX_WORK_GROUP_SIZE) : 256;
}

}  // namespace clverify::models::opencl
