// Source-level types, kept for layout and for speaking to users in their own terms, and the scalars that the IR
// computes on.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace clverify::ir {

// The type of an IR value. Vectors are split into lanes, and structs and arrays live in memory.
enum class Scalar : uint8_t { Void, Bool, I8, I16, I32, I64, F16, F32, F64, Pointer };

constexpr unsigned width_of(Scalar scalar) {
  constexpr uint8_t kWidths[] = {0, 1, 8, 16, 32, 64, 16, 32, 64, 64};
  return kWidths[static_cast<size_t>(scalar)];
}
constexpr unsigned size_of(Scalar scalar) { return (width_of(scalar) + 7) / 8; }
constexpr bool is_float(Scalar scalar) { return scalar >= Scalar::F16 && scalar <= Scalar::F64; }

// Hosts and .cvl programs use Generic throughout.
enum class Space : uint8_t { Private, Global, Local, Constant, Generic };

struct Type;

struct Field {
  std::string name;  // empty for an anonymous struct or union
  const Type* type = nullptr;
  uint64_t offset = 0;
  uint8_t bit_offset = 0;
  uint8_t bit_width = 0;   // 0 unless it is a bit-field
  uint64_t run_begin = 0;  // the bytes of a bit-field and of those next to it, which C takes for one memory location
  uint64_t run_end = 0;
};

struct Qualifiers {
  Space space = Space::Private;
  bool is_const = false;
  bool is_volatile = false;
  bool is_atomic = false;

  auto operator<=>(const Qualifiers&) const = default;
};

enum class TypeKind : uint8_t {
  Void,
  Bool,
  Integer,
  Float,
  Vector,
  Pointer,
  Array,
  Struct,
  Union,
  Function,
  Image,    // a Pointer scalar; `name` is "image2d_t", ...
  Pipe,     // a Pointer scalar; `element` is the packet
  Sampler,  // an I32 of CLK_ flags
  Opaque,   // an I64: event_t, reserve_id_t, queue_t, clk_event_t, ndrange_t
};

enum class ImageAccess : uint8_t { ReadOnly, WriteOnly, ReadWrite };

// Types are interned, so equal types are the same pointer. Qualifiers belong to what a pointer points to.
struct Type {
  TypeKind kind = TypeKind::Void;
  Scalar scalar = Scalar::Void;  // of the value, or of each lane of a vector; Void for aggregates
  bool is_signed = false;        // also set for vectors of signed integers
  bool is_complete = true;
  bool is_variadic = false;
  ImageAccess access = ImageAccess::ReadOnly;  // images and pipes
  Qualifiers pointee;
  uint64_t size = 0;
  uint64_t alignment = 1;
  uint64_t count = 0;             // lanes or array elements
  const Type* element = nullptr;  // lane, array element, pointee or return type
  std::string name;               // of a struct, union, image or opaque type
  std::vector<Field> fields;      // members, or function parameters

  unsigned lanes() const { return kind == TypeKind::Vector ? static_cast<unsigned>(count) : 1; }
  const Type* lane_type() const { return kind == TypeKind::Vector ? element : this; }
  bool is_aggregate() const { return kind == TypeKind::Array || kind == TypeKind::Struct || kind == TypeKind::Union; }
};

// Owns the types of one module.
class Types {
 public:
  const Type* void_type();
  const Type* bool_type();
  const Type* integer(unsigned width, bool is_signed);
  const Type* floating(unsigned width);
  const Type* vector(const Type* lane, unsigned count);  // the lane itself for a count of 1
  const Type* pointer(const Type* pointee, Qualifiers qualifiers);
  const Type* array(const Type* element, std::optional<uint64_t> count);
  const Type* image(const std::string& name, ImageAccess access);
  const Type* pipe(const Type* packet, ImageAccess access);
  const Type* sampler();
  const Type* opaque(const std::string& name);
  Type* fresh(TypeKind kind);  // a struct, union or function type, for the caller to fill in

 private:
  const Type* intern(Type type);

  using Key = std::tuple<TypeKind, Scalar, bool, bool, ImageAccess, Qualifiers, uint64_t, const Type*, std::string>;
  std::deque<Type> storage_;
  std::map<Key, const Type*> interned_;
};

// As OpenCL C spells it: "global const float4 *".
std::string to_string(const Type& type);

// What follows a variable's name to reach `size` bytes at `offset`: "[2][3].x". It may lie out of bounds.
std::string path_to(const Type& type, int64_t offset, uint64_t size);

// A value of that type as users would write it: "-1", "2.5".
std::string format_value(const Type& lane_type, uint64_t bits);

}  // namespace clverify::ir
