// Every access of the kernel comes here. One that leaves its object is logged and not performed.

enum { kNoArena = 3 };

typedef struct {
  ulong position;
  uint arena;
} Spot;

static ulong object_of(address at) { return (at + (1ul << (kObjectShift - 1))) >> kObjectShift; }
static global struct Region* region_of(Item* me, address at) { return &me->regions[object_of(at) < REGIONS ? object_of(at) : 0]; }
static uint block_of(ulong offset) { return (offset + (1ul << (kObjectShift - 1))) >> kBlockShift; }

static Spot locate(Item* me, uint site, address at, ulong bytes) {
  global struct Region* region = region_of(me, at);
  const ulong offset = at - (object_of(at) << kObjectShift);
  const ulong in_window = offset - region->window_offset;
  Spot spot = {region->position + in_window, region->arena};
  if (in_window <= region->window_size && bytes <= region->window_size - in_window) return spot;
  if (!region->is_open && (offset > region->size || bytes > region->size - offset)) {
    report(me, site, at);
  } else if (region->is_on_demand) {
    atomic_min(&region->first_missed_block, block_of(offset));
    atomic_max(&region->last_missed_block, block_of(offset + bytes));
  }
  me->log->dropped_accesses = 1;
  spot.arena = kNoArena;
  return spot;
}

static void log_access(Item* me, uint site, address at, ulong bytes, bool writes, Spot spot, ulong value) {
  if (!is_watched(me, at, bytes)) return;
  end_hold(me);
  if (me->accesses >= kMaxLoggedAccesses || spot.arena == kNoArena) return;
  volatile global struct LoggedAccess* entry = &me->log->accesses[me->actor][me->accesses];
  entry->value = value;
  entry->site = site;
  entry->writes = writes;
  entry->interval = me->intervals[spot.arena];
  entry->sub_group_interval = me->sub_group_intervals[spot.arena];
  me->log->access_count[me->actor] = ++me->accesses;
}

// Does ACTION(space, byte pointer) at a spot.
#define IN_ARENA(spot, ACTION)                                          \
  if (spot.arena == kGlobalArena) {                                     \
    ACTION(global, me->global_memory + spot.position)                   \
  } else if (spot.arena == kLocalArena) {                               \
    ACTION(local, (local uchar*)me->board->memory + spot.position)      \
  } else if (spot.arena == kPrivateArena) {                             \
    ACTION(private, (private uchar*)me->memory + spot.position)         \
  }

// A misaligned access goes byte by byte, since a GPU would fault.
#define READ_WHOLE(pointer, qualifiers) \
  (bytes == 8 ? *(qualifiers ulong*)(pointer) : bytes == 4 ? *(qualifiers uint*)(pointer) : *(qualifiers ushort*)(pointer))
#define READ(space, pointer)                                                              \
  if (bytes == 1 || (spot.position & (bytes - 1)) != 0) {                                 \
    for (uint i = 0; i < bytes; ++i) value |= (ulong)(pointer)[i] << (8 * i);             \
  } else {                                                                                \
    value = is_volatile ? READ_WHOLE(pointer, volatile space) : READ_WHOLE(pointer, space); \
  }

#define WRITE_WHOLE(pointer, qualifiers)              \
  if (bytes == 8) *(qualifiers ulong*)(pointer) = value; \
  if (bytes == 4) *(qualifiers uint*)(pointer) = value;  \
  if (bytes == 2) *(qualifiers ushort*)(pointer) = value;
#define WRITE(space, pointer)                                            \
  if (bytes == 1 || (spot.position & (bytes - 1)) != 0) {                \
    for (uint i = 0; i < bytes; ++i) (pointer)[i] = value >> (8 * i);    \
  } else if (is_volatile) {                                              \
    WRITE_WHOLE(pointer, volatile space)                                 \
  } else {                                                               \
    WRITE_WHOLE(pointer, space)                                          \
  }

OUT_OF_LINE ulong read_at(Item* me, Spot spot, uint bytes, bool is_volatile) {
  ulong value = 0;
  IN_ARENA(spot, READ)
  return value;
}

