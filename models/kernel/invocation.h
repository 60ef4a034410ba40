// One call of a built-in: its arguments, and the overload resolution that all families share.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "models/kernel/lane.h"

namespace clverify::models::builtins {

// The lane types that a built-in is overloaded for.
enum class Accepts : uint8_t { Integers, Ints32, Floats, Numbers };

class Invocation {
 public:
  Invocation(ir::Builder& into, std::string_view callee, std::span<const ir::Typed> arguments)
      : builder(into), name(callee), arguments_(arguments) {}

  ir::Builder& builder;
  const std::string_view name;

  size_t count() const { return arguments_.size(); }
  const ir::Type& type_of(size_t index) const { return *argument(index).type; }
  void expect_count(size_t least, size_t most) const;
  void expect_count(size_t exactly) const { expect_count(exactly, exactly); }
  [[noreturn]] void reject(std::string_view reason) const;
  [[noreturn]] void reject_argument(size_t index, std::string_view wanted) const;

  // The `gentype` that the first `leading` arguments select. Where Clang finds a mix of scalars ambiguous, other
  // compilers do not, so it gets the usual arithmetic conversions.
  const ir::Type& generic_type(Accepts accepts, size_t leading) const;

  // An argument, after the implicit conversions of OpenCL C.
  Lanes lanes(size_t index, const ir::Type& type) const;
  Lanes lanes(size_t index) const { return lanes(index, type_of(index)); }
  Lane scalar(size_t index, const ir::Type& type) const { return lanes(index, type)[0]; }
  Lane int_at(size_t index) const { return scalar(index, integer_type(32, true)); }
  Lane uint_at(size_t index) const { return scalar(index, integer_type(32, false)); }
  Lane size_at(size_t index) const { return scalar(index, integer_type(64, false)); }
  Lane condition(size_t index) const;
  Lane handle(size_t index,
              ir::TypeKind kind) const;  // an image or a pipe, or a sampler or event, which may be a number
  Lane pointer(size_t index) const { return handle(index, ir::TypeKind::Pointer); }

  // Accesses `bytes` past the pointer at `index`. Like Clang, they allow a pointer to another type.
  Lanes load(size_t index, const ir::Type& type, Lane bytes) const;
  void store(size_t index, const Lanes& value, Lane bytes) const;

  const ir::Type& integer_type(unsigned width, bool is_signed, unsigned lanes = 1) const;
  const ir::Type& float_type(unsigned width, unsigned lanes = 1) const;
  Lane int_constant(int64_t value) const;
  Lane size_constant(uint64_t value) const;
  Lane emit(ir::Instruction instruction, bool is_signed = false) const;

  ir::Typed nothing() const { return {builder.types().void_type()}; }
  ir::Typed unmodelled(const ir::Type& result) const;  // a call of an undefined function of this name

 private:
  const ir::Typed& argument(size_t index) const;
  ir::Flags access_flags(size_t index, const ir::Type& type) const;

  std::span<const ir::Typed> arguments_;
};

// For built-ins whose arguments all have the generic type, and whose lanes are independent.
Lanes map_lanes(const Invocation& call, Accepts accepts, const std::function<Lane(Lane)>& function);
Lanes map_lanes(const Invocation& call, Accepts accepts, const std::function<Lane(Lane, Lane)>& function);
Lanes map_lanes(const Invocation& call, Accepts accepts, const std::function<Lane(Lane, Lane, Lane)>& function);

template <Accepts accepts, auto function>
ir::Typed lanewise(const Invocation& call) {
  return typed(map_lanes(call, accepts, function));
}

bool is_number(const ir::Type& type);  // a scalar, `bool` included, or a vector

}  // namespace clverify::models::builtins
