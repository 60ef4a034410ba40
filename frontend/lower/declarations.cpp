#include "frontend/lower/declarations.h"

#include <fmt/core.h>

#include "frontend/lower/bit_fields.h"
#include "frontend/lower/calls.h"
#include "frontend/lower/choices.h"
#include "frontend/lower/cleanups.h"
#include "frontend/lower/conversions.h"
#include "frontend/lower/cpp_library.h"
#include "frontend/lower/expressions.h"
#include "frontend/lower/functions.h"
#include "frontend/lower/initializers.h"
#include "frontend/lower/literals.h"
#include "frontend/lower/static_values.h"
#include "frontend/lower/types.h"

namespace clverify::frontend {
namespace {

// One variable of a declaration.
struct Variable {
  const Token& name;
  QualifiedType type;
  ast::WordSet words;
  const ast::Expr* initializer = nullptr;
  ast::Exprs constructor_arguments = {};

  bool has_value() const { return initializer != nullptr || !constructor_arguments.empty(); }
};

Initializer initializer_of(Unit& unit, const Variable& variable) {
  const ir::Type* type = variable.type.type;
  if (variable.initializer != nullptr) return lower_initializer(unit, type, *variable.initializer);
  return {type,
          {{0, construct(unit, type, lower_arguments(unit, variable.constructor_arguments), variable.name.range)}}};
}

// Reads of a constant scalar fold, so that it can be an array's length or a sampler.
void remember_constant(Unit& unit, Symbol& symbol, const Initializer& initializer) {
  const ir::Qualifiers& qualifiers = symbol.type.qualifiers;
  const ir::Type& type = *symbol.type.type;
  const bool is_fixed = qualifiers.is_const || qualifiers.space == ir::Space::Constant;
  if (!is_fixed || qualifiers.is_volatile || type.is_aggregate() || is_vector(type)) return;
  symbol.constant = unit.builder().constant_value(initializer.parts.back().value.id());
}

void require_size(Unit& unit, const Token& name, const ir::Type& type) {
  if (!type.is_complete && !unit.runtime_sizes.contains(&type)) {
    fail(name.range, fmt::format("the size of `{}`, a `{}`, is not known", name.text(), ir::to_string(type)));
  }
}

void lower_automatic(Unit& unit, Variable variable) {
  const SourceRange range = variable.name.range;
  if (variable.type.is_reference) {
    if (variable.initializer == nullptr) fail(range, "a reference needs an initialiser");
    const ir::ValueId address = bind_reference(unit, lower_referenced(unit, *variable.initializer), variable.type);
    return declare_alias(unit, variable.name, variable.type, address);
  }
  // A variable is in scope in its own initialiser, unless that is what gives it a size.
  std::optional<Initializer> initializer;
  if (variable.has_value() && variable.type.type->kind == ir::TypeKind::Array && !variable.type.type->is_complete) {
    initializer = initializer_of(unit, variable);
    variable.type.type = initializer->type;
  }
  Symbol& symbol = declare_local(unit, variable.name, variable.type);
  limit_to_block(unit, symbol.address, range);
  const Operand place = lvalue_of(unit, symbol, range);
  const ir::Type& type = *place.type;
  if (is_library_type(type) && !unit.body->is_library) {
    unit.body->cleanups.push_back({Cleanup::Action::Destroy, range, &type, place.id()});
  }
  if (variable.has_value()) {
    if (!initializer) initializer = initializer_of(unit, variable);
    initialize(unit, place, *initializer);
    remember_constant(unit, symbol, *initializer);
  } else if (type.is_aggregate()) {
    // Storing to a bit-field reads its neighbours, which must not make it count as never written.
    if (has_bit_fields(type)) fill_with_zeros(unit, place);
    if (unit.dialect.is_cpp()) construct_by_default(unit, place);
  } else if (unit.body->continue_target.block != ir::kNone && !place.qualifiers.is_atomic) {
    // Each iteration has a new variable, so no value is carried round the loop.
    store(unit, place, undefined_value(unit, &type, range));
  }
}

ir::Space space_of_static(Unit& unit, const Variable& variable) {
  const ir::Space space = variable.type.qualifiers.space;
  if (!unit.dialect.is_opencl() || (space != ir::Space::Generic && space != ir::Space::Private)) return space;
  if (variable.type.type->kind == ir::TypeKind::Sampler) return ir::Space::Constant;
  if (unit.dialect.cl_version >= 200) return ir::Space::Global;
  unit.warn(variable.name.range, "before OpenCL 2.0, a variable with static storage must be `__constant`");
  return variable.type.qualifiers.is_const ? ir::Space::Constant : ir::Space::Global;
}

// The global that an earlier declaration made, in this unit or in another, or a new one.
uint32_t link_global(Unit& unit, const Variable& variable, const Symbol* earlier) {
  if (earlier != nullptr && earlier->kind == Symbol::Kind::Global) return earlier->global;
  const bool is_extern = variable.words.has(Word::Extern);
  const bool is_cpp_constant = unit.dialect.is_cpp() && variable.type.qualifiers.is_const;
  const bool is_shared =
      is_extern || (unit.is_at_file_scope() && !variable.words.has(Word::Static) && !is_cpp_constant);
  const std::string& name = variable.name.name->text;
  auto& linked = unit.program.external_globals;
  if (const auto found = linked.find(name); is_shared && found != linked.end()) return found->second;
  const uint32_t index = add_global(unit, {.variable = {name, variable.type.type, variable.name.range},
                                           .space = variable.type.qualifiers.space,
                                           .is_defined = false});
  if (is_shared) linked.emplace(name, index);
  return index;
}

// C++ runs such an initialiser before `main`, or when control first reaches it.
void initialize_at_run_time(Unit& unit, const Variable& variable, const Symbol& symbol) {
  const SourceRange range = variable.name.range;
  const auto run = [&] {
    const Operand place = lvalue_of(unit, symbol, range);
    variable.has_value() ? initialize(unit, place, initializer_of(unit, variable)) : construct_by_default(unit, place);
  };
  unit.module().globals[symbol.global].is_constant = false;
  if (unit.is_at_file_scope()) {
    const Temporarily startup(unit.body, &unit.program.startup());
    return run();
  }
  const uint32_t guard = add_global(unit, {.variable = {"(guard)", unit.common.boolean, range}});
  const Operand is_done = lvalue_at(global_address(unit, guard, range), {unit.common.boolean}, range);
  ir::Builder& builder = unit.builder();
  const ir::BlockId first_time = builder.add_block();
  const ir::BlockId after = builder.add_block();
  builder.branch(truth_of(unit, is_done), after, first_time);
  builder.move_to(first_time);
  store(unit, is_done, constant_value(unit, unit.common.boolean, 1, range));
  run();
  builder.jump(after);
  builder.move_to(after);
}

bool initialize_statically(Unit& unit, const Variable& variable, Symbol& symbol) {
  const Scratch scratch(unit);
  const Initializer initializer = initializer_of(unit, variable);
  ir::Global& global = unit.module().globals[symbol.global];
  global.variable.type = symbol.type.type = initializer.type;
  remember_constant(unit, symbol, initializer);
  const std::vector<ir::Instruction>& code = unit.builder().function().instructions;
  const bool has_calls =
      std::any_of(code.begin(), code.end(), [](const auto& each) { return each.op == ir::Op::Call; });
  return !(has_calls && unit.dialect.is_cpp()) && evaluate_statically(unit, initializer, global);
}

void define_global(Unit& unit, const Variable& variable, Symbol& symbol) {
  const SourceRange range = variable.name.range;
  const ir::Qualifiers& qualifiers = symbol.type.qualifiers;
  ir::Global& global = unit.module().globals[symbol.global];
  if (unit.runtime_sizes.contains(symbol.type.type)) fail(range, "the length of this array must be a constant");
  global.is_input |= variable.words.has(Word::Input);
  if (!variable.has_value()) {
    if (symbol.type.type->kind == ir::TypeKind::Array && !symbol.type.type->is_complete) {
      return;  // a later declaration may give its length
    }
    require_size(unit, variable.name, *symbol.type.type);
  } else if (qualifiers.space == ir::Space::Local) {
    fail(range, "a `__local` variable cannot have an initialiser");
  } else if (unit.program.has_initializer[symbol.global]) {
    fail(range, fmt::format("`{}` is defined twice; first at {}", variable.name.text(),
                            to_string(global.variable.declared.place())));
  }
  // Definitions without an initialiser merge, as with -fcommon, and the largest wins.
  if (!global.is_defined || variable.has_value() || symbol.type.type->size > global.variable.type->size) {
    global.variable = {global.variable.name, symbol.type.type, range};
  }
  global.is_defined = true;
  global.is_constant = qualifiers.space == ir::Space::Constant || (qualifiers.is_const && !qualifiers.is_volatile);
  if (variable.has_value()) unit.program.has_initializer[symbol.global] = true;
  const bool is_done = variable.has_value() ? initialize_statically(unit, variable, symbol)
                                            : !unit.dialect.is_cpp() || !needs_construction(*symbol.type.type);
  if (is_done) return;
  if (!unit.dialect.is_cpp())
    fail(variable.initializer->range, "the initialiser of a static variable must be constant");
  initialize_at_run_time(unit, variable, symbol);
}

void lower_static(Unit& unit, Variable variable) {
  const SourceRange range = variable.name.range;
  variable.type.qualifiers.space = space_of_static(unit, variable);
  if (variable.type.qualifiers.space == ir::Space::Local && unit.dialect.is_opencl() &&
      !unit.builder().function().is_kernel) {
    unit.warn(range, "only a kernel may declare a `__local` variable");
  }
  const bool has_linkage = unit.is_at_file_scope() || variable.words.has(Word::Extern);
  const Symbol* earlier = has_linkage ? unit.symbols.find(*variable.name.name) : nullptr;
  Symbol symbol{.kind = Symbol::Kind::Global, .type = variable.type, .global = link_global(unit, variable, earlier)};
  const bool repeats = earlier != nullptr && earlier->global == symbol.global;
  if (repeats) {
    if (!is_compatible(*earlier->type.type, *variable.type.type) && !earlier->is_builtin) {
      fail(range,
           fmt::format("`{}` was declared as `{}` before", variable.name.text(), ir::to_string(*earlier->type.type)));
    }
    if (!variable.type.type->is_complete) variable.type.type = symbol.type.type = earlier->type.type;
    symbol.constant = earlier->constant;
  }
  Symbol& bound = repeats ? unit.symbols.bind(*variable.name.name, symbol) : declare(unit, variable.name, symbol);
  if (!variable.words.has(Word::Extern) || variable.has_value()) define_global(unit, variable, bound);
}

void lower_variable(Unit& unit, const Variable& variable) {
  const ir::Space space = variable.type.qualifiers.space;
  const bool is_static =
      unit.is_at_file_scope() || variable.words.has(Word::Static) || variable.words.has(Word::Extern);
  if (variable.words.has(Word::Input) && !unit.is_at_file_scope()) {
    fail(variable.name.range, "an `$input` must be declared outside functions");
  }
  if (is_static || space == ir::Space::Local || space == ir::Space::Constant) return lower_static(unit, variable);
  if (space == ir::Space::Global) fail(variable.name.range, "a variable in a function cannot be `__global`");
  lower_automatic(unit, variable);
}

void declare_typedef(Unit& unit, const Token& name, QualifiedType type) {
  type.is_realigned = type.alignment != 0 && !type.type->is_aggregate();
  const Symbol* earlier = unit.symbols.find_in_innermost(*name.name);
  if (earlier != nullptr && earlier->kind == Symbol::Kind::Type && is_compatible(*earlier->type.type, *type.type))
    return;
  declare(unit, name, {Symbol::Kind::Type, type});
}

// In C++, `T x(a, b)` declares an object.
ast::Exprs take_constructor_arguments(const Unit& unit, ast::Declarator& declarator) {
  if (!unit.dialect.is_cpp() || declarator.derivations.empty()) return {};
  const ast::Exprs arguments = declarator.derivations.back().arguments;
  if (!arguments.empty()) declarator.derivations = declarator.derivations.first(declarator.derivations.size() - 1);
  return arguments;
}

QualifiedType deduce_type(Unit& unit, QualifiedType base, const ast::InitDeclarator& item) {
  const QualifiedType value = type_of(unit, *item.initializer);
  const std::span<const ast::Derivation> steps = item.declarator.derivations;
  if (!steps.empty() && steps.back().kind == ast::Derivation::Kind::Reference) {
    return {value.type, {value.qualifiers.space, value.qualifiers.is_const || base.qualifiers.is_const}, true};
  }
  return {decayed(unit, value), steps.empty() ? base.qualifiers : QualifiedType().qualifiers};
}

void lower_declarator(Unit& unit, const ast::Declaration& declaration, const QualifiedType& base,
                      const ast::InitDeclarator& item) {
  ast::Declarator declarator = item.declarator;
  if (declarator.name == nullptr) {
    if (declarator.derivations.empty() && item.initializer == nullptr && declaration.body == nullptr) return;
    fail(declaration.specifiers.range, "this declaration lacks a name");
  }
  const Token& name = *declarator.name;
  if (item.bit_width != nullptr) fail(name.range, "only a member can be a bit-field");
  const ast::Exprs arguments = take_constructor_arguments(unit, declarator);
  const bool is_deduced = base.type == nullptr && item.initializer != nullptr;
  const QualifiedType type = is_deduced ? deduce_type(unit, base, item) : apply_declarator(unit, base, declarator);
  const bool is_function = type.type->kind == ir::TypeKind::Function;
  if (declaration.body != nullptr && (!is_function || declarator.derivations.empty())) {
    fail(declaration.body->range, "expected `;` or `=` before `{`");
  }
  // What is computed here would be missing after a jump past it.
  if (!is_function && (type.is_reference || has_runtime_size(unit, *type.type)))
    unit.body->cleanups.push_back({.start = name.range});
  if (declaration.specifiers.words.has(Word::Typedef)) return declare_typedef(unit, name, type);
  if (is_function) return lower_function(unit, declaration, declarator, type.type);
  lower_variable(unit, {name, type, declaration.specifiers.words, item.initializer, arguments});
}

}  // namespace

void lower_declaration(Unit& unit, const ast::Declaration& declaration) {
  if (const ast::Exprs assertion = declaration.static_assertion; !assertion.empty()) {
    if (integer_constant(unit, *assertion[0]) != 0) return;
    const bool has_text = assertion.back()->kind == ast::ExprKind::String;
    fail(declaration.first->range, fmt::format("this static assertion fails{}{}", has_text ? ": " : "",
                                               has_text ? assertion.back()->token->text() : ""));
  }
  if (declaration.declarators.empty()) fail(declaration.first->range, "this static assertion lacks a condition");
  const Token* first = declaration.declarators[0].declarator.name;
  const bool names_type = declaration.specifiers.words.has(Word::Typedef) && first != nullptr;
  const QualifiedType base = resolve_specifiers(unit, declaration.specifiers, names_type ? first->text() : "");
  for (const ast::InitDeclarator& item : declaration.declarators) lower_declarator(unit, declaration, base, item);
}

Symbol& declare(Unit& unit, const Token& name, Symbol symbol) {
  const Symbol* earlier = unit.symbols.find_in_innermost(*name.name);
  if (earlier != nullptr && !earlier->is_builtin && !name.is_builtin) {
    fail(name.range, fmt::format("`{}` is already declared in this scope", name.text()));
  }
  symbol.is_builtin = name.is_builtin;
  return unit.symbols.bind(*name.name, std::move(symbol));
}

Symbol& declare_local(Unit& unit, const Token& name, QualifiedType type) {
  require_size(unit, name, *type.type);
  type.qualifiers.space = unit.private_qualifiers().space;
  const ir::Variable* variable =
      &unit.module().variables.emplace_back(ir::Variable{name.name->text, type.type, name.range});
  ir::Builder& builder = unit.at(name.range);
  const ir::ValueId address = type.type->is_complete
                                  ? builder.allocate(*type.type, variable)
                                  : builder.emit({.op = ir::Op::Allocate,
                                                  .type = ir::Scalar::Pointer,
                                                  .operands = {size_in_bytes(unit, *type.type, name.range)},
                                                  .variable = variable});
  return declare(unit, name, {.kind = Symbol::Kind::Local, .type = type, .address = address, .owner = unit.body});
}

void declare_alias(Unit& unit, const Token& name, const QualifiedType& type, ir::ValueId address) {
  Symbol& symbol =
      declare(unit, name, {.kind = Symbol::Kind::Local, .type = type, .address = address, .owner = unit.body});
  symbol.type.qualifiers.space = unit.private_qualifiers().space;
}

}  // namespace clverify::frontend
