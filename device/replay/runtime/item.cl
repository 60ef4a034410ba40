// The state of a work-item and of its group. The generated part of the program defines the macros in capitals.

#define OUT_OF_LINE static __attribute__((noinline))

typedef ulong address;

// What the members of a group share.
typedef struct {
  ulong memory[LOCAL_WORDS];
  ulong offered[EXCHANGE_SLOTS];  // to a collective
  ulong shared[EXCHANGE_SLOTS];   // by the last one that took place
  struct Standing standings[GROUP_ITEMS];
  ulong group;
  uint is_over;
} Board;

enum Hold { kNotYetHeld, kHeld, kReleased, kPastHold };

typedef struct {
  global const struct Plan* plan;
  global struct Region* regions;
  global uchar* global_memory;
  volatile global struct Log* log;
  volatile global struct SiteLog* sites;
  local Board* board;

  ulong group_id[3], local_id[3], local_size[3];
  uint rank;     // the linear local id
  uint members;  // fewer than GROUP_ITEMS in the last group of an uneven launch
  uint actor;    // 0, 1 or kNobody
  uint resume_at;

  uint iterations, idle_polls, progress_seen, polls_at_progress, waiting_loops_entered;
  uint intervals[3], sub_group_intervals[3];  // by Arena
  uint accesses, hold, rounds_held, has_written_atomically, has_followed;

  ulong memory[PRIVATE_WORDS];
  SAVED_VALUES
} Item;

static uint peek(volatile global uint* word) { return atomic_or(word, 0); }

static void fence_device(void) {
#ifdef cl_nv_pragma_unroll
  // NVIDIA's mem_fence reaches only the work-group.
  asm volatile("membar.gl;" ::: "memory");
#else
  mem_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
#endif
}

static void end_launch(Item* me, uint ending) { atomic_cmpxchg(&me->log->ending, kCompleted, ending); }

static void note_incident(Item* me, volatile global struct Incident* incident, ulong value) {
  if (atomic_inc(&incident->count) != 0) return;
  incident->who.group = me->board->group;
  incident->who.local_id = me->rank;
  incident->value = value;
}

static void report(Item* me, uint site, ulong value) {
  note_incident(me, &me->sites[site].of_anyone, value);
  if (me->actor == 0) note_incident(me, &me->sites[site].of_first_actor, value);
}

// Work-item queries answer for the launch of the witness, not for the one that really runs.
static ulong enqueued_local_size_in(Item* me, uint d) { return d == 0 ? LOCAL_SIZE_0 : d == 1 ? LOCAL_SIZE_1 : d == 2 ? LOCAL_SIZE_2 : 1; }
static ulong local_size_in(Item* me, uint d) { return d < 3 ? me->local_size[d] : 1; }
static ulong global_size_in(Item* me, uint d) { return d < 3 ? me->plan->global_size[d] : 1; }
static ulong num_groups_in(Item* me, uint d) { return d < 3 ? me->plan->num_groups[d] : 1; }
static ulong global_offset_in(Item* me, uint d) { return d < 3 ? me->plan->offset[d] : 0; }
static ulong local_id_in(Item* me, uint d) { return d < 3 ? me->local_id[d] : 0; }
static ulong group_id_in(Item* me, uint d) { return d < 3 ? me->group_id[d] : 0; }
static ulong work_dim_in(Item* me, uint d) { return DIMENSIONS; }
static ulong sub_group_size_in(Item* me, uint d) { return SUB_GROUP_SIZE; }
static ulong global_id_in(Item* me, uint d) {
  return global_offset_in(me, d) + group_id_in(me, d) * enqueued_local_size_in(me, d) + local_id_in(me, d);
}

// A half is held in a float, since few devices compute with halves.
static float half_from_bits(ushort bits) { return vload_half(0, (const half*)&bits); }

#define DEFINE_HALF_BITS(rounding)                   \
  static ushort half_bits_##rounding(float value) {  \
    ushort bits;                                     \
    vstore_half_##rounding(value, 0, (half*)&bits);  \
    return bits;                                     \
  }
DEFINE_HALF_BITS(rte)
DEFINE_HALF_BITS(rtz)
DEFINE_HALF_BITS(rtp)
DEFINE_HALF_BITS(rtn)
