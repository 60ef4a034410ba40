// The parts of the HTML page. Users' text enters it only through `escaped` and `prose`.
#pragma once

#include <string>
#include <string_view>

#include "report/report.h"
#include "report/sources.h"

namespace clverify::report {

std::string escaped(std::string_view text);  // for content and quoted attributes
std::string prose(std::string_view text);    // also turns `x` into code

// The lettered token that stands for a work-item everywhere on the page.
std::string badge_html(size_t lane);

std::string story_html(const checker::Finding& finding, const checker::Story& story, Sources& sources);
std::string wait_graph_html(const std::vector<checker::Actor>& actors);  // empty unless someone waits
std::string picture_html(const checker::Picture& picture);

}  // namespace clverify::report
