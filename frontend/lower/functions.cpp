#include "frontend/lower/functions.h"

#include <fmt/core.h>

#include "frontend/lower/calls.h"
#include "frontend/lower/choices.h"
#include "frontend/lower/cleanups.h"
#include "frontend/lower/conversions.h"
#include "frontend/lower/declarations.h"
#include "frontend/lower/expressions.h"
#include "frontend/lower/initializers.h"
#include "frontend/lower/statements.h"
#include "frontend/lower/types.h"

namespace clverify::frontend {
namespace {

// Two overloads differ if anything at all does.
std::string parameter_key(Unit& unit, const ir::Type& function) {
  std::string key;
  for (const ParameterInfo& parameter : unit.program.signature_of(function).parameters) {
    const bool is_const_reference = parameter.type.is_reference && parameter.type.qualifiers.is_const;
    key.append(",").append(ir::to_string(*parameter.type.type));
    key.append(is_const_reference ? " const&" : parameter.type.is_reference ? "&" : "");
  }
  return key + ";";
}

LinkedFunction& link(Unit& unit, const ast::Declaration& declaration, const Token& name, const ir::Type* type,
                     bool is_overloadable) {
  const std::string& text = name.name->text;
  const LinkedFunction declared{text, type, name.range};
  // An earlier call without a declaration has already linked the name.
  if (declaration.specifiers.words.has(Word::Static)) {
    const auto called = unit.implicit_functions.find(name.name);
    return called != unit.implicit_functions.end() ? *called->second : unit.program.add_function(declared);
  }
  // The first overload takes the plain name, so C and C++ units link even without `extern "C"`.
  LinkedFunction& plain = unit.program.link_function(text, declared);
  const bool has_c_linkage = declaration.first->has_c_linkage || text == "main";
  if (!is_overloadable || has_c_linkage || plain.type == type) return plain;
  const bool is_same = !unit.program.signature_of(*plain.type).has_prototype ||
                       parameter_key(unit, *plain.type) == parameter_key(unit, *type);
  return is_same ? plain : unit.program.link_function(text + parameter_key(unit, *type), declared);
}

// A later declaration inherits default arguments, and the prototype if it has none.
const ir::Type* merge_declarations(Unit& unit, const ir::Type* earlier, const ir::Type* later) {
  const Signature& before = unit.program.signature_of(*earlier);
  Signature merged = unit.program.signature_of(*later);
  if (!merged.has_prototype) return earlier;
  if (!unit.dialect.is_cpp() || before.parameters.size() != merged.parameters.size()) return later;
  for (size_t i = 0; i < merged.parameters.size(); ++i) {
    const ast::Expr*& value = merged.parameters[i].default_value;
    if (value == nullptr) value = before.parameters[i].default_value;
  }
  return unit.program.function_type(std::move(merged), later->is_variadic);
}

void check_redeclaration(Unit& unit, const Token& name, const ir::Type& earlier, const ir::Type& later) {
  const auto agree = [](const ir::Field& a, const ir::Field& b) {
    return is_compatible(*a.type, *b.type) || (a.type->kind == ir::TypeKind::Image && a.type->name == b.type->name);
  };
  const bool both_have_prototypes =
      unit.program.signature_of(earlier).has_prototype && unit.program.signature_of(later).has_prototype;
  if (!is_compatible(*earlier.element, *later.element) ||
      (both_have_prototypes &&
       !std::equal(earlier.fields.begin(), earlier.fields.end(), later.fields.begin(), later.fields.end(), agree))) {
    fail(name.range, fmt::format("`{}` was declared with another type before", name.text()));
  }
}

Overload declare_function(Unit& unit, const ast::Declaration& declaration, const ast::Declarator& declarator,
                          const ir::Type* type) {
  const Token& name = *declarator.name;
  const bool is_overloadable = unit.dialect.is_cpp() ||
                               find_attribute(declarator.attributes, "overloadable") != nullptr ||
                               find_attribute(declaration.specifiers.attributes, "overloadable") != nullptr;
  Symbol* symbol = unit.symbols.find(*name.name);
  // A static function of the user's has nothing to do with one of that name in our headers.
  const bool is_new =
      symbol == nullptr || symbol->kind != Symbol::Kind::Function ||
      (symbol->is_builtin && !name.is_builtin && !is_overloadable && declaration.specifiers.words.has(Word::Static));
  if (is_new) symbol = &declare(unit, name, {.kind = Symbol::Kind::Function, .type = {type}});
  symbol->is_overloadable |= is_overloadable;
  const std::string key = symbol->is_overloadable && !is_new ? parameter_key(unit, *type) : "";
  for (Overload& overload : symbol->overloads) {
    if (symbol->is_overloadable && parameter_key(unit, *overload.type) != key) continue;
    if (!symbol->is_builtin && !name.is_builtin) check_redeclaration(unit, name, *overload.type, *type);
    overload.type = merge_declarations(unit, overload.type, type);
    return overload;
  }
  return symbol->overloads.emplace_back(Overload{&link(unit, declaration, name, type, is_overloadable), type});
}

void apply_kernel_attributes(Unit& unit, ir::Function& function, std::span<const ast::Attribute> attributes) {
  for (const ast::Attribute& attribute : attributes) {
    if (attribute.name.find("reqd_") == std::string_view::npos) continue;
    std::vector<uint64_t> sizes;
    for (const ast::Expr* argument : attribute.arguments) {
      const int64_t size = integer_constant(unit, *argument);
      if (size <= 0 || size > UINT32_MAX) fail(argument->range, "a required size must be positive, and fit in 32 bits");
      sizes.push_back(static_cast<uint64_t>(size));
    }
    const bool is_for_group = attribute.name == "reqd_work_group_size";
    if (sizes.size() != (is_for_group ? 3 : 1)) {
      fail(attribute.range, fmt::format("`{}` takes {}", attribute.name, is_for_group ? "three sizes" : "one size"));
    }
    if (is_for_group) {
      function.required_local_size = {sizes[0], sizes[1], sizes[2]};
    } else {
      function.required_sub_group_size = static_cast<unsigned>(sizes[0]);
    }
  }
}

void check_kernel(const ir::Function& kernel) {
  if (kernel.type->element->kind != ir::TypeKind::Void) fail(kernel.range, "a kernel must return `void`");
  for (const ir::Parameter& parameter : kernel.parameters) {
    const ir::Type& type = *parameter.variable->type;
    if (is_pointer(type) && (type.pointee.space == ir::Space::Generic || type.pointee.space == ir::Space::Private)) {
      fail(parameter.variable->declared, "a kernel's pointer parameter must be `__global`, `__constant` or `__local`");
    }
  }
}

// `f(a, b) char *b; {`: a name that is not declared is an int.
std::vector<ParameterInfo> old_style_parameters(Unit& unit, const ast::Declaration& definition, ast::Exprs names) {
  std::vector<ParameterInfo> parameters;
  for (const ast::Expr* name : names) parameters.push_back({{unit.common.integer}, name->token});
  for (const ast::Declaration* declaration : definition.old_parameters) {
    const QualifiedType base = resolve_specifiers(unit, declaration->specifiers);
    for (const ast::InitDeclarator& item : declaration->declarators) {
      const auto named = std::find_if(parameters.begin(), parameters.end(), [&](const ParameterInfo& parameter) {
        return item.declarator.name != nullptr && parameter.name->name == item.declarator.name->name;
      });
      if (named == parameters.end()) fail(declaration->first->range, "this declares something that is no parameter");
      named->type = resolve_parameter(unit, base, item.declarator);
    }
  }
  return parameters;
}

// Empty if the type is made of keywords.
std::string type_name_in(const ast::TypeName& declared) {
  const Token* name = declared.specifiers.type_name;
  return name != nullptr ? std::string(name->text()) + std::string(declared.declarator.derivations.size(), '*') : "";
}

void receive_parameters(Unit& unit, const ast::Derivation& written, const ir::Type& type, SourceRange range) {
  const Signature& signature = unit.program.signature_of(type);
  unit.body->result = signature.result;
  if (type.element->is_aggregate() || is_vector(*type.element)) {
    unit.body->result_address = unit.at(range).emit({.op = ir::Op::Parameter,
                                                     .type = ir::Scalar::Pointer,
                                                     .space = unit.private_qualifiers().space,
                                                     .immediate = unit.body->scalar_parameters++});
  }
  for (size_t i = 0; i < signature.parameters.size(); ++i) {
    QualifiedType parameter = signature.parameters[i].type;
    // The length of a row is computed anew, from the parameters that have really arrived.
    if (has_runtime_size(unit, *parameter.type) && !written.parameters.empty()) {
      const ast::TypeName& declared = written.parameters[i].declared;
      parameter = resolve_parameter(unit, resolve_specifiers(unit, declared.specifiers), declared.declarator);
    }
    receive_parameter(unit, parameter, signature.parameters[i].name, range);
    ir::Function& function = unit.builder().function();
    if (function.is_kernel && i < written.parameters.size())
      function.parameters.back().type_name = type_name_in(written.parameters[i].declared);
  }
}

void lower_body(Unit& unit, ir::Function& function, const ast::Declaration& definition,
                const UnsupportedConstruct* obstacle = nullptr) {
  function.parameters.clear();
  function.instructions.clear();
  function.blocks.clear();
  function.source_loops.clear();
  Body body(unit.module(), function);
  body.is_library = definition.first->is_builtin;
  const Temporarily current(unit.body, &body);
  const BlockScope scope(unit);
  receive_parameters(unit, definition.declarators[0].declarator.derivations.back(), *function.type, function.range);
  if (function.is_kernel) check_kernel(function);
  if (function.name == "main" && unit.module().language == ir::Language::CStyleCpp) {
    const ir::Function& startup = unit.program.startup().builder.function();
    call_external(unit, startup.name, unit.common.void_type, {}, function.range);
  }
  if (obstacle != nullptr) {
    call_external(unit, obstacle->construct, unit.common.void_type, {}, obstacle->range);
  } else {
    for (const ast::Statement* statement : definition.body->statements) lower_statement(unit, *statement);
  }
  lower_return(unit, nullptr, definition.body->end);
  resolve_gotos(unit);
  drop_unseen_scopes(function);
}

void define_function(Unit& unit, LinkedFunction& linked, const ast::Declaration& definition, const ir::Type* type) {
  const ast::Declarator& declarator = definition.declarators[0].declarator;
  if (const ast::Derivation& written = declarator.derivations.back(); written.kind == ast::Derivation::Kind::Call) {
    const QualifiedType result = unit.program.signature_of(*type).result;
    type = unit.program.function_type({result, old_style_parameters(unit, definition, written.arguments)},
                                      type->is_variadic);
  }
  ir::Function& function = unit.module().functions[unit.program.index_of(linked)];
  function.type = type;
  function.range = linked.range = declarator.name->range;
  function.is_kernel = linked.is_kernel;
  apply_kernel_attributes(unit, function, linked.attributes);
  try {
    lower_body(unit, function, definition);
  } catch (const UnsupportedConstruct& obstacle) {
    if (unit.dialect.is_cvl()) throw;  // a `$parfor` may be half outlined
    lower_body(unit, function, definition, &obstacle);
  }
}

}  // namespace

void lower_function(Unit& unit, const ast::Declaration& declaration, const ast::Declarator& declarator,
                    const ir::Type* type) {
  LinkedFunction& linked = *declare_function(unit, declaration, declarator, type).function;
  linked.is_kernel |= declaration.specifiers.words.has(Word::Kernel);
  if (unit.dialect.is_opencl()) {
    for (const auto attributes : {declaration.specifiers.attributes, declarator.attributes}) {
      linked.attributes.insert(linked.attributes.end(), attributes.begin(), attributes.end());
    }
  }
  if (declaration.body == nullptr) return;
  const Token& name = *declarator.name;
  if (!unit.is_at_file_scope()) fail(name.range, "a function cannot be defined inside another; is a `}` missing?");
  const bool is_weak = find_attribute(declaration.specifiers.attributes, "weak") != nullptr;
  const bool may_repeat = declaration.specifiers.words.has(Word::Inline) || is_weak;
  const ast::WordSet words = declaration.specifiers.words;
  if (unit.dialect.is_opencl() && words.has(Word::Inline) && !words.has(Word::Static) && !words.has(Word::Extern) &&
      !std::exchange(unit.has_plain_inline, true)) {
    unit.warn(name.range, "plain `inline` gives no definition on some drivers; write `static inline`");
  }
  if (linked.is_defined && linked.deferred == nullptr) {
    if (may_repeat) return;
    if (!linked.may_repeat) {
      fail(name.range, fmt::format("`{}` is defined twice; first at {}", name.text(), to_string(linked.range.place())));
    }
  }
  linked.is_defined = true;
  linked.may_repeat = may_repeat;
  linked.deferred = name.is_builtin && declaration.specifiers.words.has(Word::Static) ? &declaration : nullptr;
  if (linked.deferred == nullptr) {
    define_function(unit, linked, declaration, type);
  } else if (linked.index != ir::kNone) {
    unit.wanted.push_back({&linked, type});
  }
}

void lower_wanted_functions(Unit& unit) {
  while (!unit.wanted.empty()) {
    const Overload overload = unit.wanted.back();
    unit.wanted.pop_back();
    if (const ast::Declaration* definition = std::exchange(overload.function->deferred, nullptr)) {
      define_function(unit, *overload.function, *definition, overload.type);
    }
  }
}

void receive_parameter(Unit& unit, const QualifiedType& type, const Token* name, SourceRange range) {
  if (name != nullptr) range = name->range;
  if (!type.is_reference && !type.type->is_complete) fail(range, "the size of this parameter is not known");
  const bool is_address = type.is_reference || type.type->is_aggregate();
  const ir::Type* passed = type.is_reference ? unit.types().pointer(type.type, type.qualifiers) : type.type;
  const ir::Variable* variable =
      &unit.module().variables.emplace_back(ir::Variable{name != nullptr ? name->name->text : "", passed, range});
  ir::Instruction parameter{.op = ir::Op::Parameter, .type = is_address ? ir::Scalar::Pointer : passed->scalar};
  parameter.space = is_pointer(*passed) ? passed->pointee.space
                    : is_address        ? unit.private_qualifiers().space
                                        : parameter.space;
  parameter.flags.is_signed = passed->is_signed;
  parameter.variable = variable;
  Operand value{{passed, {}}, range};
  for (unsigned lane = 0; lane < passed->lanes(); ++lane) {
    parameter.immediate = unit.body->scalar_parameters++;
    value.lanes.push_back(unit.at(range).emit(parameter));
  }
  unit.builder().function().parameters.push_back({variable, {value.lanes.begin(), value.lanes.end()}});
  if (name == nullptr) return;
  if (is_address) return declare_alias(unit, *name, type, value.id());
  initialize(unit, lvalue_of(unit, declare_local(unit, *name, type), range), {passed, {{0, value}}});
}

void lower_return(Unit& unit, const ast::Expr* value, SourceRange range) {
  Body& body = *unit.body;
  if (body.result.type == nullptr) fail(range, "`return` cannot stand here");
  const ir::Type* type = body.result.type;
  std::optional<ir::ValueId> returned;
  if (value != nullptr && body.result.is_reference) {
    returned = bind_reference(unit, lower_referenced(unit, *value), body.result);
  } else if (value != nullptr) {
    const Operand operand = lower_expression(unit, *value);
    if (type->kind == ir::TypeKind::Void && operand.type != type) unit.warn(range, "a `void` function returns a value");
    const Operand result = convert(unit, operand, type);
    if (body.result_address != ir::kNone) {
      store(unit, lvalue_at(body.result_address, {type, unit.private_qualifiers()}, value->range), result);
    } else if (type->kind != ir::TypeKind::Void) {
      returned = result.id();
    }
  } else if (const ir::Type* passed = body.builder.function().type->element;
             passed->kind != ir::TypeKind::Void && body.result_address == ir::kNone) {
    const bool is_main = body.builder.function().name == "main";
    returned = (is_main ? constant_value(unit, passed, 0, range) : undefined_value(unit, passed, range)).id();
  }
  std::vector<Cleanup> cleanups = body.cleanups;  // returning ends the variables anyway
  std::erase_if(cleanups, [](const Cleanup& cleanup) { return cleanup.action == Cleanup::Action::LeaveScope; });
  emit_cleanups(unit, cleanups, {}, range);
  unit.at(range).return_value(returned);
}

}  // namespace clverify::frontend
