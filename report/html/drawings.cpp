// The page's two kinds of drawing, as SVG: who waits for whom, and who touches which cells.
#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>

#include "report/html/markup.h"

namespace clverify::report {
namespace {

constexpr size_t kNodeWidth = 330;
constexpr size_t kNodeHeight = 50;
constexpr size_t kNodePitch = 66;
constexpr size_t kArrowReach = 44;
constexpr double kChartSide = 160;

// The actors stand in a column. Arrows down run on its right, and arrows up on its left, so a cycle looks like one.
std::string arrow_svg(size_t from, size_t to, size_t left) {
  const bool goes_up = to < from;
  const auto x = static_cast<int>(goes_up ? left : left + kNodeWidth);
  const int outwards = goes_up ? -1 : 1;
  const int bend =
      x + outwards * static_cast<int>(kArrowReach + 8 * std::min<size_t>(std::max(from, to) - std::min(from, to), 3));
  const size_t start = from * kNodePitch + kNodeHeight / 2 + (goes_up ? -10 : 10);
  const size_t end = to * kNodePitch + kNodeHeight / 2 + (goes_up ? 10 : -10);
  return fmt::format(
      R"(<path class="arrow" d="M{0} {1}C{2} {1} {2} {3} {4} {3}"/><path class="tip" d="M{0} {3}l{5} -6v12z"/>)", x,
      start, bend, end, x + 10 * outwards, 11 * outwards);
}

std::string node_svg(const checker::Actor& actor, size_t index, size_t left) {
  const std::string state = actor.waiting.empty() ? actor.place.line == 0 ? "has finished" : "is here"
                                                  : boost::erase_all_copy(actor.waiting, "`");
  return fmt::format(
      R"svg(<g class="node lane{}{}" transform="translate({} {})"><rect width="{}" height="{}" rx="8"/><circle cx="22" cy="25" r="12"/>)svg"
      R"(<text class="letter" x="22" y="30">{}</text><text class="name" x="44" y="21">{} <tspan>· {}</tspan></text>)"
      R"(<text x="44" y="39">{}</text></g>)",
      index % 5, actor.is_resident ? "" : " absent", left, index * kNodePitch, kNodeWidth, kNodeHeight,
      static_cast<char>('A' + index % 26), escaped(actor.name), actor.is_resident ? "resident" : "not resident",
      escaped(state));
}

// A write is a filled square, a mere read a ring, and an atomic a diamond.
std::string chart_svg(const checker::Picture& picture, const checker::Picture::Panel& panel, size_t interval) {
  if (panel.touches[interval].empty()) return "";
  const double step_x = kChartSide / static_cast<double>(panel.cells.size());
  const double step_y = kChartSide / picture.work_items;
  const double r = std::clamp(std::min(step_x, step_y) * 0.42, 1.1, 5.0);
  std::string writes;
  std::string reads;
  std::string atomics;
  for (const checker::Picture::Touch& touch : panel.touches[interval]) {
    const std::string start =
        fmt::format("M{:.1f} {:.1f}", (touch.cell + 0.5) * step_x - r, (touch.work_item + 0.5) * step_y);
    if (touch.is_atomic) {
      atomics += fmt::format("{0}l{1:.1f} -{1:.1f} {1:.1f} {1:.1f} -{1:.1f} {1:.1f}z", start, r);
      continue;
    }
    if (touch.writes) writes += fmt::format("{0}v-{1:.1f}h{2:.1f}v{2:.1f}h-{2:.1f}z", start, r, 2 * r);
    if (!touch.writes) reads += fmt::format("{0}a{1:.1f} {1:.1f} 0 1 1 0 .1", start, r);
  }
  return fmt::format(
      R"(<svg viewBox="-4 -4 {0} {0}" role="img" aria-label="{1} accesses"><path class="write" d="{2}"/>)"
      R"(<path class="read" stroke-width="{5:.1f}" d="{3}"/><path class="atomic" d="{4}"/></svg>)",
      kChartSide + 8, panel.touches[interval].size(), writes, reads, atomics, r * 0.45);
}

}  // namespace

std::string wait_graph_html(const std::vector<checker::Actor>& actors) {
  if (std::all_of(actors.begin(), actors.end(), [](const checker::Actor& actor) { return actor.waiting.empty(); }))
    return "";
  constexpr size_t kMargin = kArrowReach + 12;
  std::string svg;
  for (size_t index = 0; index < actors.size(); ++index) {
    svg += node_svg(actors[index], index, kMargin);
    if (const std::optional<size_t> awaited = actors[index].waits_for) svg += arrow_svg(index, *awaited, kMargin);
  }
  return fmt::format("<h3>Who waits for whom</h3><svg class=\"waits\" viewBox=\"0 -2 {} {}\">{}</svg>\n",
                     kNodeWidth + 2 * kMargin, (actors.size() - 1) * kNodePitch + kNodeHeight + 4, svg);
}

std::string picture_html(const checker::Picture& picture) {
  std::string html = fmt::format(
      R"(<h3>Who touches what, between barriers</h3><p>One launch that the proof covers: {}. In each square, the work-items )"
      R"(of group 0 run from 0 at the top to {} at the bottom, and the cells from left to right. )"
      R"(<span class="key write">■</span> writes, <span class="key read">○</span> only reads, <span class="key atomic">◆</span> atomics. )"
      R"(A race would be a write that shares its column with another work-item's access.{}</p>)"
      R"(<div class="scroll"><table class="picture"><tr><td></td>)",
      escaped(picture.launch), picture.work_items - 1,
      picture.is_cut_short ? " Only the start of the run is drawn." : "");
  for (const std::string& interval : picture.intervals) html += fmt::format("<th>{}</th>", escaped(interval));
  for (const checker::Picture::Panel& panel : picture.panels) {
    if (panel.cells.empty()) continue;
    html += fmt::format("</tr>\n<tr><th><code>{}</code><small>{}{}</small></th>", escaped(panel.object),
                        escaped(panel.cells.front()),
                        panel.cells.size() > 1 ? "<br>to " + escaped(panel.cells.back()) : "");
    for (size_t interval = 0; interval < picture.intervals.size(); ++interval) {
      html += fmt::format("<td>{}</td>", chart_svg(picture, panel, interval));
    }
  }
  return html + "</tr></table></div>\n";
}

}  // namespace clverify::report