OUT_OF_LINE void write_at(Item* me, Spot spot, uint bytes, bool is_volatile, ulong value) { IN_ARENA(spot, WRITE) }

OUT_OF_LINE ulong load(Item* me, uint site, address at, uint bytes, bool is_volatile) {
  const Spot spot = locate(me, site, at, bytes);
  const ulong value = read_at(me, spot, bytes, is_volatile);
  log_access(me, site, at, bytes, false, spot, value);
  return value;
}

OUT_OF_LINE void store(Item* me, uint site, address at, uint bytes, bool is_volatile, ulong value) {
  const Spot spot = locate(me, site, at, bytes);
  write_at(me, spot, bytes, is_volatile, value);
  log_access(me, site, at, bytes, true, spot, 0);
}

static Spot advanced(Spot spot, ulong bytes) {
  spot.position += bytes;
  return spot;
}

// The size of an object bounds the loops of these two.
OUT_OF_LINE void copy(Item* me, uint site, address to, address from, ulong bytes) {
  const Spot source = locate(me, site, from, bytes);
  const Spot destination = locate(me, site, to, bytes);
  for (ulong i = 0; i < bytes && destination.arena != kNoArena; ++i) {
    write_at(me, advanced(destination, i), 1, false, read_at(me, advanced(source, i), 1, false));
  }
  log_access(me, site, from, bytes, false, source, 0);
  log_access(me, site, to, bytes, true, destination, 0);
}

OUT_OF_LINE void fill(Item* me, uint site, address to, uchar byte, ulong bytes) {
  const Spot spot = locate(me, site, to, bytes);
  for (ulong i = 0; i < bytes && spot.arena != kNoArena; ++i) write_at(me, advanced(spot, i), 1, false, byte);
  log_access(me, site, to, bytes, true, spot, 0);
}

// The cases are those of ir::AtomicOp.
#define UPDATE_WORD(prefix, word, signed_word)                              \
  switch (op) {                                                             \
    case 0: old = *word; break;                                             \
    case 1: case 2: old = prefix##_xchg(word, operand); break;              \
    case 3: old = prefix##_cmpxchg(word, expected, operand); break;         \
    case 4: old = prefix##_add(word, operand); break;                       \
    case 5: old = prefix##_sub(word, operand); break;                       \
    case 6: old = prefix##_and(word, operand); break;                       \
    case 7: old = prefix##_or(word, operand); break;                        \
    case 8: old = prefix##_xor(word, operand); break;                       \
    case 9: old = prefix##_min(signed_word, signed_operand); break;         \
    case 10: old = prefix##_max(signed_word, signed_operand); break;        \
    case 11: old = prefix##_min(word, operand); break;                      \
    default: old = prefix##_max(word, operand);                             \
  }

#define DEFINE_ATOMIC(type, prefix)                                                                          \
  OUT_OF_LINE u##type update_##type(Item* me, uint site, address at, uint op, u##type operand, u##type expected) { \
    const Spot spot = locate(me, site, at, sizeof(type));                                                    \
    const type signed_operand = operand;                                                                     \
    follow_leader(me);                                                                                       \
    u##type old = 0;                                                                                         \
    if (spot.arena == kGlobalArena && spot.position % sizeof(type) == 0) {                                   \
      global uchar* word = me->global_memory + spot.position;                                                \
      UPDATE_WORD(prefix, ((volatile global u##type*)word), (volatile global type*)word)                     \
    } else if (spot.arena == kLocalArena && spot.position % sizeof(type) == 0) {                             \
      local uchar* word = (local uchar*)me->board->memory + spot.position;                                   \
      UPDATE_WORD(prefix, ((volatile local u##type*)word), (volatile local type*)word)                       \
    } else {                                                                                                 \
      me->log->dropped_accesses = 1;                                                                         \
    }                                                                                                        \
    if (me->actor != kNobody && me->actor == me->plan->leader) atomic_or(&me->log->leader_has_gone, 1);      \
    log_access(me, site, at, sizeof(type), op != 0, spot, old);                                              \
    return old;                                                                                              \
  }

DEFINE_ATOMIC(int, atomic)
#if HAS_WIDE_ATOMICS
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
DEFINE_ATOMIC(long, atom)
#endif
