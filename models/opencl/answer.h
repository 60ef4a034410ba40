// What one of the `clGet...Info` calls writes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ir/type.h"
#include "models/opencl/api.h"
#include "semantics/value.h"

namespace clverify::models::opencl {

// An array of scalars, or else plain bytes.
struct Answer {
  ir::Scalar type = ir::Scalar::I8;
  std::vector<semantics::Value> values;
  std::string bytes;

  static Answer uint(uint64_t value) { return array(ir::Scalar::I32, {value & UINT32_MAX}); }
  static Answer ulong(uint64_t value) { return array(ir::Scalar::I64, {value}); }  // also size_t and bit-fields
  static Answer handle(Handle value) { return pointer(semantics::Value::of(value)); }
  static Answer pointer(semantics::Value value) { return {ir::Scalar::Pointer, {value}}; }
  static Answer text(std::string_view text) { return {ir::Scalar::I8, {}, std::string(text) + '\0'}; }
  static Answer array(ir::Scalar type, const std::vector<uint64_t>& numbers) {
    Answer answer{type};
    for (const uint64_t number : numbers) answer.values.push_back(semantics::Value::of(number));
    return answer;
  }

  // Adds a cl_name_version to an array of them.
  void append_version(std::string_view name, cl_version version) {
    cl_name_version entry{version};
    name.copy(entry.name, sizeof entry.name - 1);
    bytes.append(reinterpret_cast<const char*>(&entry), sizeof entry);
  }

  uint64_t size() const { return values.size() * ir::size_of(type) + bytes.size(); }
};

}  // namespace clverify::models::opencl
