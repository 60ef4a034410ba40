#include "frontend/lower/calls.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/lower/access.h"
#include "frontend/lower/choices.h"
#include "frontend/lower/conversions.h"
#include "frontend/lower/cpp_library.h"
#include "frontend/lower/expressions.h"
#include "frontend/lower/intrinsics.h"
#include "frontend/lower/overloads.h"
#include "frontend/lower/types.h"
#include "models/kernel/builtins.h"

namespace clverify::frontend {
namespace {

void pass_by_value(Unit& unit, const Operand& value, ir::Instruction& call) {
  if (!value.type->is_aggregate()) {
    call.operands.insert(call.operands.end(), value.lanes.begin(), value.lanes.end());
    return;
  }
  const Operand copy = temporary(unit, value.type, value.range);
  store(unit, copy, value);
  call.operands.push_back(copy.id());
}

void pass_arguments(Unit& unit, const ir::Type& type, std::span<const Operand> arguments, ir::Instruction& call) {
  const Signature& signature = unit.program.signature_of(type);
  const size_t declared = signature.has_prototype ? signature.parameters.size() : 0;
  if (signature.has_prototype && !takes_count(signature, type.is_variadic, arguments.size())) {
    fail(call.range, fmt::format("this call passes {} argument{}, but the function takes {}{}", arguments.size(),
                                 arguments.size() == 1 ? "" : "s", type.is_variadic ? "at least " : "", declared));
  }
  for (size_t i = 0; i < declared; ++i) {
    const ParameterInfo& parameter = signature.parameters[i];
    const Operand argument = i < arguments.size() ? arguments[i] : lower_expression(unit, *parameter.default_value);
    if (parameter.type.is_reference) {
      call.operands.push_back(bind_reference(unit, argument, parameter.type));
    } else {
      pass_by_value(unit, convert(unit, argument, parameter.type.type), call);
    }
  }
  for (size_t i = declared; i < arguments.size(); ++i) pass_by_value(unit, promote_argument(unit, arguments[i]), call);
}

Operand call_kernel_builtin(Unit& unit, std::string_view name, std::span<const Operand> arguments, SourceRange range) {
  std::vector<ir::Typed> values;
  for (const Operand& argument : arguments) {
    const Operand value = value_of(unit, argument);
    // Converting a pointer to its own type notes whether it was cast.
    values.push_back(is_pointer(*value.type) ? convert(unit, value, value.type) : value);
  }
  Operand result{models::expand_kernel_builtin(unit.at(range), name, values), range};
  if (result.type == nullptr) result.type = unit.common.void_type;
  return result;
}

bool is_vendor_function(std::string_view name) {
  for (const std::string_view prefix :
       {"intel_", "amd_", "arm_", "qcom_", "img_", "sub_group_", "__builtin_", "__nv"}) {
    if (name.starts_with(prefix)) return true;
  }
  return false;
}

// As GCC does: the C library's own prototype, or else a function that returns int.
Operand declare_implicitly(Unit& unit, const Token& name) {
  std::string text = name.name->text;
  if (unit.dialect.is_opencl() && is_vendor_function(text)) throw UnsupportedConstruct(name.range, text);
  if (constexpr std::string_view kPrefix = "__builtin_"; text.starts_with(kPrefix)) {
    if (unit.program.library_type_of(text.substr(kPrefix.size())) == nullptr)
      throw UnsupportedConstruct(name.range, text);
    text.erase(0, kPrefix.size());
  } else if (unit.dialect.is_opencl() || unit.dialect.is_cpp()) {
    const std::string advice =
        unit.defined_functions.contains(name.name) ? " before this call" : missing_define_advice(text);
    fail(name.range, fmt::format("the function `{}` is not declared{}", text, advice));
  } else {
    unit.warn(name.range, fmt::format("`{}` is called without a declaration", text));
  }
  const ir::Type* type = unit.defined_functions.contains(name.name) ? nullptr : unit.program.library_type_of(text);
  if (type == nullptr) type = unit.program.function_type({{unit.common.integer}, {}, false}, false);
  LinkedFunction* function = &unit.program.link_function(text, {text, type, name.range});
  unit.implicit_functions[name.name] = function;
  return function_lvalue(unit, {function, type}, name.range);
}

Operand call_by_name(Unit& unit, const ast::Expr& expr, const Token& name, ir::Op op) {
  const Symbol* symbol = unit.symbols.find(*name.name);
  // A kernel's own prototype for a built-in changes nothing.
  const bool is_builtin = unit.dialect.is_opencl() && models::is_kernel_builtin(name.text());
  if (is_builtin && (symbol == nullptr || !unit.defined_functions.contains(name.name))) {
    const bool is_ghost = unit.builder().is_ghost || models::has_ghost_arguments(name.text());
    const Temporarily ghost(unit.builder().is_ghost, is_ghost);
    return call_kernel_builtin(unit, name.text(), lower_arguments(unit, expr.list), expr.range);
  }
  if (symbol == nullptr) {
    const Operand callee = declare_implicitly(unit, name);
    return emit_call(unit, callee, lower_arguments(unit, expr.list), expr.range, op);
  }
  const std::vector<Operand> arguments = lower_arguments(unit, expr.list);
  const Overload* chosen = &symbol->overloads.front();
  if (symbol->overloads.size() > 1 || (is_builtin && symbol->is_overloadable)) {
    const Choice choice = choose_overload(unit, symbol->overloads, arguments);
    const auto is_aggregate = [](const Operand& argument) { return argument.type->is_aggregate(); };
    const bool suits_builtin = is_builtin && std::none_of(arguments.begin(), arguments.end(), is_aggregate);
    if (suits_builtin && !choice.is_exact) return call_kernel_builtin(unit, name.text(), arguments, expr.range);
    if (choice.overload == nullptr) {
      fail(expr.range, fmt::format("no `{}` takes ({})", name.text(), list_types(arguments)));
    }
    chosen = choice.overload;
  }
  return emit_call(unit, function_lvalue(unit, *chosen, name.range), arguments, expr.range, op);
}

Operand lower_invocation(Unit& unit, const ast::Expr& expr, ir::Op op) {
  const ast::Expr& callee = without_parentheses(*expr.a);
  if (callee.kind == ast::ExprKind::Name) {
    if (std::optional<Operand> result = lower_intrinsic(unit, expr, *callee.token)) return *result;
    const Symbol* symbol = unit.symbols.find(*callee.token->name);
    // A variable may share its name with a built-in only because the built-ins are not declared up front.
    const bool hides_builtin = symbol != nullptr && unit.dialect.is_opencl() && is_arithmetic(*symbol->type.type);
    if (symbol == nullptr || symbol->kind == Symbol::Kind::Function ||
        (hides_builtin && models::is_kernel_builtin(callee.token->text()))) {
      return call_by_name(unit, expr, *callee.token, op);
    }
  }
  if (callee.kind == ast::ExprKind::Type) {
    const ir::Type* type = resolve_type(unit, *callee.type).type;
    return construct(unit, type, lower_arguments(unit, expr.list), expr.range);
  }
  Operand target = lower_referenced(unit, callee.kind == ast::ExprKind::Member ? *callee.a : callee);
  if (callee.kind == ast::ExprKind::Member) {
    if (callee.op == Word::Arrow) target = dereference(unit, target, callee.range);
    if (is_library_type(*target.type)) return call_library_method(unit, expr, callee, target);
    target = member_of(unit, target, *callee.token, callee.range);
  }
  target = value_of(unit, target);
  if (unit.dialect.is_opencl() && is_pointer(*target.type)) throw UnsupportedConstruct(expr.range, "a block (^)");
  return emit_call(unit, target, lower_arguments(unit, expr.list), expr.range, op);
}

}  // namespace

Operand lower_call(Unit& unit, const ast::Expr& expr) { return lower_invocation(unit, expr, ir::Op::Call); }

Operand lower_spawn(Unit& unit, const ast::Expr& expr) {
  if (expr.a->kind != ast::ExprKind::Call) fail(expr.range, "`$spawn` must be followed by a call");
  ast::Expr call = *expr.a;
  call.range = expr.range;
  return lower_invocation(unit, call, ir::Op::Spawn);
}

Operand function_lvalue(Unit& unit, const Overload& overload, SourceRange range) {
  if (overload.function->deferred != nullptr && overload.function->index == ir::kNone) unit.wanted.push_back(overload);
  const uint32_t index = unit.program.index_of(*overload.function);
  return lvalue_at(unit.at(range).emit(ir::Op::FunctionAddress, ir::Scalar::Pointer, {}, index), {overload.type},
                   range);
}

Operand emit_call(Unit& unit, const Operand& callee, std::span<const Operand> arguments, SourceRange range, ir::Op op) {
  const ir::Type& type = is_pointer(*callee.type) ? *callee.type->element : *callee.type;
  if (type.kind != ir::TypeKind::Function)
    fail(range, fmt::format("`{}` is not a function", ir::to_string(*callee.type)));
  const ir::Type* result = type.element;
  ir::Instruction call{.op = op, .type = result->scalar, .operands = {callee.id()}, .range = range};
  std::optional<Operand> returned;
  if (result->is_aggregate() || is_vector(*result)) {
    returned = temporary(unit, result, range);
    call.type = ir::Scalar::Void;
    call.operands.push_back(returned->id());
  }
  pass_arguments(unit, type, arguments, call);
  if (op == ir::Op::Spawn) {
    const Symbol* process = unit.symbols.find(*unit.names.intern("$proc"));
    call.type = ir::Scalar::I64;
    return scalar_value(process != nullptr ? process->type.type : unit.common.size, unit.builder().emit(call), range);
  }
  if (is_pointer(*result)) call.space = result->pointee.space;
  call.flags.is_signed = result->is_signed;
  const Operand value = scalar_value(result, unit.at(range).emit(std::move(call)), range);
  if (returned) return value_of(unit, *returned);
  if (result->kind == ir::TypeKind::Void) return void_value(unit, range);
  return unit.program.signature_of(type).result.is_reference ? dereference(unit, value, range) : value;
}

Operand call_external(Unit& unit, const std::string& name, const ir::Type* result,
                      std::initializer_list<ir::ValueId> arguments, SourceRange range) {
  const uint32_t index = unit.program.external_function(name, result);
  ir::Builder& builder = unit.at(range);
  ir::Instruction call{.op = ir::Op::Call, .type = result->scalar};
  call.operands = {builder.emit(ir::Op::FunctionAddress, ir::Scalar::Pointer, {}, index)};
  call.operands.insert(call.operands.end(), arguments);
  const ir::ValueId id = builder.emit(std::move(call));
  return result->kind == ir::TypeKind::Void ? void_value(unit, range) : scalar_value(result, id, range);
}

ir::ValueId bind_reference(Unit& unit, const Operand& operand, const QualifiedType& type) {
  const bool has_address = operand.is_lvalue || operand.type->is_aggregate();
  if (has_address && is_or_derives_from(*operand.type, *type.type)) return in_memory(unit, operand).id();
  if (!type.qualifiers.is_const) {
    fail(operand.range, fmt::format("a reference to `{}` cannot be bound to this `{}`", ir::to_string(*type.type),
                                    ir::to_string(*operand.type)));
  }
  return in_memory(unit, convert(unit, operand, type.type)).id();
}

std::vector<Operand> lower_arguments(Unit& unit, ast::Exprs arguments) {
  std::vector<Operand> operands;
  operands.reserve(arguments.size());
  for (const ast::Expr* argument : arguments) {
    Operand operand = lower_referenced(unit, *argument);
    operands.push_back(unit.dialect.is_cpp() ? std::move(operand) : value_of(unit, std::move(operand)));
  }
  return operands;
}

}  // namespace clverify::frontend
