// A concrete run that shows a finding. It is plain data, and needs no other file.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "semantics/launch.h"

namespace clverify::checker {

struct NamedValue {
  std::string name;
  std::string value;  // as users would write it
};

struct WitnessBuffer {
  struct Chunk {
    uint64_t offset = 0;
    std::string bytes;
  };

  std::string name;
  uint64_t size = 0;  // if it was left open, enough for the accesses that ran
  bool size_was_open = false;
  std::vector<Chunk> chunks;  // the rest is zero
  std::optional<semantics::ImageShape> image;
};

struct WitnessArgument {
  NamedValue shown;
  std::vector<uint64_t> lanes;   // of a scalar or vector
  std::optional<size_t> buffer;  // index in WitnessLaunch::buffers, for a pointer, image or struct
  uint64_t offset = 0;
};

struct WitnessLaunch {
  ir::Origin program;
  std::string kernel;
  unsigned dimensions = 1;
  semantics::Triple global_size{};
  semantics::Triple local_size{};
  semantics::Triple offset{};
  std::optional<unsigned> sub_group_size;  // if it matters
  std::vector<WitnessArgument> arguments;
  std::vector<WitnessBuffer> buffers;

  // Whether the work-items are processes of a .cvl program.
  bool is_spawned() const { return !program.units.empty() && program.units.front()->name().ends_with(".cvl"); }
};

// A work-item or process that takes part in the fault, at the moment when it does.
struct Actor {
  std::string name;  // "work-item 3 of group 0"
  semantics::WorkItemId work_item;
  Place place;  // empty if it has finished
  std::vector<NamedValue> variables;
  std::string object;  // and the bytes that it touches, for an access
  uint64_t offset = 0;
  uint64_t size = 0;
  bool writes = false;

  // In a deadlock.
  std::string waiting;              // "spins on `lock`", "is held back by lock-step", "cannot start"
  std::optional<size_t> waits_for;  // the actor that would have to move first
  bool is_resident = true;
};

// One step of the schedule that leads to the fault.
struct Step {
  std::string actor;
  Place place;
  std::string action;
  std::optional<NamedValue> word;  // of memory, that it touches, with its value afterwards
};

struct Witness {
  std::optional<WitnessLaunch> launch;  // none unless the fault is a work-item's
  std::vector<NamedValue> inputs;       // what the run chose for `rand()`, `$input`, ...
  std::vector<Actor> actors;
  std::vector<Step> schedule;
};

}  // namespace clverify::checker
