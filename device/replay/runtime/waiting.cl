// Fuel, and the delays that force an order. Every loop here has a constant bound.
//
// A kernel has no clock, so time is counted in polls: each work-item polls once in 64 iterations of its loops.
// A work-item has stalled if it has polled for a long time in a waiting loop while nobody got anywhere.

enum { kIterationsPerPoll = 64, kFuelInPatiences = 4, kDelaysInPatience = 4, kMostRoundsHeld = 256 };

OUT_OF_LINE bool poll(Item* me, uint waiting_site) {
  const uint polls = atomic_inc(&me->log->polls);
  const uint progress = waiting_site == kNobody ? atomic_inc(&me->log->progress) + 1 : peek(&me->log->progress);
  if (progress != me->progress_seen || me->idle_polls == 0) {
    me->progress_seen = progress;
    me->polls_at_progress = polls;
    me->idle_polls = 0;
  }
  ++me->idle_polls;
  if (me->idle_polls > me->plan->patience || polls - me->polls_at_progress > me->plan->crowd_patience) {
    end_launch(me, kStalled);
  } else if (me->iterations / kIterationsPerPoll > kFuelInPatiences * me->plan->patience ||
             polls > kFuelInPatiences * me->plan->crowd_patience) {
    end_launch(me, kOutOfFuel);
  }
  const uint ending = peek(&me->log->ending);
  if (ending == kStalled && waiting_site != kNobody) {
    note_incident(me, &me->sites[waiting_site].of_waiters, 0);
  }
  return ending == kCompleted;
}

// Asked on every edge that closes a cycle. `waiting_site` is kNobody outside waiting loops.
static bool has_fuel(Item* me, uint waiting_site, uint cost) {
  me->iterations += cost;
  return me->iterations % kIterationsPerPoll >= cost || poll(me, waiting_site);
}

// Our own delay counts as progress, so that those whom it keeps waiting do not seem to have stalled.
static void wait_until_at_least(Item* me, volatile global uint* word, uint wanted) {
  const uint tries = me->plan->patience / kDelaysInPatience * kIterationsPerPoll;
  for (uint i = 0; i < tries && peek(word) < wanted; ++i) {
    if (i % kIterationsPerPoll == 0) atomic_inc(&me->log->progress);
  }
}

OUT_OF_LINE void enter_waiting_loop(Item* me) {
  if (++me->waiting_loops_entered != 2 || !me->plan->chosen_groups_dawdle) return;
  for (uint i = 0; i < me->plan->chosen_group_count; ++i) {
    if (me->plan->chosen_groups[i] != me->board->group) continue;
    if (atomic_inc(&me->log->dawdlers) < me->plan->chosen_group_count) {
      wait_until_at_least(me, &me->log->dawdlers, me->plan->chosen_group_count);
    }
  }
}

// In a run with holds, actors of two groups also wait for each other before their first atomic write. If a lock is
// tested and taken in two steps, both have then passed the test.
static void before_atomic_write(Item* me) {
  if (me->actor == kNobody || me->plan->hold_at[0] == kNobody || me->has_written_atomically) return;
  me->has_written_atomically = true;
  if (me->plan->actors[0].group == me->plan->actors[1].group) return;
  atomic_inc(&me->log->dawdlers);
  wait_until_at_least(me, &me->log->dawdlers, 2);
}

// Decides which actor takes the first ticket, or the lock, so that it is the same one in each run.
OUT_OF_LINE void follow_leader(Item* me) {
  if (me->actor == kNobody || me->plan->leader != 1 - me->actor || me->has_followed) return;
  me->has_followed = true;
  wait_until_at_least(me, &me->log->leader_has_gone, 1);
}

static bool is_watched(Item* me, address at, ulong bytes) { return me->actor != kNobody && me->plan->watched - at < bytes; }

// The actors' appointment. Each stops just before one of its accesses, and when both are there the first goes on,
// and then the second. True if the work-item must step aside for a round, so that the rest of its group can run.
OUT_OF_LINE bool must_hold(Item* me, address at, ulong bytes) {
  if (!is_watched(me, at, bytes) || me->accesses != me->plan->hold_at[me->actor] || me->hold > kHeld) return false;
  volatile global uint* appointment = &me->log->appointment;
  if (me->hold == kNotYetHeld) atomic_inc(appointment);
  me->hold = kHeld;
  const uint turn = me->actor == me->plan->first_actor ? kBothCame : kFirstIsDone;
  if (me->plan->actors[0].group != me->plan->actors[1].group) {
    wait_until_at_least(me, appointment, turn);
  } else if (peek(appointment) < turn && ++me->rounds_held < kMostRoundsHeld) {
    return true;
  }
  atomic_cmpxchg(appointment, 1, kGaveUp);
  fence_device();
  me->hold = kReleased;
  return false;
}

static void end_hold(Item* me) {
  if (me->hold != kReleased) return;
  me->hold = kPastHold;
  fence_device();
  if (me->actor == me->plan->first_actor) atomic_cmpxchg(&me->log->appointment, kBothCame, kFirstIsDone);
}
