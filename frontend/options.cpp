#include "frontend/options.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "frontend/frontend.h"
#include "support/error.h"

namespace clverify::frontend {
namespace {

// Some build scripts quote a whole value for a shell that is not there.
std::string_view without_quotes(std::string_view text) {
  return text.size() >= 2 && text.front() == '"' && text.back() == '"' ? text.substr(1, text.size() - 2) : text;
}

std::string define_directive(std::string definition) {
  std::replace(definition.begin(), definition.end(), '\n', ' ');
  const size_t equals = definition.find('=');
  if (equals == std::string::npos) return fmt::format("#define {} 1\n", definition);
  return fmt::format("#define {} {}\n", definition.substr(0, equals), definition.substr(equals + 1));
}

unsigned cl_version_named(std::string name) {
  std::transform(name.begin(), name.end(), name.begin(), [](unsigned char letter) { return std::toupper(letter); });
  for (const unsigned version : {100, 110, 120, 200, 300}) {
    if (name == fmt::format("CL{}.{}", version / 100, version / 10 % 10)) return version;
  }
  if (name.starts_with("CLC++")) throw Unsupported({}, "C++ for OpenCL is not supported, only OpenCL C");
  throw InputError({}, fmt::format("`{}` is not a version of OpenCL C; use CL1.2, CL2.0 or CL3.0", name));
}

}  // namespace

Options Options::parse(const std::vector<std::string>& arguments) {
  Options options;
  for (size_t at = 0; at < arguments.size(); ++at) {
    const std::string& argument = arguments[at];
    const auto value_after = [&](std::string_view flag) {
      if (argument.size() > flag.size()) return argument.substr(flag.size());
      if (++at == arguments.size()) throw InputError({}, fmt::format("the build option `{}` needs a value", flag));
      return arguments[at];
    };
    if (argument.starts_with("-D")) {
      options.directives += define_directive(value_after("-D"));
    } else if (argument.starts_with("-U")) {
      options.directives += fmt::format("#undef {}\n", value_after("-U"));
    } else if (argument.starts_with("-I")) {
      options.include_folders.emplace_back(without_quotes(value_after("-I")));
    } else if (argument == "-isystem" || argument == "-iquote") {
      options.include_folders.push_back(value_after(argument));
    } else if (argument == "-include") {
      options.directives += fmt::format("#include \"{}\"\n", value_after(argument));
    } else if (argument.starts_with("-cl-std=")) {
      options.cl_version = cl_version_named(value_after("-cl-std="));
    } else if (argument.starts_with("-x")) {
      options.host_language = value_after("-x") == "c++" ? ir::Language::CStyleCpp : ir::Language::C;
    } else if (argument == "-cl-fast-relaxed-math") {
      options.directives += define_directive("__FAST_RELAXED_MATH__");
    } else if (argument == "-cl-single-precision-constant") {
      options.has_single_precision_constants = true;
    }
  }
  return options;
}

Dialect Options::dialect_of(ir::Language language, const SourceFile& unit) const {
  if (language == ir::Language::OpenClC || language == ir::Language::Cvl) return {language, cl_version};
  if (host_language) return {*host_language};
  const std::filesystem::path extension = std::filesystem::path(unit.name()).extension();
  for (const char* cpp : {".cpp", ".cc", ".cxx", ".c++", ".C"}) {
    if (extension == cpp) return {ir::Language::CStyleCpp};
  }
  return {extension == ".c" ? ir::Language::C : language};
}

std::vector<std::string> split_options(std::string_view options) {
  std::vector<std::string> words;
  bool is_in_word = false;
  char quote = 0;
  for (size_t at = 0; at < options.size(); ++at) {
    const char letter = options[at];
    if (quote == 0 && std::isspace(static_cast<unsigned char>(letter)) != 0) {
      is_in_word = false;
      continue;
    }
    if (!is_in_word) words.emplace_back();
    is_in_word = true;
    if (letter == '\\' && options.substr(at + 1).starts_with('"')) {
      words.back() += options[++at];
    } else if (letter == '"') {
      quote = quote == 0 ? letter : '\0';
    } else {
      words.back() += letter;
    }
  }
  return words;
}

}  // namespace clverify::frontend
