// The driver behind the model of the OpenCL API: it finds files, compiles programs and checks launches.
// It serves every path and every attempt at one host or trace, so what it has compiled or proved is never done again.
#pragma once

#include <map>
#include <set>
#include <string>

#include "checker/host/check_host.h"
#include "checker/host/launches.h"
#include "models/opencl/driver.h"

namespace clverify::checker::host {

class Device final : public models::opencl::Driver {
 public:
  // `host` is null for a trace.
  Device(semantics::Context& context, const HostInputs& inputs, const Settings& settings, const ir::Module* host)
      : launches(context, settings), context_(context), inputs_(inputs), settings_(settings), host_(host) {}

  Launches launches;

  // The file that a host means by `path`. Null if there is none.
  std::shared_ptr<const std::string> open_file(const std::string& path, SourceRange site);
  const std::set<std::string>& missing_files() const { return missing_files_; }

  // Assumptions, the compiler's warnings, and the kernels that were never launched.
  Outcome notes() const;
  bool has_launched() const { return !launched_.empty(); }

  const ir::Module* host_module() const override { return host_; }
  models::opencl::SourceFiles kernel_files() override;
  std::vector<std::filesystem::path> opened_files() override;
  std::shared_ptr<const ir::Module> build(ir::Origin origin, std::string_view options) override;
  std::shared_ptr<const ir::Function> flatten(const std::shared_ptr<const ir::Module>& module,
                                              const ir::Function& kernel) override;
  std::vector<semantics::Footprint> launch(models::Call& call, const semantics::Launch& launch,
                                           SourceRange site) override;
  unsigned sub_group_size() const override { return settings_.sub_group_size.value_or(Driver::sub_group_size()); }
  void assume(std::string assumption) override { assumptions_.insert(std::move(assumption)); }

 private:
  std::optional<std::filesystem::path> find_file(const std::filesystem::path& path);

  semantics::Context& context_;
  const HostInputs& inputs_;
  const Settings& settings_;
  const ir::Module* host_;
  models::opencl::SourceFiles kernel_files_;
  std::map<std::filesystem::path, std::shared_ptr<const std::string>> opened_files_;
  std::set<std::string> missing_files_;
  std::map<std::vector<std::string>, std::shared_ptr<const ir::Module>> modules_;  // by all that they were built from
  std::map<const ir::Function*, std::shared_ptr<const ir::Function>> flattened_;
  std::set<const ir::Function*> launched_;
  std::set<std::string> assumptions_;
};

}  // namespace clverify::checker::host
