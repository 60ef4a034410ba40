// What the HTML page plays and draws. It is plain data, worked out only when it is asked for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checker/outcome/witness.h"

namespace clverify::checker {

struct StoryEvent {
  enum class Type : uint8_t { Read, Write, Update, Barrier, Wait, Finish, Fault, Other };

  Type type = Type::Other;
  std::vector<size_t> lanes;  // who does it: several for a barrier, none for what the others do
  Place place;
  std::string text;  // "reads 3 from `tile[0]`"
  std::vector<NamedValue> variables;
  std::optional<size_t> cell;       // that it touches
  std::vector<std::string> values;  // of every cell, afterwards
  bool is_at_fault = false;
};

// One order of events.
struct Telling {
  std::string title;
  std::vector<StoryEvent> events;
};

// A place in global memory that ends up different, with its value after each telling.
struct Difference {
  std::string cell;
  std::vector<std::string> values;
};

struct Story {
  std::vector<std::string> lanes;  // the work-items or processes that it follows
  std::vector<std::string> cells;
  std::vector<Telling> tellings;  // two for a race
  std::vector<Difference> differences;
  std::string ending;
};

// Who touches which cells of each object, between one barrier and the next, in one group of a small launch.
struct Picture {
  struct Touch {
    uint32_t work_item = 0;
    uint32_t cell = 0;  // index in Panel::cells
    bool reads = false;
    bool writes = false;
    bool is_atomic = false;
  };

  struct Panel {
    std::string object;
    std::vector<std::string> cells;           // those that are touched, by address
    std::vector<std::vector<Touch>> touches;  // for each interval
  };

  std::string launch;
  uint32_t work_items = 0;
  std::vector<std::string> intervals;  // "up to the barrier on line 5"
  std::vector<Panel> panels;
  bool is_cut_short = false;
};

}  // namespace clverify::checker
