#include "checker/host/device.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/frontend.h"
#include "ir/passes.h"

namespace clverify::checker::host {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

bool may_name_kernel(const fs::path& path) {
  const std::string extension = path.extension().string();
  return extension.find("cl") != std::string::npos || path.filename().string().find("ernel") != std::string::npos;
}

}  // namespace

std::optional<fs::path> Device::find_file(const fs::path& path) {
  if (is_there(path)) return path;
  for (const fs::path& given : inputs_.kernel_files) {
    if (given.filename() == path.filename()) return given;
  }
  for (const auto& unit : host_->origin.units) {
    const fs::path beside = fs::path(unit->name()).parent_path() / path;
    if (path.has_filename() && is_there(beside)) return beside;
  }
  if (inputs_.kernel_files.size() != 1 || !may_name_kernel(path)) return std::nullopt;
  assume(fmt::format("`{}` stands in for `{}`, which the host opens", inputs_.kernel_files.front().string(),
                     path.string()));
  return inputs_.kernel_files.front();
}

std::shared_ptr<const std::string> Device::open_file(const std::string& path, SourceRange site) {
  const std::optional<fs::path> found = find_file(path);
  if (!found) {
    missing_files_.insert(path);
    assume(fmt::format("there is no file `{}`, so the host cannot open it", path));
    return nullptr;
  }
  if (!fs::is_regular_file(*found)) {
    throw Unsupported(site.place(), fmt::format("the host opens `{}`, which is not a regular file", path));
  }
  std::shared_ptr<const std::string>& bytes = opened_files_[*found];
  if (!bytes) bytes = std::make_shared<const std::string>(read_file(*found));
  return bytes;
}

models::opencl::SourceFiles Device::kernel_files() {
  if (kernel_files_.empty())
    std::ranges::transform(inputs_.kernel_files, std::back_inserter(kernel_files_), SourceFile::read);
  return kernel_files_;
}

std::vector<fs::path> Device::opened_files() {
  std::vector<fs::path> paths;
  for (const auto& [path, bytes] : opened_files_) paths.push_back(path);
  return paths;
}

std::shared_ptr<const ir::Module> Device::build(ir::Origin origin, std::string_view options) {
  std::ranges::move(frontend::split_options(options), std::back_inserter(origin.options));
  std::vector<std::string> key = origin.options;
  for (const auto* files : {&origin.units, &origin.includes}) {
    key.emplace_back();
    for (const auto& file : *files) key.insert(key.end(), {file->name(), file->text()});
  }
  const auto known = modules_.find(key);
  if (known != modules_.end()) return known->second;
  return modules_[key] = frontend::compile(ir::Language::OpenClC, std::move(origin), context_.deadline);
}

std::shared_ptr<const ir::Function> Device::flatten(const std::shared_ptr<const ir::Module>& module,
                                                    const ir::Function& kernel) {
  const auto known = flattened_.find(&kernel);
  if (known != flattened_.end()) return known->second;
  return flattened_[&kernel] = std::make_shared<const ir::Function>(ir::flatten(*module, kernel, context_.deadline));
}

std::vector<semantics::Footprint> Device::launch(models::Call& call, const semantics::Launch& launch,
                                                 SourceRange site) {
  launched_.insert(launch.kernel.get());
  return launches.perform(call.memory(), launch, site);
}

Outcome Device::notes() const {
  Outcome notes;
  notes.assumptions.assign(assumptions_.begin(), assumptions_.end());
  std::set<std::string> launched;
  for (const ir::Function* kernel : launched_) launched.insert(to_string(kernel->range.place()) + kernel->name);
  std::set<std::string> built_files;
  for (const auto& [key, module] : modules_) {
    Outcome more{.warnings = module->warnings};
    for (const auto* files : {&module->origin.units, &module->origin.includes}) {
      for (const auto& file : *files) built_files.insert(fs::path(file->name()).filename());
    }
    for (const ir::Function& kernel : module->functions) {
      if (!kernel.is_kernel || !kernel.is_defined()) continue;
      if (launched.contains(to_string(kernel.range.place()) + kernel.name)) continue;
      more.not_checked.push_back(fmt::format("kernel `{}`, which the host never launches", kernel.name));
    }
    notes.merge(std::move(more));
  }
  for (const fs::path& file : inputs_.kernel_files) {
    if (built_files.contains(file.filename())) continue;
    notes.not_checked.push_back(fmt::format("`{}`, which the host never builds as it stands", file.string()));
  }
  return notes;
}

}  // namespace clverify::checker::host
