// What the host and the instrumented kernel tell each other. This file is compiled as both C++ and OpenCL C, so its
// structs hold only plain integers, widest first.
#ifndef __OPENCL_VERSION__
#pragma once

#include <cstdint>

namespace clverify::device {
#else
typedef uint uint32_t;
typedef ulong uint64_t;
#endif

// An address is an object's number, shifted by kObjectShift, plus a signed offset.
enum { kObjectShift = 40, kNobody = 0x7fffffff, kMaxChosenGroups = 4, kMaxLoggedAccesses = 2048 };

// A run asks for the blocks that it lacked. They are numbered from the most negative offset.
enum { kBlockShift = 16 };

enum Arena { kPrivateArena, kGlobalArena, kLocalArena };

// One object. Of a huge one, or one of open size, only a window is stored.
struct Region {
  uint64_t size;  // if it is open, what the witness needs
  uint64_t window_offset;
  uint64_t window_size;
  uint64_t position;  // of the window in its arena
  uint64_t image_info[8];
  uint32_t arena;
  uint32_t space;  // an ir::Space
  uint32_t is_open;
  uint32_t is_on_demand;  // then the run sets these two
  uint32_t first_missed_block;
  uint32_t last_missed_block;
};

// Groups and their members are numbered linearly.
struct Member {
  uint64_t group;
  uint64_t local_id;
};

// One run of the kernel.
struct Plan {
  uint64_t global_size[3];
  uint64_t num_groups[3];
  uint64_t offset[3];
  uint64_t private_image;  // where the first contents of a work-item's private arena lie in the global one
  uint64_t watched;        // the address at which the actors log their accesses
  struct Member actors[2];
  uint64_t chosen_groups[kMaxChosenGroups];  // ascending
  uint32_t chosen_group_count;
  uint32_t chosen_groups_start_first;
  uint32_t chosen_groups_dawdle;  // they wait for each other before a second waiting loop, holding what the first won
  uint32_t groups_to_run;
  uint32_t hold_at[2];      // each actor waits for the other at this one of its logged accesses, or at kNobody
  uint32_t first_actor;     // and then this one goes first
  uint32_t patience;        // how many polls of one work-item make a long time
  uint32_t crowd_patience;  // and how many of all work-items together
  uint32_t leader;          // the actor whose first atomic comes before the other's, or kNobody
};

enum Ending { kCompleted, kStalled, kOutOfFuel, kBrokenAssumption };

// A site is the index of an instruction.
struct LoggedAccess {
  uint64_t value;  // that was loaded
  uint32_t site;
  uint32_t writes;
  uint32_t interval;            // barriers passed that order the watched memory
  uint32_t sub_group_interval;  // sub-group barriers likewise
};

// Those who had the same trouble at one site.
struct Incident {
  struct Member who;  // the first of them
  uint64_t value;
  uint32_t count;
  uint32_t padding;
};

struct SiteLog {
  struct Incident of_anyone;  // a stray access or a failed check
  struct Incident of_first_actor;
  struct Incident of_waiters;  // when the launch stalled
};

// Where a work-item stands between two rounds: the site of the barrier that it waits at, or one of these.
enum { kRunnable = 0x7ffffff0, kFinished, kAbsent };
enum { kOfSubGroup = 0x40000000 };  // added to the site of a barrier or collective of a sub-group

struct Standing {
  uint32_t site;
  uint32_t key;  // a hash of its loop counters, and of the arguments that must be uniform
};

// How the two actors' appointment went. Each adds 1 when it comes.
enum { kBothCame = 2, kFirstIsDone = 3, kGaveUp = 16 };

struct Log {
  struct LoggedAccess accesses[2][kMaxLoggedAccesses];
  uint64_t divergent_group;
  uint32_t access_count[2];
  uint32_t ending;
  uint32_t tickets;
  uint32_t groups_started;
  uint32_t groups_finished;
  uint32_t polls;
  uint32_t progress;
  uint32_t appointment;
  uint32_t dawdlers;
  uint32_t divergent_groups;
  uint32_t dropped_accesses;
  uint32_t leader_has_gone;
  uint32_t padding;
};

#ifndef __OPENCL_VERSION__
}  // namespace clverify::device
#endif
