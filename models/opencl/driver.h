// What the model of the OpenCL API needs from the rooms after it: a compiler, and a device that runs kernels.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "models/host/call.h"
#include "semantics/launch.h"

namespace clverify::models::opencl {

using SourceFiles = std::vector<std::shared_ptr<const SourceFile>>;

// One serves every path of a host, so it holds nothing that belongs to a path.
class Driver {
 public:
  virtual ~Driver() = default;

  // Whose string literals may hold kernels. Null for a trace.
  virtual const ir::Module* host_module() const = 0;

  // The `.cl` arguments. They stand in for binaries.
  virtual SourceFiles kernel_files() = 0;

  // The files that the host has opened. Source text that equals one of these, or a `.cl` argument, takes its name.
  virtual std::vector<std::filesystem::path> opened_files() = 0;

  // Compiles and links `origin`, with `options` split and added to it. Throws InputError, or Unsupported.
  // The driver keeps the module alive.
  virtual std::shared_ptr<const ir::Module> build(ir::Origin origin, std::string_view options) = 0;

  virtual std::shared_ptr<const ir::Function> flatten(const std::shared_ptr<const ir::Module>& module,
                                                      const ir::Function& kernel) = 0;

  // Checks a launch that was enqueued at `site`, reports its findings, and updates the buffers that it writes.
  // `launch.memory` and `launch.facts` are empty: arguments and globals point into `call.memory()`. The local size is
  // open if the host left it to the driver. It must not start the call again.
  virtual std::vector<semantics::Footprint> launch(Call& call, const semantics::Launch& launch, SourceRange site) = 0;

  // What a host is told if it asks.
  virtual unsigned sub_group_size() const { return 32; }

  // A rule of the semantics that the verdict rests on, for the report.
  virtual void assume(std::string assumption) = 0;
};

}  // namespace clverify::models::opencl
