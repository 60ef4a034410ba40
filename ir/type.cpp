#include "ir/type.h"

#include <utility>

#include "support/error.h"

namespace clverify::ir {
namespace {

Type scalar_type(TypeKind kind, Scalar scalar) {
  Type type;
  type.kind = kind;
  type.scalar = scalar;
  type.size = size_of(scalar);
  type.alignment = type.size;
  return type;
}

Scalar scalar_among(Scalar first, Scalar last, unsigned width) {
  for (auto index = static_cast<uint8_t>(first); index <= static_cast<uint8_t>(last); ++index) {
    if (width_of(static_cast<Scalar>(index)) == width) return static_cast<Scalar>(index);
  }
  broken_invariant("no scalar type has that width");
}

}  // namespace

const Type* Types::void_type() {
  Type type;
  type.is_complete = false;
  type.size = 1;  // GNU C steps a `void *` by bytes
  return intern(std::move(type));
}

const Type* Types::bool_type() { return intern(scalar_type(TypeKind::Bool, Scalar::Bool)); }

const Type* Types::integer(unsigned width, bool is_signed) {
  Type type = scalar_type(TypeKind::Integer, scalar_among(Scalar::I8, Scalar::I64, width));
  type.is_signed = is_signed;
  return intern(std::move(type));
}

const Type* Types::floating(unsigned width) {
  return intern(scalar_type(TypeKind::Float, scalar_among(Scalar::F16, Scalar::F64, width)));
}

const Type* Types::vector(const Type* lane, unsigned count) {
  if (count == 1) return lane;
  Type type = scalar_type(TypeKind::Vector, lane->scalar);
  type.is_signed = lane->is_signed;
  type.element = lane;
  type.count = count;
  type.size = lane->size * (count == 3 ? 4 : count);
  type.alignment = type.size;
  return intern(std::move(type));
}

const Type* Types::pointer(const Type* pointee, Qualifiers qualifiers) {
  Type type = scalar_type(TypeKind::Pointer, Scalar::Pointer);
  type.element = pointee;
  type.pointee = qualifiers;
  return intern(std::move(type));
}

const Type* Types::array(const Type* element, std::optional<uint64_t> count) {
  Type type;
  type.kind = TypeKind::Array;
  type.element = element;
  type.is_complete = count.has_value();
  type.count = count.value_or(0);
  if (__builtin_mul_overflow(element->size, type.count, &type.size)) type.size = UINT64_MAX;
  type.alignment = element->alignment;
  return intern(std::move(type));
}

const Type* Types::image(const std::string& name, ImageAccess access) {
  Type type = scalar_type(TypeKind::Image, Scalar::Pointer);
  type.name = name;
  type.access = access;
  return intern(std::move(type));
}

const Type* Types::pipe(const Type* packet, ImageAccess access) {
  Type type = scalar_type(TypeKind::Pipe, Scalar::Pointer);
  type.element = packet;
  type.access = access;
  return intern(std::move(type));
}

const Type* Types::sampler() { return intern(scalar_type(TypeKind::Sampler, Scalar::I32)); }

const Type* Types::opaque(const std::string& name) {
  Type type = scalar_type(TypeKind::Opaque, Scalar::I64);
  type.name = name;
  return intern(std::move(type));
}

Type* Types::fresh(TypeKind kind) {
  Type& type = storage_.emplace_back();
  type.kind = kind;
  return &type;
}

const Type* Types::intern(Type type) {
  const auto [entry, is_new] =
      interned_.try_emplace(Key(type.kind, type.scalar, type.is_signed, type.is_complete, type.access, type.pointee,
                                type.count, type.element, type.name));
  if (is_new) entry->second = &storage_.emplace_back(std::move(type));
  return entry->second;
}

}  // namespace clverify::ir
