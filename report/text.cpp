// The report as a compiler would print it: subject by subject, and one line to sum up.
#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <set>

#include "checker/checks/fault_checks.h"
#include "report/excerpt.h"
#include "report/formats.h"
#include "report/notes.h"
#include "report/sources.h"

namespace clverify::report {
namespace {

// Select Graphic Rendition codes.
constexpr std::string_view kBold = "1";
constexpr std::string_view kRed = "1;31";
constexpr std::string_view kGreen = "1;32";
constexpr std::string_view kYellow = "1;33";
constexpr std::string_view kBlue = "1;34";

// "! line 5: work-item 3 of group 0 reads 7 from `tile[0]`, with lid = 3"
std::string event_text(const checker::Story& story, const checker::StoryEvent& event) {
  std::string text = event.is_at_fault ? "! " : "  ";
  if (event.place.line != 0) text += fmt::format("line {}: ", event.place.line);
  if (event.type == checker::StoryEvent::Type::Barrier)
    return text + "all have reached the " + event.text + ", and go on";
  if (!event.lanes.empty()) {
    text += story.lanes[event.lanes.front()] + (event.type == checker::StoryEvent::Type::Fault ? ": " : " ");
  }
  return text + event.text + checker::with_variables({.variables = event.variables});
}

class TextWriter {
 public:
  TextWriter(const Report& report, TextStyle style) : report_(report), verdict_(report.verdict()), style_(style) {}

  std::string run() {
    for (const Label& fix : report_.applied_fixes) write_label("fixed", kGreen, fix);
    for (const Label& warning : report_.warnings) write_label("warning", kYellow, warning);
    auto entry = report_.entries.begin();
    for (size_t index = 0; index < report_.subjects.size(); ++index) {
      for (; entry != report_.entries.end() && entry->subjects.front() == index; ++entry) write_entry(*entry);
      write_subject(report_.subjects[index]);
    }
    if (!style_.has_summary) return std::move(out_);

    constexpr std::string_view kColours[] = {kGreen, kGreen, kYellow, kRed, kRed, kGreen};
    out_ +=
        fmt::format("{}: {}\n", paint(kColours[static_cast<size_t>(verdict_)], name_of(verdict_)), report_.summary());
    return std::move(out_);
  }

 private:
  std::string paint(std::string_view colour, std::string_view text) const {
    return style_.has_colour ? fmt::format("\x1b[{}m{}\x1b[0m", colour, printable(text)) : printable(text);
  }

  // Later lines of the text line up under its first.
  void write_indented(size_t indent, const std::string& lead, std::string_view text) {
    out_ += lead + boost::replace_all_copy(printable(text), "\n", "\n" + std::string(indent, ' ')) + "\n";
  }

  void write_heading(const Place& place, std::string_view severity, std::string_view colour, std::string_view text) {
    const std::string where = place.file.empty() ? "clverify" : to_string(place);
    write_indented(4, fmt::format("{} {} ", paint(kBold, where + ":"), paint(colour, std::string(severity) + ":")),
                   text);
    gutter_ = 3;
  }

  // The labels in the order of the source, with the first one marked as the primary.
  void write_excerpts(const std::vector<Label>& labels, std::string_view colour) {
    if (labels.empty()) return;
    std::vector<const Label*> ordered;
    for (const Label& label : labels) {
      ordered.push_back(&label);
      gutter_ = std::max(gutter_, std::to_string(label.place.line).size() + 1);
    }
    std::string file = labels.front().place.file;
    const auto key = [&](const Label* label) {
      return std::tuple(label->place.file != file, label->place.file, label->place.line);
    };
    std::stable_sort(ordered.begin(), ordered.end(), [&](const Label* a, const Label* b) { return key(a) < key(b); });
    std::string last_line;
    for (const Label* label : ordered) {
      const Place& place = label->place;
      if (place.line_text.empty()) {
        if (!label->text.empty()) write_notes({{"note", located_text(*label)}});
        continue;
      }
      if (std::exchange(file, place.file) != place.file) {
        out_ += fmt::format("{:{}}{} {}\n", "", gutter_, paint(kBlue, "-->"), printable(to_string(place)));
      }
      const Excerpt excerpt = excerpt_of(place);
      const std::string line = fmt::format("{} {}{}{}\n", paint(kBlue, fmt::format("{:>{}} |", place.line, gutter_)),
                                           excerpt.before, excerpt.marked, excerpt.after);
      if (std::exchange(last_line, line) != line) out_ += line;
      write_marker(excerpt, *label, label == &labels.front(), colour);
    }
  }

  void write_marker(const Excerpt& excerpt, const Label& label, bool is_primary, std::string_view colour) {
    std::string marker(std::max<size_t>(count_characters(excerpt.marked), 1), is_primary ? '^' : '-');
    if (!label.text.empty()) marker += " " + label.text;
    out_ += fmt::format("{:{}} {} {:{}}{}\n", "", gutter_, paint(kBlue, "|"), "", count_characters(excerpt.before),
                        paint(is_primary ? colour : kBlue, marker));
  }

