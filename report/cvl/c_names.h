// The names and types of a generated .cvl program.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "ir/type.h"

namespace clverify::report {

// Hands out C identifiers that differ from each other, and from all that launch.cvh and `main` use.
class Identifiers {
 public:
  std::string fresh(std::string_view wanted);

 private:
  std::set<std::string> used_;
  std::map<std::string, unsigned> last_numbers_;
};

// The type of a C expression that holds one IR value.
struct CType {
  ir::Scalar scalar = ir::Scalar::Void;
  bool is_signed = false;
  const ir::Type* pointee = nullptr;  // of a pointer; null for `char`
  bool is_volatile = false;           // the pointee

  static CType of(const ir::Type& type);  // of a value, or of each of its lanes
  bool operator==(const CType&) const = default;
};

// Spells OpenCL C's types in C, with the same layout. A vector is an array, a union is its bytes, and a pointer in
// memory is a `char*`.
class CTypes {
 public:
  explicit CTypes(Identifiers& identifiers) : identifiers_(identifiers) {}

  std::string name_of(const CType& type);
  std::string declaration(const ir::Type& type, const std::string& name);  // "float tile[16][16]"
  const std::string& member_name(const ir::Field& field) const { return member_names_.at(&field); }
  const std::string& definitions() const { return definitions_; }  // of the types that were named so far

  static bool has_elements(const ir::Type& type);  // an array or a vector, here
  static bool is_member(const ir::Field& field);   // of the struct as it is spelled
  static const ir::Type* texel();                  // what an image is an array of

  std::string name_of(const ir::Type& type);

 private:
  std::string define_struct(const ir::Type& type);

  Identifiers& identifiers_;
  std::map<const ir::Type*, std::string> names_;
  std::map<const ir::Field*, std::string> member_names_;
  std::string definitions_;
};

}  // namespace clverify::report
