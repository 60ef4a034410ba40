// The findings that a team has accepted for now. They are known by their lines' text, so moving code keeps them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "report/report.h"

namespace clverify::report {

class Baseline {
 public:
  struct Record {
    std::string file;  // of the subject, from the baseline's folder
    std::string subject;
    std::string kind;
    std::vector<std::string> lines;  // sorted, without comments and blanks

    auto operator<=>(const Record&) const = default;
  };

  // An empty one, which is to be saved at `path`.
  explicit Baseline(std::filesystem::path path) : path_(std::move(path)) {}

  static Baseline read(const std::filesystem::path& path);  // throws InputError

  // Takes in the report's findings. A record goes only if the report shows that it is fixed.
  void update(const Report& report);

  // Each record suppresses one finding, so a copy of a known mistake is new.
  void suppress(Report& report) const;

  std::string text() const;

 private:
  Record record_of(const Subject& subject, Kind kind, const std::vector<Label>& labels) const;

  std::filesystem::path path_;
  std::vector<Record> records_;
};

}  // namespace clverify::report
