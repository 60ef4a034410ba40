// A story as markup: the source, the memory cells, and for each order of events a table with a column for each lane.
// A row says in its attributes what player.js is to show when it is the current step.
#include <fmt/format.h>

#include <map>

#include "report/html/markup.h"

namespace clverify::report {
namespace {

constexpr uint32_t kContextLines = 5;
constexpr size_t kMaxSourceLineBytes = 200;

using checker::StoryEvent;

std::string line_key(const Place& place) {
  return place.line == 0 ? "" : escaped(fmt::format("{}:{}", place.file, place.line));
}

std::string source_html(const checker::Finding& finding, const checker::Story& story, Sources& sources) {
  std::map<std::string, std::map<uint32_t, std::string>> files;
  const auto show_around = [&](const Place& place) {
    if (place.line == 0) return;
    files[place.file][place.line] = place.line_text;
    const SourceFile* file = sources.find(finding, place.file);
    const uint32_t first = std::max(place.line, kContextLines + 1) - kContextLines;
    for (uint32_t line = first; file != nullptr && line <= place.line + kContextLines; ++line) {
      files[place.file].try_emplace(line, file->line(line));
    }
  };
  for (const Label& label : finding.diagnostic.labels) show_around(label.place);
  for (const checker::Telling& telling : story.tellings) {
    for (const StoryEvent& event : telling.events) show_around(event.place);
  }
  std::string html;
  for (auto& [name, lines] : files) {
    while (lines.size() > 1 && lines.rbegin()->second.empty()) lines.erase(std::prev(lines.end()));
    html += fmt::format(R"(<h3>{}</h3><div class="source">)", escaped(name));
    uint32_t next = lines.begin()->first;
    for (const auto& [number, text] : lines) {
      if (std::exchange(next, number + 1) != number) html += R"(<div class="line"><span class="number">⋯</span></div>)";
      html += fmt::format(
          R"(<div class="line" data-line="{}"><span class="who"></span><span class="number">{}</span><code>{}</code></div>)",
          line_key({name, number}), number, escaped(text.substr(0, kMaxSourceLineBytes)));
    }
    html += "</div>\n";
  }
  return html;
}

std::string memory_html(const checker::Story& story) {
  if (story.cells.empty()) return "";
  std::string html = R"(<h3>Memory after this step</h3><div class="cells">)";
  for (const std::string& cell : story.cells) {
    html += fmt::format(R"(<div class="cell"><code>{}</code><output>?</output><small></small></div>)", escaped(cell));
  }
  return html + "</div>\n";
}

std::string results_html(const checker::Story& story) {
  std::string html;
  if (!story.differences.empty()) {
    html = R"(<h3>Result</h3><table class="results"><tr><td></td>)";
    for (size_t index = 0; index < story.tellings.size(); ++index) {
      html += fmt::format(R"(<th data-order="{}">if {} goes first</th>)", index, badge_html(index));
    }
    for (const checker::Difference& difference : story.differences) {
      html += fmt::format("</tr><tr><th><code>{}</code></th>", escaped(difference.cell));
      for (size_t index = 0; index < difference.values.size(); ++index) {
        html += fmt::format(R"(<td data-order="{}">{}</td>)", index, escaped(difference.values[index]));
      }
    }
    html += "</tr></table>\n";
  }
  return story.ending.empty() ? html : html + fmt::format("<p class=\"ending\">{}</p>\n", prose(story.ending));
}

std::string card_html(const StoryEvent& event) {
  constexpr std::string_view kIcons[] = {"○", "■", "◆", "", "‖", "✓", "✕", "•"};
  std::vector<std::string> details;
  if (event.place.line != 0) details.push_back(fmt::format("line {}", event.place.line));
  for (const checker::NamedValue& variable : event.variables) details.push_back(variable.name + " = " + variable.value);
  return fmt::format(
      R"(<div class="card"><span class="icon" aria-hidden="true">{}</span><span>{}<small>{}</small></span></div>)",
      kIcons[static_cast<size_t>(event.type)], prose(event.text), escaped(fmt::format("{}", fmt::join(details, ", "))));
}

std::string row_html(const StoryEvent& event, size_t lanes) {
  constexpr std::string_view kVerbs[] = {"read", "written", "used", "", "", "", "", "used"};
  const bool is_barrier = event.type == StoryEvent::Type::Barrier;
  std::string html = fmt::format(
      R"(<tr class="step{}" data-lanes="{}" data-line="{}" data-cell="{}" data-verb="{}" data-values="{}">)",
      event.is_at_fault ? " fault" : "", fmt::join(event.lanes, " "), line_key(event.place),
      event.cell ? std::to_string(*event.cell) : "", kVerbs[static_cast<size_t>(event.type)],
      escaped(fmt::format("{}", fmt::join(event.values, "\n"))));
  if (event.lanes.empty())
    return html + fmt::format("<td colspan=\"{}\" class=\"aside\">{}</td></tr>\n", lanes, prose(event.text));
  for (size_t lane = 0; lane < lanes; ++lane) {
    if (lane != event.lanes.front()) {
      html += fmt::format(R"(<td class="lane{}"></td>)", lane % 5);
    } else if (is_barrier) {
      html += fmt::format(R"(<td colspan="{}"><div class="barrier">{}, line {}</div></td>)", event.lanes.size(),
                          escaped(event.text), event.place.line);
      lane += event.lanes.size() - 1;
    } else {
      html += fmt::format(R"(<td class="lane{}">{}</td>)", lane % 5, card_html(event));
    }
  }
  return html + "</tr>\n";
}

std::string telling_html(const checker::Story& story, const checker::Telling& telling) {
  std::string html = R"(<div class="telling">)";
  if (!telling.title.empty()) html += fmt::format("<p class=\"order\">If {}:</p>", prose(telling.title));
  html += R"(<div class="scroll"><table class="lanes"><thead><tr>)";
  for (size_t lane = 0; lane < story.lanes.size(); ++lane) {
    html += fmt::format("<th>{} {}</th>", badge_html(lane), escaped(story.lanes[lane]));
  }
  html += "</tr></thead><tbody>\n";
  for (const StoryEvent& event : telling.events) html += row_html(event, story.lanes.size());
  return html + "</tbody></table></div></div>\n";
}

}  // namespace

std::string story_html(const checker::Finding& finding, const checker::Story& story, Sources& sources) {
  std::string lanes =
      R"(<div class="controls"><button data-action="back"><kbd>←</kbd> Back</button>)"
      R"(<button data-action="next">Next <kbd>→</kbd></button><span class="count" aria-live="polite"></span>)";
  if (story.tellings.size() > 1) lanes += R"(<button data-action="flip">Flip the order <kbd>F</kbd></button>)";
  lanes += "</div>\n";
  for (const checker::Telling& telling : story.tellings) lanes += telling_html(story, telling);
  return fmt::format(
      "<div class=\"story\" tabindex=\"0\"><div class=\"state\">{}{}{}{}</div><div class=\"steps\">{}</div></div>\n",
      source_html(finding, story, sources), memory_html(story), wait_graph_html(finding.witness.actors),
      results_html(story), lanes);
}

}  // namespace clverify::report
