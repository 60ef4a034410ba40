#include "checker/fixes/variant.h"

#include "frontend/frontend.h"
#include "ir/passes.h"
#include "support/error.h"

namespace clverify::checker {

semantics::Launch KernelUnderCheck::launch(semantics::Context& context) const {
  const ir::Function* function = module->find_function(name);
  if (function == nullptr) throw InputError({source().name()}, "the edit has lost the kernel");
  auto kernel = std::make_shared<const ir::Function>(ir::flatten(*module, *function, context.deadline));
  semantics::Launch result = semantics::Launch::open(context, module, std::move(kernel));
  narrow(result);
  return result;
}

KernelUnderCheck KernelUnderCheck::with_source(const std::string& text, const Deadline& deadline) const {
  if (text == source().text()) return *this;
  ir::Origin origin = module->origin;
  origin.units = {std::make_shared<const SourceFile>(source().name(), text)};
  return {frontend::compile(ir::Language::OpenClC, std::move(origin), deadline), name, narrow};
}

}  // namespace clverify::checker
