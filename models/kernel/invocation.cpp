#include "models/kernel/invocation.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "support/error.h"

namespace clverify::models::builtins {
namespace {

using ir::TypeKind;

bool is_accepted(Accepts accepts, const ir::Type& lane) {
  switch (accepts) {
    case Accepts::Integers:
      return lane.kind == TypeKind::Integer;
    case Accepts::Ints32:
      return lane.kind == TypeKind::Integer && lane.scalar == ir::Scalar::I32;
    case Accepts::Floats:
      return lane.kind == TypeKind::Float;
    default:
      return lane.kind == TypeKind::Integer || lane.kind == TypeKind::Float;
  }
}

std::string_view describe(Accepts accepts) {
  constexpr std::string_view kDescriptions[] = {"an integer", "an `int` or `uint`", "a floating-point number",
                                                "a number"};
  return kDescriptions[static_cast<size_t>(accepts)];
}

// The usual arithmetic conversions choose the type of the higher rank.
auto conversion_rank(const ir::Type& type) {
  return std::tuple(type.kind == TypeKind::Float, type.size, !type.is_signed);
}

const ir::Type& promoted(const Invocation& call, const ir::Type& type) {
  return type.kind != TypeKind::Float && type.size < 4 ? call.integer_type(32, true) : type;
}

std::string_view describe(TypeKind kind) {
  switch (kind) {
    case TypeKind::Image:
      return "an image";
    case TypeKind::Pipe:
      return "a pipe";
    case TypeKind::Sampler:
      return "a sampler";
    case TypeKind::Opaque:
      return "an event or reservation";
    default:
      return "a pointer";
  }
}

Lanes map_any_lanes(const Invocation& call, Accepts accepts, size_t arity,
                    const std::function<Lane(const Lanes&)>& function) {
  call.expect_count(arity);
  const ir::Type& type = call.generic_type(accepts, arity);
  std::vector<Lanes> operands(type.lanes());
  for (size_t index = 0; index < arity; ++index) {
    const Lanes lanes = call.lanes(index, type);
    for (size_t lane = 0; lane < lanes.size(); ++lane) operands[lane].push_back(lanes[lane]);
  }
  Lanes result;
  for (const Lanes& of_lane : operands) result.push_back(function(of_lane));
  return result;
}

}  // namespace

bool is_number(const ir::Type& type) {
  return type.kind == TypeKind::Bool || type.kind == TypeKind::Integer || type.kind == TypeKind::Float ||
         type.kind == TypeKind::Vector;
}

const ir::Typed& Invocation::argument(size_t index) const {
  if (index >= count()) reject("needs more arguments");
  return arguments_[index];
}

void Invocation::expect_count(size_t least, size_t most) const {
  if (count() >= least && count() <= most) return;
  const std::string wanted = least == most ? std::to_string(least) : fmt::format("{} to {}", least, most);
  reject(fmt::format("takes {} argument{}, not {}", wanted, least == 1 && most == 1 ? "" : "s", count()));
}

void Invocation::reject(std::string_view reason) const {
  throw InputError(builder.range.place(), fmt::format("`{}` {}", name, reason));
}

void Invocation::reject_argument(size_t index, std::string_view wanted) const {
  reject(fmt::format("needs {} as argument {}, not `{}`", wanted, index + 1, ir::to_string(type_of(index))));
}

const ir::Type& Invocation::generic_type(Accepts accepts, size_t leading) const {
  bool are_all_alike = true;
  for (size_t index = 0; index < leading; ++index) {
    const ir::Type& type = type_of(index);
    const bool is_vector = type.kind == TypeKind::Vector;
    if (!is_number(type) || (is_vector && !is_accepted(accepts, *type.element))) {
      reject_argument(index, describe(accepts));
    }
    if (is_vector) return type;
    are_all_alike = are_all_alike && &type == &type_of(0);
  }
  if (are_all_alike && is_accepted(accepts, type_of(0))) return type_of(0);

  const ir::Type* best = nullptr;
  for (size_t index = 0; index < leading; ++index) {
    const ir::Type& type = promoted(*this, type_of(index));
    if (is_accepted(accepts, type) && (best == nullptr || conversion_rank(type) > conversion_rank(*best))) best = &type;
  }
  if (best != nullptr) return *best;
  if (accepts == Accepts::Floats) return float_type(32);
  if (type_of(0).kind == TypeKind::Float) reject_argument(0, describe(accepts));
  return integer_type(32, type_of(0).is_signed);
}

Lanes Invocation::lanes(size_t index, const ir::Type& type) const {
  const ir::Typed& value = argument(index);
  if (!is_number(type)) reject_argument(index, "a number");
  if (value.type == &type) return lanes_of(builder, value);
  if (!is_number(*value.type) || value.type->kind == TypeKind::Vector) {
    reject_argument(index, fmt::format("`{}`", ir::to_string(type)));
  }
  return Lanes(type.lanes(), lanes_of(builder, value)[0].converted(*type.lane_type()));
}

Lane Invocation::condition(size_t index) const {
  const ir::Type& type = type_of(index);
  if (type.kind == TypeKind::Vector || type.scalar == ir::Scalar::Void) reject_argument(index, "a condition");
  return nonzero({&builder, argument(index).lanes[0]});
}

Lane Invocation::handle(size_t index, TypeKind kind) const {
  if (type_of(index).kind == kind) return {&builder, argument(index).lanes[0]};
  if (type_of(index).kind == TypeKind::Integer && kind == TypeKind::Sampler) return uint_at(index);
  if (type_of(index).kind == TypeKind::Integer && kind == TypeKind::Opaque) return size_at(index);
  reject_argument(index, describe(kind));
}

ir::Flags Invocation::access_flags(size_t index, const ir::Type& type) const {
  const ir::Type& pointee = *type_of(index).element->lane_type();
  ir::Flags flags;
  flags.is_reinterpreted = pointee.scalar != type.scalar && pointee.scalar != ir::Scalar::F16;
  return flags;
}

Lanes Invocation::load(size_t index, const ir::Type& type, Lane bytes) const {
  const Lane address = offset_by(pointer(index), bytes);
  return lanes_of(builder, builder.load(address.id, type, type_of(index).pointee, access_flags(index, type)));
}

void Invocation::store(size_t index, const Lanes& value, Lane bytes) const {
  const Lane address = offset_by(pointer(index), bytes);
  if (type_of(index).pointee.space == ir::Space::Constant) reject_argument(index, "a pointer to writable memory");
  builder.store(address.id, typed(value), type_of(index).pointee, access_flags(index, value[0].type()));
}

const ir::Type& Invocation::integer_type(unsigned width, bool is_signed, unsigned lanes) const {
  return *builder.types().vector(builder.types().integer(width, is_signed), lanes);
}

const ir::Type& Invocation::float_type(unsigned width, unsigned lanes) const {
  return *builder.types().vector(builder.types().floating(width), lanes);
}

Lane Invocation::int_constant(int64_t value) const {
  return {&builder, builder.constant(ir::Scalar::I32, static_cast<uint32_t>(value)), true};
}

Lane Invocation::size_constant(uint64_t value) const { return {&builder, builder.constant(ir::Scalar::I64, value)}; }

Lane Invocation::emit(ir::Instruction instruction, bool is_signed) const {
  return {&builder, builder.emit(std::move(instruction)), is_signed};
}

ir::Typed Invocation::unmodelled(const ir::Type& result) const {
  std::deque<ir::Function>& functions = builder.module().functions;
  const auto declared = std::find_if(functions.begin(), functions.end(),
                                     [&](const ir::Function& function) { return function.name == name; });
  const auto index = static_cast<uint64_t>(declared - functions.begin());
  if (declared == functions.end()) {
    ir::Type* type = builder.types().fresh(TypeKind::Function);
    type->element = builder.types().integer(64, false);
    functions.push_back({.name = std::string(name), .range = builder.range, .type = type});
  }
  // No check gets past this call, so its arguments and its result need not be the real ones.
  const ir::ValueId callee = builder.emit(ir::Op::FunctionAddress, ir::Scalar::Pointer, {}, index);
  const Lane value{&builder, builder.emit(ir::Op::Call, ir::Scalar::I64, {callee})};
  ir::Typed typed_result{&result};
  if (result.kind == TypeKind::Void) return typed_result;
  typed_result.lanes.assign(result.lanes(), is_number(result) ? value.converted(*result.lane_type()).id : value.id);
  return typed_result;
}

Lanes map_lanes(const Invocation& call, Accepts accepts, const std::function<Lane(Lane)>& function) {
  return map_any_lanes(call, accepts, 1, [&](const Lanes& x) { return function(x[0]); });
}

Lanes map_lanes(const Invocation& call, Accepts accepts, const std::function<Lane(Lane, Lane)>& function) {
  return map_any_lanes(call, accepts, 2, [&](const Lanes& x) { return function(x[0], x[1]); });
}

Lanes map_lanes(const Invocation& call, Accepts accepts, const std::function<Lane(Lane, Lane, Lane)>& function) {
  return map_any_lanes(call, accepts, 3, [&](const Lanes& x) { return function(x[0], x[1], x[2]); });
}

}  // namespace clverify::models::builtins
