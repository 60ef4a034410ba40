#include "frontend/lower/program.h"

#include "frontend/lower/loose_calls.h"
#include "frontend/lower/unit.h"
#include "ir/loop_meetings.h"
#include "ir/passes.h"

namespace clverify::frontend {
namespace {

void mark_reinterpreted_accesses(ir::Function& function, const std::bitset<16>& scalars) {
  for (ir::Instruction& instruction : function.instructions) {
    if (instruction.op != ir::Op::Load && instruction.op != ir::Op::Store) continue;
    const ir::Scalar scalar =
        instruction.op == ir::Op::Load ? instruction.type : function[instruction.operands[1]].type;
    if (scalars[static_cast<size_t>(scalar)]) instruction.flags.is_reinterpreted = true;
  }
}

}  // namespace

Program::Program(ir::Module& built, const Session& shared) : module(built), session(shared) {}

Program::~Program() = default;

LinkedFunction& Program::link_function(const std::string& key, LinkedFunction declared) {
  LinkedFunction*& function = external_functions_[key];
  if (function == nullptr) function = &add_function(std::move(declared));
  return *function;
}

uint32_t Program::index_of(LinkedFunction& function) {
  if (function.index == ir::kNone) {
    function.index = static_cast<uint32_t>(module.functions.size());
    module.functions.push_back({.name = function.name, .range = function.range, .type = function.type});
  }
  return function.index;
}

uint32_t Program::external_function(const std::string& name, const ir::Type* result) {
  if (const auto known = external_functions_.find(name); known != external_functions_.end()) {
    return index_of(*known->second);
  }
  return index_of(link_function(name, {name, function_type({{result}, {}, false}, false)}));
}

const ir::Type* Program::function_type(Signature signature, bool is_variadic) {
  const auto passed_as = [&](const QualifiedType& type) {
    return type.is_reference ? module.types.pointer(type.type, type.qualifiers) : type.type;
  };
  ir::Type* type = module.types.fresh(ir::TypeKind::Function);
  type->size = 1;
  type->element = passed_as(signature.result);
  type->is_variadic = is_variadic;
  for (const ParameterInfo& parameter : signature.parameters) {
    type->fields.push_back({parameter.name == nullptr ? "" : parameter.name->name->text, passed_as(parameter.type)});
  }
  signatures_.emplace(type, std::move(signature));
  return type;
}

Body& Program::startup() {
  if (startup_ == nullptr) {
    const uint32_t index = external_function("(global constructors)", module.types.void_type());
    startup_ = std::make_unique<Body>(module, module.functions[index]);
  }
  return *startup_;
}

void Program::finish() {
  if (startup_ != nullptr) startup_->builder.return_value(std::nullopt);
  for (ir::Function& function : module.functions) {
    if (function.is_defined() && module.language != ir::Language::OpenClC) adapt_loose_calls(module, function);
  }
  if (module.language == ir::Language::OpenClC) ir::keep_meetings_in_loops(module);
  for (ir::Function& function : module.functions) {
    if (!function.is_defined()) continue;
    session.deadline.enforce();
    ir::simplify(module, function);
    if (reinterpreted_scalars.any()) mark_reinterpreted_accesses(function, reinterpreted_scalars);
  }
}

}  // namespace clverify::frontend
