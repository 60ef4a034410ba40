#include "cli/inputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <deque>
#include <filesystem>
#include <set>

#include "cli/compile_commands.h"
#include "cli/config.h"
#include "support/error.h"

namespace clverify::cli {
namespace {

namespace fs = std::filesystem;
using Input = Task::Input;

// A trace may have any name.
Input input_by_name(const fs::path& path) {
  const std::string extension = boost::to_lower_copy(path.extension().string());
  if (extension == ".cl" || extension == ".ocl" || extension == ".clc") return Input::Kernels;
  for (const char* of_host : {".c", ".cpp", ".cc", ".cxx", ".c++"}) {
    if (extension == of_host) return Input::Host;
  }
  return extension == ".cvl" ? Input::Concurrent : Input::Trace;
}

fs::path absolute_name(const fs::path& path) { return fs::absolute(path).lexically_normal(); }

SettingList joined(std::initializer_list<const SettingList*> lists) {
  SettingList all;
  for (const SettingList* list : lists) all.insert(all.end(), list->begin(), list->end());
  return all;
}

class InputGatherer {
 public:
  InputGatherer(const InputOptions& options, const Operands& operands)
      : options_(options), operands_(operands), command_line_(target_of(options.settings)) {
    if (!options.config.empty()) fixed_config_ = &load_config(options.config);
    if (options.ignores_config) fixed_config_ = &no_config_;
  }

  Inputs run() {
    if (operands_.words.empty()) throw InputError({}, "there is nothing to check; give files or folders, or `--help`");
    for (const std::string& word : operands_.words) add_operand(word);
    std::vector<std::string>& hosts = files_[Input::Host];
    std::vector<std::string>& kernels = files_[Input::Kernels];
    const bool has_configured_hosts = std::all_of(
        hosts.begin(), hosts.end(), [&](const std::string& file) { return !configured_hosts_of(file).empty(); });
    if (has_configured_hosts) {
      for (const std::string& file : hosts) add_configured_hosts(file);
      for (const std::string& file : kernels) {
        if (files_[Input::Trace].empty() && (asks_for_launch() || !add_configured_hosts(file))) add_kernel_tasks(file);
      }
    } else {
      add_host({.input = Input::Host, .sources = hosts, .kernel_files = kernels}, config_for(hosts.front()));
    }
    for (const Input input : {Input::Trace, Input::Concurrent}) {
      for (const std::string& file : files_[input]) {
        add_program({.input = input, .sources = {file}, .kernel_files = kernels}, config_for(file));
      }
    }
    if (!operands_.after_dashes.empty() && !has_host_) {
      throw InputError({}, "the words after `--` are a host's arguments, but no host file is given");
    }
    for (Task& task : inputs_.tasks) task.is_syntax_only = options_.is_syntax_only;
    return std::move(inputs_);
  }

 private:
  bool asks_for_launch() const { return !command_line_.launch.is_empty() || !command_line_.kernel.empty(); }

  const Config& load_config(const fs::path& path) {
    const Config& config = configs_.emplace_back(Config::read(path));
    if (configs_.size() == 1) {
      inputs_.baseline = config.baseline;
      inputs_.allows_inconclusive = config.allows_inconclusive;
    }
    return config;
  }

  const Config& config_in(const fs::path& folder) {
    if (fixed_config_ != nullptr) return *fixed_config_;
    const Config*& config = config_by_folder_[folder];
    if (config != nullptr) return *config;
    std::error_code error;
    if (fs::exists(folder / kConfigName, error)) {
      config = &load_config(from_working_folder(folder / kConfigName));
    } else {
      config = folder.has_relative_path() ? &config_in(folder.parent_path()) : &no_config_;
    }
    return *config;
  }

  const Config& config_for(const fs::path& path) { return config_in(absolute_name(path).parent_path()); }

  bool is_excluded(const fs::path& path) {
    const Config& config = config_for(path);
    return config.matches(config.exclusions, path);
  }

  void add_operand(const std::string& word) {
    std::error_code error;
    const fs::file_status status = fs::status(word, error);
    if (error) throw InputError({word}, "cannot read this file: " + error.message());
    if (fs::is_directory(status)) {
      add_folder(word);
      return;
    }
    Input input = input_by_name(word);
    const bool is_overridable = input == Input::Host || input == Input::Trace;
    if (is_overridable && !options_.language.empty()) input = options_.language == "cl" ? Input::Kernels : Input::Host;
    const std::string extension = fs::path(word).extension().string();
    if (input == Input::Trace && (extension == ".h" || extension == ".hpp" || extension == ".clh")) {
      throw InputError({word}, "a header is checked through the files that include it; `-x cl` takes it for kernels");
    }
    add_file(input, word);
  }

  void add_file(Input input, const fs::path& path) {
    if (!is_excluded(path) && seen_.insert(absolute_name(path)).second) files_[input].push_back(path.string());
  }

