#include "checker/checks/happens_before.h"

#include <algorithm>

namespace clverify::checker {
namespace {

constexpr size_t kDeviceScope = 2;
constexpr Agent kWholeDevice = UINT64_MAX;
constexpr Channels kGlobalChannels = only(Channel::Global) | only(Channel::Volatile);

// ByScope's indices below this one lie within the scope.
size_t reach_of(ir::Scope scope) { return static_cast<size_t>(scope); }
ir::Scope scope_at(size_t index) { return static_cast<ir::Scope>(index + 1); }

Channels fenced_channels(const ir::Sync& sync) {
  return (sync.fences_local ? only(Channel::Local) : 0) | (sync.fences_global ? kGlobalChannels : 0) |
         (sync.fences_images ? only(Channel::Image) : 0);
}

// An atomic orders its own address space, and both if it is sequentially consistent.
Channels ordered_channels(const ir::Sync& sync, ir::Space space) {
  if (sync.order == ir::Order::SequentiallyConsistent) return only(Channel::Local) | kGlobalChannels;
  return space == ir::Space::Local ? only(Channel::Local) : kGlobalChannels;
}

}  // namespace

bool acquires(ir::Order order) { return order != ir::Order::Relaxed && order != ir::Order::Release; }
bool releases(ir::Order order) { return order != ir::Order::Relaxed && order != ir::Order::Acquire; }

Clock::Clock(Agent agent, uint32_t time)
    : entries_(std::make_shared<const std::vector<Entry>>(1, Entry{agent, {time, time, time, time}})) {}

uint32_t Clock::time_of(Agent agent, Channel channel) const {
  const std::span<const Entry> all = entries();
  const auto entry = std::partition_point(all.begin(), all.end(), [&](const Entry& e) { return e.agent < agent; });
  return entry != all.end() && entry->agent == agent ? entry->times[static_cast<size_t>(channel)] : 0;
}

void Clock::join(const Clock& other, Channels channels) {
  if (!other.entries_ || shares_with(other) || channels == 0) return;
  const std::span<const Entry> own = entries();
  std::vector<Entry> joined;
  joined.reserve(own.size() + other.entries_->size());
  auto next = own.begin();
  for (const Entry& theirs : *other.entries_) {
    while (next != own.end() && next->agent < theirs.agent) joined.push_back(*next++);
    Entry entry = next != own.end() && next->agent == theirs.agent ? *next++ : Entry{theirs.agent};
    for (size_t c = 0; c < kChannelCount; ++c) {
      if ((channels >> c & 1) != 0) entry.times[c] = std::max(entry.times[c], theirs.times[c]);
    }
    if (entry != Entry{theirs.agent}) joined.push_back(entry);
  }
  joined.insert(joined.end(), next, own.end());
  if (std::equal(joined.begin(), joined.end(), own.begin(), own.end())) return;
  entries_ = joined == *other.entries_ ? other.entries_ : std::make_shared<const std::vector<Entry>>(std::move(joined));
}

void Clock::meet(const Clock& other) {
  if (!entries_ || shares_with(other)) return;
  std::vector<Entry> common = *entries_;
  for (Entry& entry : common) {
    for (size_t c = 0; c < kChannelCount; ++c) {
      entry.times[c] = std::min(entry.times[c], other.time_of(entry.agent, static_cast<Channel>(c)));
    }
  }
  entries_ = std::make_shared<const std::vector<Entry>>(std::move(common));
}

HappensBefore::View& HappensBefore::view(Agent agent) {
  std::vector<View>& members = groups_.at(group_of(agent)).edit().members;
  if (member_of(agent) >= members.size()) members.resize(member_of(agent) + 1);
  return members[member_of(agent)];
}

Agent HappensBefore::instance(Agent agent, ir::Scope scope) const {
  if (scope == ir::Scope::Device) return kWholeDevice;
  if (scope == ir::Scope::WorkGroup) return agent_of(group_of(agent), kWholeGroup);
  if (scope == ir::Scope::WorkItem || sub_group_size_ == 0) return agent;
  return agent - member_of(agent) % sub_group_size_ + kFirstSubGroup;
}

std::pair<Agent, Agent> HappensBefore::covered_by(Agent agent) const {
  if (member_of(agent) == kWholeGroup) return {agent - kWholeGroup, agent - kWholeGroup + kFirstSubGroup};
  if (member_of(agent) < kFirstSubGroup || is_copy(agent)) return {agent, agent + 1};
  return {agent - kFirstSubGroup, agent - kFirstSubGroup + sub_group_size_};
}

bool HappensBefore::knows(Agent agent, Agent earlier, uint32_t time, Channel channel) const {
  if (agent == earlier) return true;
  const Clock& known = is_copy(agent) ? groups_.at(group_of(agent))->copies : view(agent).known;
  const auto covers = [&](ir::Scope scope) { return time < known.time_of(instance(earlier, scope), channel); };
  if (is_copy(earlier)) return covers(ir::Scope::WorkItem);
  return covers(ir::Scope::WorkGroup) || covers(ir::Scope::WorkItem) ||
         (sub_group_size_ != 0 && covers(ir::Scope::SubGroup));
}

void HappensBefore::start_group(uint64_t group, size_t size) { groups_[group].edit().members.resize(size); }

void HappensBefore::forget_object(semantics::ObjectId object) {
  released_.erase(released_.lower_bound({object, 0}), released_.lower_bound({object + 1, 0}));
}

Clock HappensBefore::snapshot(Agent agent) {
  Clock clock(agent, ++now_);
  clock.join(view(agent).known);
  return clock;
}

void HappensBefore::add_release(Agent agent, ByScope& to, ir::Scope scope, Channels channels) {
  const Clock done = snapshot(agent);
  for (size_t s = narrowest(); s < reach_of(scope); ++s) to[s].join(done, channels);
}

void HappensBefore::barrier(uint64_t group, semantics::Team team, const ir::Sync& sync) {
  // A barrier whose memory scope is wider than its participants is also a fence for those outside.
  ir::Sync outer = sync;
  outer.is_legacy = false;
  const auto fence_all = [&](ir::Order order) {
    outer.order = order;
    if (!has_fences_ || sync.scope <= sync.participants) return;
    for (uint32_t member = team.begin; member < team.end; ++member) fence(agent_of(group, member), outer);
  };
  fence_all(ir::Order::Acquire);

  const std::span views = std::span(groups_.at(group).edit().members).subspan(team.begin, team.size());
  Clock common(instance(agent_of(group, team.begin), sync.participants), ++now_);
  for (size_t i = 0; i < views.size(); ++i) {
    if (i == 0 || !views[i].known.shares_with(views[i - 1].known)) common.join(views[i].known);
  }
  std::optional<Clock> before;
  for (size_t i = 0; i < views.size(); ++i) {
    if (before && views[i].known.shares_with(*before)) {
      views[i].known = views[i - 1].known;
    } else {
      before = views[i].known;
      views[i].known.join(common, fenced_channels(sync));
    }
  }
  fence_all(ir::Order::Release);
}

void HappensBefore::fence(Agent agent, const ir::Sync& sync) {
  const Channels channels = fenced_channels(sync);
  const Channels across_groups = sync.is_legacy ? channels & only(Channel::Volatile) : 0;
  View& own = view(agent);
  if (acquires(sync.order)) {
    for (size_t s = narrowest(); s < reach_of(sync.scope); ++s) own.known.join(own.seen[s], channels);
    own.known.join(own.seen[kDeviceScope], across_groups);
  }
  if (releases(sync.order)) {
    add_release(agent, own.fenced, sync.scope, channels);
    if (across_groups != 0) own.fenced[kDeviceScope].join(snapshot(agent), across_groups);
  }
}

void HappensBefore::read_atomically(Agent agent, semantics::Location location, const ir::Sync& sync, ir::Space space) {
  const auto released = released_.find({location.object, location.offset});
  if (released == released_.end()) return;
  View& own = view(agent);
  for (size_t s = narrowest(); s <= kDeviceScope; ++s) {
    const auto& clocks = released->second->clocks;
    const auto handed = clocks.find(instance(agent, scope_at(s)));
    if (handed == clocks.end()) continue;
    if (has_fences_) own.seen[s].join(handed->second);
    if (acquires(sync.order) && s < reach_of(sync.scope)) own.known.join(handed->second, ordered_channels(sync, space));
  }
}

void HappensBefore::write_atomically(Agent agent, semantics::Location location, const ir::Sync& sync, ir::Space space,
                                     bool also_reads) {
  // A release sequence goes on through read-modify-writes, and through the stores of the process that began it.
  const std::pair word(location.object, location.offset);
  if (const auto old = released_.find(word); old != released_.end() && !also_reads) {
    if (old->second->sole_releaser != agent) released_.erase(old);
  }
  ByScope handed = view(agent).fenced;
  if (releases(sync.order)) add_release(agent, handed, sync.scope, ordered_channels(sync, space));
  for (size_t s = narrowest(); s <= kDeviceScope; ++s) {
    if (handed[s].entries().empty()) continue;
    Released& released = released_[word].edit();
    const bool is_alone = released.clocks.empty() || released.sole_releaser == agent;
    released.sole_releaser = is_alone ? std::optional(agent) : std::nullopt;
    released.clocks[instance(agent, scope_at(s))].join(handed[s]);
  }
}

void HappensBefore::start_copy(uint64_t group) {
  GroupViews& views = groups_.at(group).edit();
  views.copies = views.members.size() == 1 ? snapshot(agent_of(group, 0)) : views.members.front().known;
  for (size_t i = 1; i < views.members.size(); ++i) views.copies.meet(views.members[i].known);
}

void HappensBefore::finish_copy(Agent copy) {
  const Clock done(copy, ++now_);
  Clock last;
  for (View& member : groups_.at(group_of(copy)).edit().members) {
    member.known.join(done);
    if (std::equal(last.entries().begin(), last.entries().end(), member.known.entries().begin(),
                   member.known.entries().end())) {
      member.known = last;
    }
    last = member.known;
  }
}

void HappensBefore::order(std::span<const Agent> before, std::span<const Agent> after, Channels channels) {
  Clock done;
  for (const Agent agent : before) done.join(snapshot(agent));
  for (const Agent agent : after) view(agent).known.join(done, channels);
}

size_t HappensBefore::clock_size(Agent agent) const {
  const View& own = view(agent);
  return own.known.entries().size() + own.seen[kDeviceScope].entries().size();
}

Digest HappensBefore::identity_of_clocks(Agent agent) const {
  const auto identity = [](const Clock& clock) { return reinterpret_cast<uintptr_t>(clock.entries().data()); };
  const View& own = view(agent);
  Digest hash = identity(own.known);
  for (size_t s = 0; s <= kDeviceScope; ++s) hash = digest_of(hash, identity(own.fenced[s]), identity(own.seen[s]));
  return hash;
}

Digest HappensBefore::fingerprint(const std::function<Digest(const Clock&)>& digest) const {
  boost::container::flat_map<const Clock::Entry*, Digest> digests;
  Digest sum = 0;
  const auto add = [&](const Clock& clock, Digest holder) {
    if (clock.entries().empty()) return;
    const auto [known, is_new] = digests.try_emplace(clock.entries().data());
    if (is_new) known->second = digest(clock);
    if (known->second != 0) sum += digest_of(holder, known->second);
  };
  for (const auto& [group, views] : groups_) {
    for (uint32_t member = 0; member < views->members.size(); ++member) {
      const View& own = views->members[member];
      const Digest holder = Digest{agent_of(group, member)} * 8;
      add(own.known, holder);
      for (size_t s = 0; s <= kDeviceScope; ++s) {
        add(own.fenced[s], holder + 1 + s);
        add(own.seen[s], holder + 4 + s);
      }
    }
  }
  for (const auto& [word, released] : released_) {
    const Digest holder = digest_of(word.first, word.second, released->sole_releaser.value_or(kWholeDevice));
    for (const auto& [scope, clock] : released->clocks) {
      const bool can_be_acquired = scope == kWholeDevice || groups_.contains(group_of(scope));
      if (can_be_acquired) add(clock, digest_of(holder, scope));
    }
  }
  return sum;
}

}  // namespace clverify::checker
