// Runs the first kernel of a source text in the interpreter, one work-item after another.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "frontend/frontend.h"
#include "ir/passes.h"
#include "semantics/interpreter.h"

namespace clverify::models {

inline std::shared_ptr<const ir::Module> compile_kernel_text(const std::string& source) {
  return frontend::compile(ir::Language::OpenClC,
                           {{std::make_shared<const SourceFile>("test.cl", source)}, {}, {"-cl-std=CL2.0"}});
}

struct KernelBuffer {
  std::string bytes;
  std::optional<semantics::ImageShape> image;
};

// Returns the kinds of the checks that failed. The buffers are left as the kernel leaves them.
inline std::vector<Kind> interpret_kernel(const std::string& source, uint64_t work_items,
                                          const std::vector<KernelBuffer*>& buffers) {
  struct FailedChecks : semantics::Observer {
    void on_failed_check(const semantics::Process& /*process*/, const ir::Instruction& check) override {
      kinds.push_back(check.as<Kind>());
    }
    void on_access(const semantics::Access& access) override { EXPECT_FALSE(access.is_stray); }
    std::vector<Kind> kinds;
  } failed;

  const std::shared_ptr<const ir::Module> module = compile_kernel_text(source);
  const ir::Function kernel = ir::flatten(*module, *module->find_function("compute"));
  ir::validate(*module, kernel);
  semantics::Context context;
  semantics::Memory memory;
  const auto globals =
      std::make_shared<const std::vector<semantics::Value>>(allocate_globals(context, memory, *module));
  std::vector<semantics::Value> arguments;
  for (const KernelBuffer* buffer : buffers) {
    semantics::Object object{.space = ir::Space::Global, .size = buffer->bytes.size(), .image = buffer->image};
    object.contents.write_bytes(0, buffer->bytes);
    arguments.push_back(semantics::Value::pointer(memory.add(std::move(object))));
  }
  semantics::Interpreter interpreter(context, *module);
  semantics::NdRange range{1, {work_items, 1, 1}, {work_items, 1, 1}, {1, 1, 1}, {0, 0, 0}};
  interpreter.grid = semantics::Grid::of(range);
  interpreter.observers.push_back(&failed);
  for (uint64_t id = 0; id < work_items; ++id) {
    semantics::Process process{.globals = globals, .work_item = {{}, {id, 0, 0}}};
    interpreter.call(process, kernel, arguments);
    int64_t fuel = INT64_MAX;
    while (interpreter.run(memory, process, fuel).reason == semantics::Stop::Reason::Shared) {
      interpreter.step(memory, process);
    }
    EXPECT_TRUE(process.is_finished());
  }
  for (size_t i = 0; i < buffers.size(); ++i) {
    buffers[i]->bytes = memory[arguments[i].object].contents.read_bytes(context, {0, buffers[i]->bytes.size()}).value();
  }
  return failed.kinds;
}

}  // namespace clverify::models
