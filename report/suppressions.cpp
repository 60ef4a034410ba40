#include "report/suppressions.h"

#include <fmt/core.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "report/sources.h"

namespace clverify::report {
namespace {

struct AllowComment {
  std::vector<std::string> kinds;
  std::string reason;
};

std::optional<AllowComment> allow_comment_in(std::string_view line) {
  constexpr std::string_view kTag = "clverify:";
  constexpr std::string_view kVerb = "allow(";
  const size_t comment = std::min(line.find("//"), line.find("/*"));
  const size_t tag = line.find(kTag, comment);
  if (tag == std::string_view::npos) return std::nullopt;
  const std::string rest = boost::trim_left_copy(std::string(line.substr(tag + kTag.size())));
  const size_t close = rest.find(')');
  if (!rest.starts_with(kVerb) || close == std::string::npos) return std::nullopt;
  AllowComment result;
  boost::split(result.kinds, rest.substr(kVerb.size(), close - kVerb.size()), boost::is_any_of(","));
  for (std::string& kind : result.kinds) boost::trim(kind);
  result.reason = boost::trim_copy(rest.substr(close + 1, rest.find("*/", close) - (close + 1)));
  return result;
}

class CommentReader {
 public:
  explicit CommentReader(Report& report) : report_(report) {}

  std::optional<Suppression> suppression_of(const Entry& entry) {
    for (const Label& label : entry.diagnostic().labels) {
      for (const Place& place : {label.place, line_above(entry, label.place)}) {
        const std::optional<AllowComment> comment = allow_comment_in(place.line_text);
        if (comment && allows(*comment, place, entry.diagnostic().kind)) return Suppression{true, comment->reason};
      }
    }
    return std::nullopt;
  }

 private:
  bool allows(const AllowComment& comment, const Place& place, Kind kind) {
    bool is_allowed = false;
    for (const std::string& name : comment.kinds) {
      const std::optional<Kind> named = kind_named(name);
      is_allowed = is_allowed || named == kind;
      if (named) continue;
      report_.add_warnings({{{place.file, place.line, 0, 0, place.line_text},
                             fmt::format("`{}` is no kind of finding, so it suppresses nothing", name)}});
    }
    return is_allowed;
  }

  Place line_above(const Entry& entry, const Place& place) {
    const SourceFile* file = place.line > 1 ? sources_.find(entry.finding, place.file) : nullptr;
    if (file == nullptr) return {};
    return {place.file, place.line - 1, 0, 0, std::string(file->line(place.line - 1))};
  }

  Report& report_;
  Sources sources_;
};

}  // namespace

void suppress_by_comments(Report& report) {
  CommentReader reader(report);
  for (Entry& entry : report.entries) entry.suppression = reader.suppression_of(entry);
}

}  // namespace clverify::report