  void add_folder(const fs::path& folder) {
    std::vector<fs::path> found;
    bool has_exclusion = false;
    for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
      const fs::path& path = entry->path();
      std::error_code broken_link;
      const bool is_kernel_file = input_by_name(path) == Input::Kernels && entry->is_regular_file(broken_link);
      const bool is_hidden = path.filename().string().starts_with('.');
      if (!is_kernel_file && !entry->is_directory(broken_link)) continue;
      if (is_hidden || is_excluded(path)) {
        has_exclusion = has_exclusion || !is_hidden;
        entry.disable_recursion_pending();
      } else if (is_kernel_file) {
        found.push_back(folder == "." ? path.lexically_normal() : path);
      }
    }
    if (found.empty() && !has_exclusion) throw InputError({folder.string()}, "this folder holds no .cl file");
    std::sort(found.begin(), found.end());
    for (const fs::path& path : found) add_file(Input::Kernels, path);
  }

  std::vector<const Task*> configured_hosts_of(const std::string& file) {
    const auto names_file = [name = absolute_name(file)](const std::vector<std::string>& paths) {
      return std::any_of(paths.begin(), paths.end(),
                         [&](const std::string& path) { return absolute_name(path) == name; });
    };
    std::vector<const Task*> hosts;
    for (const Task& host : config_for(file).hosts) {
      if (names_file(host.sources) || names_file(host.kernel_files)) hosts.push_back(&host);
    }
    return hosts;
  }

  bool add_configured_hosts(const std::string& file) {
    const std::vector<const Task*> hosts = configured_hosts_of(file);
    for (const Task* host : hosts) {
      if (added_hosts_.insert(host).second) add_host(*host, config_for(file));
    }
    return !hosts.empty();
  }

  void add_host(Task host, const Config& config) {
    has_host_ = true;
    host.is_cpp = options_.language == "c++";
    if (!operands_.after_dashes.empty()) host.host_arguments = operands_.after_dashes;
    if (!options_.compile_commands.empty()) {
      const SettingList built = settings_from_compile_commands(options_.compile_commands, host.sources);
      host.settings = joined({&built, &host.settings});
    }
    if (options_.is_syntax_only) {
      for (const std::string& file : host.kernel_files) add_kernel_tasks(file);
    }
    add_program(std::move(host), config);
  }

  void add_program(Task task, const Config& config) {
    if (asks_for_launch()) {
      throw InputError(
          {task.sources.front()},
          "`--kernel` and the launch options are for kernel files alone; a program makes its own launches");
    }
    task.settings = joined({&config.settings, &task.settings, &options_.settings});
    inputs_.tasks.push_back(std::move(task));
  }

  // One task for each configured launch, and one for the kernels that those leave out.
  void add_kernel_tasks(const std::string& file) {
    const Config& config = config_for(file);
    SettingList common = config.settings;
    std::vector<SettingList> launches;
    for (const Config::KernelRule& rule : config.rules) {
      if (!config.matches(rule.patterns, file)) continue;
      common = joined({&common, &rule.settings});
      if (command_line_.launch.is_empty()) launches.insert(launches.end(), rule.launches.begin(), rule.launches.end());
    }
    Task rest{.sources = {file}, .settings = joined({&common, &options_.settings})};
    bool is_covered = false;
    for (const SettingList& launch : launches) {
      const std::string kernel = target_of(launch).kernel;
      if (!kernel.empty() && !command_line_.kernel.empty() && kernel != command_line_.kernel) continue;
      inputs_.tasks.push_back({.sources = {file}, .settings = joined({&common, &launch, &options_.settings})});
      rest.skipped_kernels.push_back(kernel);
      is_covered = is_covered || kernel.empty() || kernel == command_line_.kernel;
    }
    if (!is_covered) inputs_.tasks.push_back(std::move(rest));
  }

  const InputOptions& options_;
  const Operands& operands_;
  Target command_line_;
  Config no_config_;
  const Config* fixed_config_ = nullptr;
  std::deque<Config> configs_;
  std::map<fs::path, const Config*> config_by_folder_;
  std::map<Input, std::vector<std::string>> files_;
  std::set<fs::path> seen_;
  std::set<const Task*> added_hosts_;
  bool has_host_ = false;
  Inputs inputs_;
};

}  // namespace

std::vector<Option> input_options(InputOptions& options) {
  std::vector<Option> list = target_options(options.settings);
  const auto store = [](std::string& field) { return [&field](const std::string& value) { field = value; }; };
  list.insert(
      list.end(),
      {{"-x", "cl|c|c++", "The language of files whose names do not say it, or of hosts", store(options.language)},
       {"-p", "FILE", "Take a host's -D, -I and -include from this compile_commands.json",
        store(options.compile_commands)},
       {"--config", "FILE", "Use this file instead of the nearest .clverify.toml", store(options.config)},
       {"--no-config", "", "Ignore .clverify.toml",
        [&options](const std::string& /*value*/) { options.ignores_config = true; }}});
  return list;
}

Inputs gather_inputs(const InputOptions& options, const Operands& operands) {
  try {
    return InputGatherer(options, operands).run();
  } catch (const fs::filesystem_error& error) {
    throw InputError({error.path1().string()}, "cannot list a folder: " + error.code().message());
  }
}

}  // namespace clverify::cli
