// The kernel that really runs. The user's kernel is the coroutine `resume`, which returns where it would wait at a
// barrier or collective. A group runs in rounds: everyone who can resumes, and then one member sees who may go on.
// The only real barriers are those between rounds, which all members reach, so a divergent one is never executed.
//
// Groups take their number from a ticket, in the order in which the device starts them. More are enqueued than there
// are tickets, so that a driver which deals out groups in batches still runs two neighbours at the same time.

OUT_OF_LINE void resume(Item* me);

static uint mixed(uint key, ulong value) { return (rotate(key, 13u) ^ (uint)value ^ (uint)(value >> 32) * 40503u) * 2654435761u; }

static void stand(Item* me, uint site, uint key) {
  me->board->standings[me->rank].site = site;
  me->board->standings[me->rank].key = key;
}

static void finish(Item* me) {
  if (me->waiting_loops_entered != 0) atomic_inc(&me->log->progress);
  stand(me, kFinished, 0);
}

static uint first_participant(Item* me, uint site) { return site & kOfSubGroup ? me->rank - me->rank % SUB_GROUP_SIZE : 0; }

static uint end_of_participants(Item* me, uint site) {
  return site & kOfSubGroup ? min(first_participant(me, site) + SUB_GROUP_SIZE, me->members) : me->members;
}

static ulong shared_by(Item* me, uint site, ulong participant) {
  const uint first = first_participant(me, site);
  return participant < end_of_participants(me, site) - first ? me->board->shared[first + participant] : 0;
}

// Lets these members go on if they all wait at one site, of the right kind, with one key.
static bool release(local Board* board, uint first, uint end, uint kind) {
  const struct Standing wanted = board->standings[first];
  if (wanted.site >= kRunnable || (wanted.site & kOfSubGroup) != kind) return false;
  for (uint i = first; i < end; ++i) {
    if (board->standings[i].site != wanted.site || board->standings[i].key != wanted.key) return false;
  }
  for (uint i = first; i < end; ++i) {
    board->standings[i].site = kRunnable;
    if (EXCHANGE_SLOTS == GROUP_ITEMS) board->shared[i] = board->offered[i];
  }
  return true;
}

OUT_OF_LINE void end_round(Item* me, global struct Standing* divergence) {
  local Board* board = me->board;
  if (me->rank != 0 || board->is_over) return;
  if (peek(&me->log->ending) != kCompleted) {
    board->is_over = true;
    return;
  }
  if (release(board, 0, me->members, 0)) return;
  for (uint first = 0; first < me->members; first += SUB_GROUP_SIZE) {
    release(board, first, min(first + SUB_GROUP_SIZE, me->members), kOfSubGroup);
  }
  bool someone_waits = false;
  for (uint i = 0; i < me->members; ++i) {
    if (board->standings[i].site == kRunnable) return;
    someone_waits |= board->standings[i].site != kFinished;
  }
  board->is_over = true;
  atomic_inc(&me->log->progress);
  if (!someone_waits) {
    atomic_inc(&me->log->groups_finished);
  } else if (atomic_inc(&me->log->divergent_groups) == 0) {
    me->log->divergent_group = board->group;
    for (uint i = 0; i < GROUP_ITEMS; ++i) divergence[i] = board->standings[i];
  }
}

OUT_OF_LINE void take_ticket(Item* me) {
  if (me->rank != 0) return;
  global const struct Plan* plan = me->plan;
  const uint ticket = atomic_inc(&me->log->tickets);
  const uint chosen = plan->chosen_groups_start_first ? plan->chosen_group_count : 0;
  ulong group = ticket - chosen;
  for (uint i = 0; i < chosen; ++i) group += plan->chosen_groups[i] <= group;
  me->board->group = ticket < chosen ? plan->chosen_groups[ticket] : group;
  me->board->is_over = ticket >= plan->groups_to_run || peek(&me->log->ending) != kCompleted;
  if (!me->board->is_over) atomic_inc(&me->log->groups_started);
}

OUT_OF_LINE void start(Item* me) {
  if (me->board->is_over) return;
  ulong group = me->board->group;
  uint rank = me->rank;
  me->members = 1;
  for (uint d = 0; d < 3; ++d) {
    const uint full_size = enqueued_local_size_in(me, d);
    me->group_id[d] = group % me->plan->num_groups[d];
    group /= me->plan->num_groups[d];
    const uint size = min((ulong)full_size, me->plan->global_size[d] - me->group_id[d] * full_size);
    me->local_size[d] = size;
    me->local_id[d] = rank % size;
    rank /= size;
    me->members *= size;
    me->intervals[d] = me->sub_group_intervals[d] = 0;
  }
  me->actor = kNobody;
  for (uint i = 0; i < 2; ++i) {
    if (me->plan->actors[i].group == me->board->group && me->plan->actors[i].local_id == me->rank) me->actor = i;
  }
  me->resume_at = kNobody;
  me->iterations = me->idle_polls = me->waiting_loops_entered = me->accesses = me->rounds_held = 0;
  me->hold = kNotYetHeld;
  me->has_written_atomically = me->has_followed = false;
  global const ulong* image = (global const ulong*)(me->global_memory + me->plan->private_image);
  for (uint i = 0; i < PRIVATE_WORDS; ++i) me->memory[i] = image[i];
  for (uint i = me->rank; i < LOCAL_WORDS; i += GROUP_ITEMS) me->board->memory[i] = 0;
  stand(me, me->rank < me->members ? kRunnable : kAbsent, 0);
}

OUT_OF_LINE void take_turn(Item* me) {
  if (!me->board->is_over && me->board->standings[me->rank].site == kRunnable && me->log->ending == kCompleted) {
    resume(me);
  }
}

// Its conditions are all inside calls that stay calls: PoCL's compiler can crash on branches between barriers.
kernel __attribute__((reqd_work_group_size(GROUP_ITEMS, 1, 1))) void replay(
    global const struct Plan* plan, global struct Region* regions, global uchar* global_memory,
    global struct Log* log, global struct SiteLog* sites, global struct Standing* divergence) {
  local Board board;
  Item me;
  me.plan = plan;
  me.regions = regions;
  me.global_memory = global_memory;
  me.log = log;
  me.sites = sites;
  me.board = &board;
  me.rank = get_local_id(0);

  take_ticket(&me);
  barrier(CLK_LOCAL_MEM_FENCE);
  start(&me);
  barrier(CLK_LOCAL_MEM_FENCE);
  // In each round someone spends fuel, is held, or moves forward through the kernel, so the rounds end.
  do {
    take_turn(&me);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    end_round(&me, divergence);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  } while (!board.is_over);
}
