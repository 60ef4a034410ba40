// A host that asks again and again whether something is complete, instead of waiting for it.
#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "models/opencl/command_graph.h"

namespace clverify::models::opencl {

// Of the polls that have found one event, build or flag incomplete.
struct PollHistory {
  uint32_t count = 0;
  uint32_t held_count = 0;  // while a user event held it back
  SourceRange last;
  std::optional<uint64_t> slow_at;  // it stays incomplete while the number of enqueued commands is this
};

// Why polling again is unlikely to change the answer.
enum class Stall : uint8_t {
  None,
  Slow,  // on this path the device is slow; others follow what happens once it is done
  Held,  // only the host can change it
};

class Polls {
 public:
  // For something that has run in the model, but that the running thread does not know to be complete. It may start
  // the call again.
  bool finds_complete(State& state, Call& call, PollHistory& history, const Order& order);

  void note_held(PollHistory& history);

  bool is_choice(smt::Term term) const;

  Stall stall = Stall::None;  // of the latest poll

 private:
  struct Choice {
    semantics::Value is_complete;
    bool is_made = false;
  };

  std::optional<bool> choose(Call& call, uint32_t poll);

  std::map<std::tuple<const SourceFile*, uint32_t, uint32_t>, Choice> choices_;  // by line and poll
};

}  // namespace clverify::models::opencl
