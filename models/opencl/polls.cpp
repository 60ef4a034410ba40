// The first time that a line polls, three paths are followed: complete at the first poll, at the second, and not for as
// long as the host only polls. The third finds hosts that give up and use the result anyway. Following all three each
// time would multiply the paths with every command, so from then on it is complete at the second poll.
#include "models/opencl/polls.h"

#include <algorithm>

#include "models/opencl/commands.h"

namespace clverify::models::opencl {
namespace {

constexpr uint32_t kPollsUntilRunning = 2;  // the status is CL_QUEUED, then CL_SUBMITTED, then CL_RUNNING
constexpr uint32_t kMostSlowPolls = 1 << 17;
constexpr uint32_t kHeldPollsCompared = 16;

}  // namespace

// Nothing if this line has made the choice before.
std::optional<bool> Polls::choose(Call& call, uint32_t poll) {
  const auto [entry, is_new] = choices_.try_emplace({call.range().file, call.range().line, poll});
  Choice& choice = entry->second;
  if (choice.is_made) return std::nullopt;
  if (is_new) choice.is_complete = call.timing(1, {0, 1});
  const bool is_complete = call.decide(choice.is_complete, ir::Scalar::Bool).bits != 0;
  choice.is_made = true;
  return is_complete;
}

bool Polls::finds_complete(State& state, Call& call, PollHistory& history, const Order& order) {
  bool is_complete = history.slow_at != state.enqueued_commands || history.count >= kMostSlowPolls;
  if (history.count == 0) {
    is_complete = choose(call, 0).value_or(false);
    state.driver->assume("after the first time that a line polls, what it polls is complete by the second poll");
  } else if (history.count == 1) {
    is_complete = choose(call, 1).value_or(true);
    history.slow_at = state.enqueued_commands;
  }
  if (history.last == call.range()) warn_if_unflushed(state, call, order);
  history.last = call.range();
  if (!is_complete && history.count >= kPollsUntilRunning) {
    stall = Stall::Slow;
  } else {
    ++state.changes;
  }
  if (!is_complete) ++history.count;
  return is_complete;
}

void Polls::note_held(PollHistory& history) {
  if (++history.held_count > 1 && history.held_count <= kHeldPollsCompared) stall = Stall::Held;
}

bool Polls::is_choice(smt::Term term) const {
  return std::ranges::any_of(choices_, [&](const auto& entry) {
    return entry.second.is_complete.is_symbolic && entry.second.is_complete.term() == term;
  });
}

}  // namespace clverify::models::opencl
