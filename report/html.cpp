// The report as one page that needs no other file and runs no script.
#include <fmt/core.h>

#include "report/excerpt.h"
#include "report/formats.h"
#include "report/notes.h"

namespace clverify::report {
namespace {

constexpr std::string_view kPageStart = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>clverify report</title>
<style>
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }
body { max-width: 64rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.4rem; } h2 { font-size: 1.05rem; margin: 0; }
section { border-left: .3rem solid #38c; padding: .5rem 1rem; margin: 1.5rem 0; background: #8881; }
.error { border-color: #d33; } .warning, .inconclusive { border-color: #d90; } .proved { border-color: #2a5; }
figure { margin: .75rem 0; } figcaption, dt, th { font-weight: 600; }
pre { margin: .25rem 0; padding: .5rem; background: #8882; overflow-x: auto; }
mark { background: #fc04; color: inherit; text-decoration: underline wavy; }
dl { display: grid; grid-template-columns: max-content auto; gap: .2rem 1rem; } dd { margin: 0; }
h2, dd { white-space: pre-wrap; } td, th { padding: .1rem 1rem .1rem 0; text-align: left; }
</style></head><body>
)";

std::string escaped(std::string_view text) {
  std::string result;
  for (const char character : printable(text)) {
    const bool is_markup = character == '<' || character == '>' || character == '&';
    result += is_markup ? fmt::format("&#{};", static_cast<int>(character)) : std::string(1, character);
  }
  return result;
}

std::string figure_html(const Label& label) {
  if (label.place.file.empty() && label.text.empty()) return "";
  std::string html = fmt::format("<figure><figcaption>{}</figcaption>",
                                 escaped(label.text.empty() ? to_string(label.place) : located_text(label)));
  if (!label.place.line_text.empty()) {
    const Excerpt excerpt = excerpt_of(label.place);
    html += fmt::format("<pre>{}<mark>{}</mark>{}</pre>", escaped(excerpt.before), escaped(excerpt.marked),
                        escaped(excerpt.after));
  }
  return html + "</figure>\n";
}

std::string notes_html(const std::vector<Note>& notes) {
  std::string html = "<dl>";
  for (const Note& note : notes) html += fmt::format("<dt>{}</dt><dd>{}</dd>", escaped(note.topic), escaped(note.text));
  return html + "</dl>\n";
}

std::string schedule_html(const std::vector<checker::Step>& schedule) {
  if (schedule.empty()) return "";
  std::string html = "<table><tr><th>Step</th><th>Who</th><th>Does</th><th>Where</th></tr>\n";
  size_t number = 0;
  for (const checker::Step& step : schedule) {
    html += fmt::format("<tr><td>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>\n", ++number, escaped(step.actor),
                        escaped(step.action), escaped(to_string(step.place)));
  }
  return html + "</table>\n";
}

std::string section_html(std::string_view severity, std::string_view heading, std::string_view body) {
  return fmt::format("<section class=\"{}\"><h2>{}</h2>\n{}</section>\n", severity, escaped(heading), body);
}

std::string label_html(std::string_view severity, const Label& label) {
  return section_html(severity, fmt::format("{}: {}", severity, label.text), figure_html({label.place, ""}));
}

std::string entry_html(const Report& report, const Entry& entry) {
  const Diagnostic& diagnostic = entry.diagnostic();
  const std::string_view severity = entry.suppression ? "suppressed" : diagnostic.is_error() ? "error" : "warning";
  std::string body;
  for (const Label& label : diagnostic.labels) body += figure_html(label);
  body += notes_html(notes_of(report, entry)) + schedule_html(entry.finding.witness.schedule);
  return section_html(severity, fmt::format("{}[{}]: {}", severity, name_of(diagnostic.kind), diagnostic.message),
                      body);
}

std::string subject_html(const Subject& subject) {
  std::string html;
  for (const Label& error : subject.outcome.errors) html += label_html("error", error);
  for (const Label& obstacle : subject.outcome.obstacles) html += label_html("inconclusive", obstacle);
  if (subject.verdict == checker::Verdict::Error || subject.outcome.subject.empty()) return html;
  std::string body = figure_html({subject.outcome.place, ""});
  for (const std::string& line : requires_lines(subject.outcome)) body += fmt::format("<pre>{}</pre>\n", escaped(line));
  return html + section_html(subject.verdict <= checker::Verdict::Conditional ? "proved" : "note", heading_of(subject),
                             body + notes_html(notes_of(subject)));
}

}  // namespace

std::string to_html(const Report& report) {
  std::string html =
      fmt::format("{}<h1>{}: {}</h1>\n", kPageStart, name_of(report.verdict()), escaped(report.summary()));
  for (const Entry& entry : report.entries) html += entry_html(report, entry);
  for (const Subject& subject : report.subjects) html += subject_html(subject);
  for (const Label& warning : report.warnings) html += label_html("warning", warning);
  return html + "</body></html>\n";
}

}  // namespace clverify::report
