// Finds the files that a module includes, and keeps them.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "frontend/preprocess/lexer.h"

namespace clverify::frontend {

class Sources {
 public:
  // What is read from the file system is added to `includes`, and what is already there is preferred.
  Sources(const Options& options, std::vector<std::shared_ptr<const SourceFile>>& includes,
          std::vector<std::shared_ptr<const SourceFile>>& own_files)
      : options_(options), includes_(includes), own_files_(own_files) {}

  const SplicedText& open(const SourceFile& file, bool is_builtin = false);

  // Text of our own making, which is kept in `own_files`.
  const SplicedText& make(const std::string& name, std::string_view text, bool is_builtin);

  // Null if there is no such file.
  const SplicedText* find(const std::string& name, bool is_quoted, const SplicedText& from, Dialect dialect);

 private:
  const SplicedText* find_builtin(const std::string& name);
  const SplicedText* find_in(const std::filesystem::path& folder, const std::string& name);

  const Options& options_;
  std::vector<std::shared_ptr<const SourceFile>>& includes_;
  std::vector<std::shared_ptr<const SourceFile>>& own_files_;
  std::deque<SplicedText> texts_;
  std::map<std::string, const SplicedText*> by_path_;
};

}  // namespace clverify::frontend
