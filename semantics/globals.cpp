// Gives a module's globals their objects and first values.
#include "semantics/interpreter.h"

namespace clverify::semantics {
namespace {

Object object_for(Context& context, const ir::Global& global) {
  const ir::Variable& variable = global.variable;
  Object object{variable.name, variable.type};
  object.origin = variable.declared;
  object.space = global.space;
  if (variable.type->is_complete) object.size = variable.type->size;
  if (global.space == ir::Space::Local) {
    object.contents = Contents(Run::unset(context.add_taint({Taint::Cause::Unset, object.name, object.origin})));
  } else if (global.is_input || !global.is_defined) {
    object.contents = Contents(Run::unknown(context.add_unknown(object.name, global.is_input)));
  }
  object.contents.write_bytes(0, global.bytes);
  return object;
}

}  // namespace

std::vector<Value> allocate_globals(Context& context, Memory& memory, const ir::Module& module) {
  std::vector<Value> addresses;
  for (const ir::Global& global : module.globals) {
    Object object = object_for(context, global);
    object.is_writable = object.space != ir::Space::Constant;
    object.global = static_cast<uint32_t>(addresses.size());
    addresses.push_back(Value::pointer(memory.add(std::move(object))));
  }
  for (uint32_t index = 0; index < module.functions.size(); ++index) {
    addresses.push_back(Value::pointer(kFirstFunction + index));
  }

  const Side side = module.language == ir::Language::OpenClC ? Side::Device : Side::Host;
  for (size_t index = 0; index < module.globals.size(); ++index) {
    for (const ir::InitialValue& initial : module.globals[index].values) {
      Value value = Value::of(initial.bits);
      if (initial.global != ir::kNone) value.object = addresses[initial.global].object;
      if (initial.function != ir::kNone) value.object = kFirstFunction + initial.function;
      memory.store(context, Value::pointer(addresses[index].object, initial.offset), initial.type, value,
                   {initial.type, side});
    }
  }
  return addresses;
}

}  // namespace clverify::semantics
