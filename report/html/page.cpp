// The report as one page that needs no other file. Everything is in the markup; its script only steps through it.
#include <fmt/core.h>

#include "report/excerpt.h"
#include "report/formats.h"
#include "report/html/markup.h"
#include "report/notes.h"

namespace clverify::report {
namespace {

constexpr std::string_view kStyle =
#include "report/page.css.inc"
    ;
constexpr std::string_view kScript =
#include "report/player.js.inc"
    ;

std::string figure_html(const Label& label) {
  if (label.place.file.empty() && label.text.empty()) return "";
  std::string html = fmt::format(R"(<figure class="excerpt"><figcaption><span class="where">{}</span> {}</figcaption>)",
                                 escaped(to_string(label.place)), prose(label.text));
  if (!label.place.line_text.empty()) {
    const Excerpt excerpt = excerpt_of(label.place);
    html += fmt::format("<pre>{}<mark>{}</mark>{}</pre>", escaped(excerpt.before), escaped(excerpt.marked),
                        escaped(excerpt.after));
  }
  return html + "</figure>\n";
}

std::string notes_html(const std::vector<Note>& notes) {
  std::string html = "<dl>";
  for (const Note& note : notes) html += fmt::format("<dt>{}</dt><dd>{}</dd>", escaped(note.topic), prose(note.text));
  return html + "</dl>\n";
}

std::string fix_html(const checker::Finding& finding) {
  if (!finding.fix) return "";
  std::string html =
      fmt::format(R"(<details class="fix"><summary>A checked fix</summary><p>{}.</p><div class="source">)",
                  prose(heading_of(*finding.fix)));
  for (const DiffLine& line : diff_of(finding)) {
    html += fmt::format(R"(<div class="line {}"><span class="number">{}</span><code>{} {}</code></div>)",
                        line.sign == '+'   ? "added"
                        : line.sign == '-' ? "removed"
                                           : "",
                        line.number == 0 ? "" : std::to_string(line.number),
                        line.sign == '@' ? "⋯" : std::string(1, line.sign), escaped(line.text));
  }
  return html + "</div></details>\n";
}

std::string section_html(std::string_view severity, std::string_view tag, std::string_view heading,
                         std::string_view body) {
  return fmt::format("<section class=\"{}\"><h2><span class=\"tag\">{}</span> {}</h2>\n{}</section>\n", severity,
                     escaped(tag), prose(heading), body);
}

std::string label_html(std::string_view severity, const Label& label) {
  return section_html(severity, severity, label.text, figure_html({label.place, ""}));
}

std::string entry_html(const Report& report, const Entry& entry, Sources& sources) {
  const checker::Finding& finding = entry.finding;
  const std::string_view severity = entry.suppression               ? "suppressed"
                                    : finding.diagnostic.is_error() ? "error"
                                                                    : "warning";
  std::string body;
  if (finding.story) {
    body = story_html(finding, *finding.story, sources);
  } else {
    for (const Label& label : finding.diagnostic.labels) body += figure_html(label);
  }
  std::vector<Note> notes = notes_of(report, entry);
  if (finding.story) std::erase_if(notes, [](const Note& note) { return note.topic == "schedule"; });
  body += notes_html(notes) + fix_html(finding);
  return section_html(severity, fmt::format("{}: {}", severity, name_of(finding.diagnostic.kind)),
                      finding.diagnostic.message, body);
}

std::string subject_html(const Subject& subject) {
  const checker::Outcome& outcome = subject.outcome;
  std::string html;
  for (const Label& error : outcome.errors) html += label_html("error", error);
  for (const Label& obstacle : obstacles_of(subject)) html += label_html("inconclusive", obstacle);
  if (subject.verdict >= checker::Verdict::Defect || outcome.subject.empty()) return html;
  std::string body;
  for (const std::string& line : requires_lines(outcome)) body += escaped(line) + "\n";
  body = figure_html({outcome.place, ""}) + (body.empty() ? "" : "<pre>" + body + "</pre>");
  if (outcome.picture) body += picture_html(*outcome.picture);
  return html + section_html(name_of(subject.verdict), name_of(subject.verdict), heading_of(subject),
                             body + notes_html(notes_of(subject)));
}

}  // namespace

std::string to_html(const Report& report) {
  std::string body;
  Sources sources;
  for (const Entry& entry : report.entries) body += entry_html(report, entry, sources);
  for (const Subject& subject : report.subjects) body += subject_html(subject);
  for (const Label& warning : report.warnings) body += label_html("warning", warning);
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>clverify: {0}</title>
<style>{2}</style></head><body>
<h1><span>clverify</span> {0}: {1}</h1>
{3}<script>{4}</script></body></html>
)",
                     name_of(report.verdict()), escaped(report.summary()), kStyle, body, kScript);
}

}  // namespace clverify::report
