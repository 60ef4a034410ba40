// Preprocesses, parses and lowers a source file, whose name is the input's first line. What compiles must be sound IR.
#include "frontend/frontend.h"
#include "ir/passes.h"
#include "tests/fuzz/target.h"

namespace clverify::fuzz {
namespace {

void compile_source(const NamedText& file) {
  const auto source = std::make_shared<const SourceFile>(file.name, file.text);
  ir::Origin origin{.units = {source}, .includes = {source}};
  if (file.name.ends_with("2.cl")) origin.options.emplace_back("-cl-std=CL2.0");
  const ir::Language language = file.name.ends_with(".cl")    ? ir::Language::OpenClC
                                : file.name.ends_with(".cvl") ? ir::Language::Cvl
                                                              : ir::Language::C;
  const std::shared_ptr<const ir::Module> module = frontend::compile(language, origin);
  for (const ir::Function& function : module->functions) {
    if (!function.is_defined()) continue;
    ir::validate(*module, function);
    if (function.is_kernel) ir::validate(*module, ir::flatten(*module, function));
  }
}

}  // namespace
}  // namespace clverify::fuzz

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return clverify::fuzz::try_named_text(clverify::fuzz::compile_source, data, size);
}