  void write_notes(const std::vector<Note>& notes) {
    for (const Note& note : notes) {
      const std::string lead =
          fmt::format("{:{}} {} {} ", "", gutter_, paint(kBlue, "="), paint(kBold, note.topic + ":"));
      write_indented(gutter_ + 5, lead, note.text);
    }
  }

  void write_label(std::string_view severity, std::string_view colour, const Label& label) {
    write_heading(label.place, severity, colour, label.text);
    write_excerpts({{label.place, ""}}, colour);
  }

  void write_entry(const Entry& entry) {
    const Diagnostic& diagnostic = entry.diagnostic();
    if (entry.suppression) {
      if (!style_.is_verbose) return;
      write_heading(entry.place(), fmt::format("suppressed[{}]", name_of(diagnostic.kind)), kBlue, diagnostic.message);
      if (!entry.suppression->reason.empty()) write_notes({{"reason", entry.suppression->reason}});
      return;
    }
    const std::string_view colour = diagnostic.is_error() ? kRed : kYellow;
    const std::string severity =
        fmt::format("{}[{}]", diagnostic.is_error() ? "error" : "warning", name_of(diagnostic.kind));
    write_heading(entry.place(), severity, colour, diagnostic.message);
    write_excerpts(diagnostic.labels, colour);
    write_notes(notes_of(report_, entry));
    if (style_.shows_schedules && entry.finding.story) write_story(*entry.finding.story);
    if (entry.finding.fix) write_fix(entry.finding, *entry.finding.fix);
  }

  void write_story(const checker::Story& story) {
    for (const checker::Telling& telling : story.tellings) {
      std::string text = telling.title.empty() ? "step by step" : "if " + telling.title;
      for (const checker::StoryEvent& event : telling.events) text += "\n" + event_text(story, event);
      write_notes({{"trace", text}});
    }
    if (story.ending.empty()) return;
    std::string text = story.ending;
    for (const checker::Difference& difference : story.differences) {
      text += fmt::format("\n`{}` ends as {}", difference.cell, fmt::join(difference.values, ", or as "));
    }
    write_notes({{"result", text}});
  }

  void write_fix(const checker::Finding& finding, const checker::Fix& fix) {
    write_notes({{"fix", heading_of(fix) + " (`--fix` applies it)"}});
    for (const DiffLine& line : diff_of(finding)) {
      const std::string number = fmt::format("{:>{}}", line.number == 0 ? "" : std::to_string(line.number), gutter_);
      out_ += paint(kBlue, number) + " ";
      if (line.sign == '+' || line.sign == '-') {
        out_ += paint(line.sign == '+' ? kGreen : kRed, fmt::format("{} {}", line.sign, line.text)) + "\n";
      } else {
        out_ +=
            paint(kBlue, line.sign == '@' ? ":" : "|") + (line.text.empty() ? "" : " " + printable(line.text)) + "\n";
      }
    }
  }

  void write_subject(const Subject& subject) {
    const checker::Outcome& outcome = subject.outcome;
    for (const Label& error : outcome.errors) {
      if (shown_errors_.insert(located_text(error)).second) write_label("error", kRed, error);
    }
    if (subject.verdict == checker::Verdict::Error) return;
    const bool is_detailed = style_.is_verbose || report_.subjects.size() == 1;
    for (const Label& obstacle : obstacles_of(subject)) {
      const bool is_named = report_.subjects.size() > 1 && !outcome.subject.empty();
      write_label("inconclusive", kYellow,
                  {obstacle.place.file.empty() ? outcome.place : obstacle.place,
                   (is_named ? outcome.subject + ": " : "") + obstacle.text});
    }
    // In a run that fails, the preconditions of the other kernels would bury the cause.
    if (subject.verdict == checker::Verdict::Defect || (verdict_ >= checker::Verdict::Defect && !is_detailed)) return;
    const bool has_heading = subject.verdict != checker::Verdict::Verified || is_detailed;
    if (outcome.obstacles.empty() && has_heading) write_heading(outcome.place, "note", kBlue, heading_of(subject));
    if (subject.verdict == checker::Verdict::Conditional) {
      for (const std::string& line : requires_lines(outcome)) write_indented(4, "    ", line);
    }
    if (is_detailed) write_notes(notes_of(subject));
  }

  const Report& report_;
  checker::Verdict verdict_;
  TextStyle style_;
  std::string out_;
  size_t gutter_ = 3;  // the width of the line numbers
  std::set<std::string> shown_errors_;
};

}  // namespace

std::string to_text(const Report& report, TextStyle style) { return TextWriter(report, style).run(); }

std::string to_text(const Diagnostic& diagnostic, const device::Replay& replay) {
  std::string text = located_text(
      {diagnostic.labels.front().place, fmt::format("{}: {}\n", name_of(diagnostic.kind), diagnostic.message)});
  for (const std::string& line : replay.evidence) text += fmt::format("    {}\n", line);
  return printable(text + outcome_line(replay) + "\n");
}

}  // namespace clverify::report
