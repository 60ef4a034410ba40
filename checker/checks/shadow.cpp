#include "checker/checks/shadow.h"

#include <algorithm>

namespace clverify::checker {

namespace {

constexpr uint64_t kPageCells = 512;

}  // namespace

// Records lie in the order in which their cells were first touched. Scattered accesses then append to a few hot places,
// where an array by cell would miss the cache each time.
struct Shadow::Page {
  std::vector<Record> first;
  std::vector<std::vector<Record>> others;    // beside `first`, as far as any cell has two records
  std::array<uint16_t, kPageCells> places{};  // for each cell, 1 more than its index in those; 0 if it has none
};

void Shadow::read(semantics::ObjectId object, uint64_t cell, Records& records) const {
  const auto pages = objects_.find(object);
  const Page* page = pages == objects_.end() ? nullptr : pages->second->find(cell / kPageCells);
  if (page == nullptr || page->places[cell % kPageCells] == 0) return;
  const size_t index = page->places[cell % kPageCells] - 1;
  if (page->first[index].bytes != 0) records.push_back(page->first[index]);
  if (index < page->others.size())
    records.insert(records.end(), page->others[index].begin(), page->others[index].end());
}

void Shadow::write(semantics::ObjectId object, uint64_t cell, const Records& before, const Records& after) {
  Page& page = objects_[object].edit().edit(cell / kPageCells);
  uint16_t& place = page.places[cell % kPageCells];
  if (place == 0) {
    page.first.emplace_back();
    __builtin_prefetch(page.first.data() + std::min(page.first.size() + 3, page.first.capacity()), 1);
    place = static_cast<uint16_t>(page.first.size());
  }
  Record& first = page.first[place - 1];
  first.bytes = 0;
  if (before.size() > 1) page.others[place - 1].clear();
  for (size_t i = 0; i < after.size(); ++i) {
    const Record& record = after[i];
    if (is_summarised_ && (i >= before.size() || record != before[i])) {
      if (i < before.size()) summarise(object, cell, before[i], false);
      if (record.bytes != 0) summarise(object, cell, record, true);
    }
    if (record.bytes == 0) continue;
    if (first.bytes == 0) {
      first = record;
    } else {
      page.others.resize(std::max<size_t>(page.others.size(), place));
      page.others[place - 1].push_back(record);
    }
  }
}

void Shadow::summarise(semantics::ObjectId object, uint64_t cell, const Record& record, bool is_added) {
  const AccessMode mode = record.mode;
  const unsigned how = record.bytes << 6 | (mode.is_overwritten ? 32 : 0) | static_cast<unsigned>(mode.scope) << 3 |
                       (mode.writes ? 4 : 0) | (mode.is_atomic ? 2 : 0) | (mode.is_volatile ? 1 : 0);
  const Digest hash = digest_of(uint64_t{object} << 16 | how, cell, record.agent);
  auto& epochs = epochs_.edit();
  const auto add = [&](Channel channel) {
    const auto epoch = epochs.try_emplace({record.agent, record.time, channel}).first;
    const Digest term = digest_of(hash, channel);
    epoch->second += is_added ? term : -term;
    if (epoch->second == 0) epochs.erase(epoch);
  };
  add(mode.channel);
  if (mode.channel == Channel::Global && (mode.is_volatile || mode.is_atomic)) add(Channel::Volatile);
}

void Shadow::forget_object(semantics::ObjectId object) {
  const auto pages = objects_.find(object);
  if (pages == objects_.end()) return;
  if (is_summarised_) {
    for (const uint64_t number : pages->second->numbers()) {
      const Page& page = *pages->second->find(number);
      for (uint64_t cell = number * kPageCells; cell < (number + 1) * kPageCells; ++cell) {
        if (page.places[cell % kPageCells] == 0) continue;
        Records dropped;
        read(object, cell, dropped);
        for (const Record& record : dropped) summarise(object, cell, record, false);
      }
    }
  }
  objects_.erase(pages);
}

bool Shadow::has_records_of(Agent agent) const {
  const auto epoch = epochs_->lower_bound({agent, 0, Channel::Local});
  return epoch != epochs_->end() && std::get<Agent>(epoch->first) == agent;
}

size_t Shadow::size() const {
  size_t entries = epochs_->size() / 4;
  for (const auto& [object, pages] : objects_) entries += pages->size() * 4;
  return entries;
}

Digest Shadow::fingerprint(const HappensBefore& order) const {
  const auto known_records = [&](const Clock& clock) {
    Digest sum = 0;
    for (const Clock::Entry& entry : clock.entries()) {
      const auto [first, end] = order.covered_by(entry.agent);
      for (auto epoch = epochs_->lower_bound({first, 0, Channel::Local}); epoch != epochs_->end(); ++epoch) {
        const auto [agent, time, channel] = epoch->first;
        if (agent >= end) break;
        if (time < entry.times[static_cast<size_t>(channel)]) sum += epoch->second;
      }
    }
    return sum;
  };
  Digest all_records = 0;
  for (const auto& [epoch, sum] : *epochs_) all_records += sum;
  return digest_of(all_records, order.fingerprint(known_records));
}

}  // namespace clverify::checker
