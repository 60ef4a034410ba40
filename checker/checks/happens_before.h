// Which earlier accesses each process is ordered after.
//
// Every access is stamped with its agent and the time. A clock lists, for some agents, the time before which their
// accesses are known. An agent is a process, a whole sub-group or group, or an asynchronous copy, so a barrier adds
// one entry however many meet at it. Fences order only the address spaces that they name, so times are kept by channel.
//
// A release puts a clock where each scope that includes the releaser can find it. An acquire takes what was left for
// the scopes that include the acquirer. Across groups, an OpenCL 1.x fence passes on the volatile channel only.
#pragma once

#include <array>
#include <boost/container/flat_map.hpp>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "semantics/processes.h"

namespace clverify::checker {

// A group's linear id, then 16 bits that say who in it.
using Agent = uint64_t;
inline constexpr uint32_t kFirstSubGroup = 0x4000;  // plus the sub-group's first member
inline constexpr uint32_t kFirstCopy = 0x8000;      // plus the index in Group::pending_copies
inline constexpr uint32_t kWholeGroup = 0xFFFF;

constexpr Agent agent_of(uint64_t group, uint32_t who) { return group << 16 | who; }
constexpr uint64_t group_of(Agent agent) { return agent >> 16; }
constexpr uint32_t member_of(Agent agent) { return agent & kWholeGroup; }
constexpr bool is_copy(Agent agent) { return member_of(agent) >= kFirstCopy && member_of(agent) != kWholeGroup; }

// Volatile is global memory again, for pairs of accesses that are both volatile or atomic.
enum class Channel : uint8_t { Local, Global, Volatile, Image };
inline constexpr size_t kChannelCount = 4;

using Channels = unsigned;
inline constexpr Channels kAllChannels = (1U << kChannelCount) - 1;
constexpr Channels only(Channel channel) { return 1U << static_cast<unsigned>(channel); }

// Immutable entries, so that the members of a group share one clock after a barrier.
class Clock {
 public:
  struct Entry {
    Agent agent = 0;
    std::array<uint32_t, kChannelCount> times{};

    bool operator==(const Entry&) const = default;
  };

  Clock() = default;
  Clock(Agent agent, uint32_t time);

  uint32_t time_of(Agent agent, Channel channel) const;
  void join(const Clock& other, Channels channels = kAllChannels);
  void meet(const Clock& other);
  std::span<const Entry> entries() const { return entries_ ? std::span(*entries_) : std::span<const Entry>(); }
  bool shares_with(const Clock& other) const { return entries_ == other.entries_; }

 private:
  std::shared_ptr<const std::vector<Entry>> entries_;  // by agent
};

class HappensBefore {
 public:
  // With a `sub_group_size` of 0, nothing has sub-group scope. Without fences, relaxed reads need not be remembered.
  explicit HappensBefore(unsigned sub_group_size = 0, bool has_fences = false)
      : sub_group_size_(sub_group_size), has_fences_(has_fences) {}

  uint32_t now() const { return now_; }
  bool knows(Agent agent, Agent earlier, uint32_t time, Channel channel) const;
  bool share_scope(Agent a, Agent b, ir::Scope scope) const { return instance(a, scope) == instance(b, scope); }

  // The processes whose accesses a clock's entry for `agent` covers.
  std::pair<Agent, Agent> covered_by(Agent agent) const;

  void start_group(uint64_t group, size_t size);
  void end_group(uint64_t group) { groups_.erase(group); }
  void forget(Agent finished) { view(finished) = {}; }
  void forget_object(semantics::ObjectId object);

  void barrier(uint64_t group, semantics::Team team, const ir::Sync& sync);
  void fence(Agent agent, const ir::Sync& sync);
  void read_atomically(Agent agent, semantics::Location location, const ir::Sync& sync, ir::Space space);
  void write_atomically(Agent agent, semantics::Location location, const ir::Sync& sync, ir::Space space,
                        bool also_reads);

  // A copy is ordered after what the whole group knows, and before what follows the wait for it.
  void start_copy(uint64_t group);
  void finish_copy(Agent copy);

  // Orders everything that each of `before` has done before what each of `after` does next.
  void order(std::span<const Agent> before, std::span<const Agent> after, Channels channels = kAllChannels);

  // Equal if the two agree on `digest` of every clock.
  Digest fingerprint(const std::function<Digest(const Clock&)>& digest) const;
  Digest identity_of_clocks(Agent agent) const;  // equal for processes that share all their clocks
  size_t clock_size(Agent agent) const;          // which is what its next acquire or release costs

 private:
  using ByScope = std::array<Clock, 3>;  // sub-group, work-group, device

  struct View {
    Clock known;
    ByScope fenced;  // what its next atomic write hands over, thanks to release fences
    ByScope seen;    // what its atomic reads were handed, for an acquire fence to take
  };

  struct GroupViews {
    std::vector<View> members;
    Clock copies;
  };

  // What the release sequence that ends at one atomic word hands over, for each instance of a scope.
  struct Released {
    boost::container::flat_map<Agent, Clock> clocks;
    std::optional<Agent> sole_releaser;
  };

  const View& view(Agent agent) const { return groups_.at(group_of(agent))->members[member_of(agent)]; }
  View& view(Agent agent);
  Agent instance(Agent agent, ir::Scope scope) const;
  Clock snapshot(Agent agent);
  void add_release(Agent agent, ByScope& to, ir::Scope scope, Channels channels);
  size_t narrowest() const { return sub_group_size_ == 0 ? 1 : 0; }

  unsigned sub_group_size_;
  bool has_fences_;
  uint32_t now_ = 0;
  boost::container::flat_map<uint64_t, CopyOnWrite<GroupViews>> groups_;
  boost::container::flat_map<std::pair<semantics::ObjectId, uint64_t>, CopyOnWrite<Released>> released_;
};

bool acquires(ir::Order order);
bool releases(ir::Order order);

}  // namespace clverify::checker
