#include "frontend/lower/overloads.h"

#include "frontend/lower/conversions.h"
#include "frontend/lower/cpp_library.h"
#include "frontend/lower/types.h"

namespace clverify::frontend {
namespace {

// Each rank outweighs a few of the rank before it.
enum Cost : unsigned {
  kExact = 0,
  kAdjusted = 1,
  kPromoted = 4,
  kConverted = 16,
  kConstructed = 64,
  kNever = 1U << 20
};

Cost cost_between_pointers(const ir::Type& from, const ir::Type& to) {
  const bool keeps_space = from.pointee.space == to.pointee.space;
  if (!keeps_space && to.pointee.space != ir::Space::Generic && from.pointee.space != ir::Space::Generic) return kNever;
  if (!is_compatible(*from.element, *to.element)) return to.element->kind == ir::TypeKind::Void ? kConverted : kNever;
  const bool is_unqualified_private =
      from.pointee.space == ir::Space::Private && to.pointee.space == ir::Space::Generic;
  if (!keeps_space && !is_unqualified_private) return kPromoted;
  if (from.pointee.is_const && !to.pointee.is_const) return kConstructed;
  return from.pointee.is_const == to.pointee.is_const && keeps_space ? kExact : kAdjusted;
}

Cost cost_of_passing(Unit& unit, const Operand& argument, const QualifiedType& parameter) {
  const ir::Type& to = *parameter.type;
  if (is_or_derives_from(*argument.type, to) && !is_pointer(to)) return argument.type == &to ? kExact : kPromoted;
  const ir::Type& from = *decayed(unit, {argument.type, argument.qualifiers});
  if (parameter.is_reference && !parameter.qualifiers.is_const && &from != &to) return kNever;
  if (is_pointer(from) && is_pointer(to)) return cost_between_pointers(from, to);
  if (is_library_type(to)) return converts_to_library_type(from, to) ? kConstructed : kNever;
  if (is_pointer(to)) return is_null_constant(unit, argument) ? kConverted : kNever;
  if (is_pointer(from)) return to.kind == ir::TypeKind::Bool ? kConstructed : kNever;
  if (from.kind == to.kind && (to.kind == ir::TypeKind::Image || to.kind == ir::TypeKind::Pipe)) {
    return from.name == to.name ? kConverted : kNever;
  }
  if (!is_arithmetic(from)) return kNever;
  if (is_vector(to) || to.kind == ir::TypeKind::Sampler) return kConstructed;
  if (!is_arithmetic(to)) return kNever;
  const bool is_promotion =
      is_integer(from) ? from.size < 4 && &to == unit.common.integer : to.scalar == ir::Scalar::F64;
  if (is_promotion) return kPromoted;
  // C++ would call the rest ambiguous, or use a template that takes integers as doubles.
  const bool is_natural =
      is_integer(from) ? (is_integer(to) && to.size >= from.size) || to.scalar == ir::Scalar::F64 : !is_integer(to);
  return is_natural ? kConverted : static_cast<Cost>(kConverted + kPromoted);
}

}  // namespace

Choice choose_overload(Unit& unit, std::span<const Overload> overloads, std::span<const Operand> arguments) {
  Choice choice;
  unsigned lowest = kNever;
  for (const Overload& overload : overloads) {
    const Signature& signature = unit.program.signature_of(*overload.type);
    if (!takes_count(signature, overload.type->is_variadic, arguments.size())) continue;
    unsigned total = 0;
    for (size_t i = 0; i < arguments.size() && total < kNever; ++i) {
      const bool is_declared = i < signature.parameters.size();
      total += is_declared ? cost_of_passing(unit, arguments[i], signature.parameters[i].type) : kConstructed;
    }
    if (total >= lowest) continue;
    lowest = total;
    choice = {&overload, total < kPromoted};
  }
  return choice;
}

bool takes_count(const Signature& signature, bool is_variadic, size_t count) {
  if (count >= signature.parameters.size()) return is_variadic || count == signature.parameters.size();
  return std::all_of(signature.parameters.begin() + static_cast<ptrdiff_t>(count), signature.parameters.end(),
                     [](const ParameterInfo& parameter) { return parameter.default_value != nullptr; });
}

std::string list_types(std::span<const Operand> arguments) {
  std::string list;
  for (const Operand& argument : arguments) list.append(list.empty() ? "" : ", ").append(ir::to_string(*argument.type));
  return list;
}

}  // namespace clverify::frontend
