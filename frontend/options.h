// What the build options and a file's name say about how to read it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ir/module.h"

namespace clverify::frontend {

struct Dialect {
  ir::Language language = ir::Language::OpenClC;
  unsigned cl_version = 120;

  bool is_opencl() const { return language == ir::Language::OpenClC; }
  bool is_cpp() const { return language == ir::Language::CStyleCpp; }
  bool is_cvl() const { return language == ir::Language::Cvl; }
};

struct Options {
  std::string directives;  // `-D`, `-U` and `-include`, as lines of source
  std::vector<std::string> include_folders;
  unsigned cl_version = 120;
  std::optional<ir::Language> host_language;  // `-x`
  bool has_single_precision_constants = false;

  // Options that do not change what the source means are ignored. Throws InputError.
  static Options parse(const std::vector<std::string>& arguments);

  Dialect dialect_of(ir::Language language, const SourceFile& unit) const;
};

}  // namespace clverify::frontend
