#include "checker/checks/shadow.h"

#include "support/hash.h"

namespace clverify::checker {

void Shadow::read(semantics::ObjectId object, uint64_t cell, Records& records) const {
  const auto pages = objects_.find(object);
  if (pages == objects_.end()) return;
  const auto shelf = pages->second->find(cell / kShelfCells);
  if (shelf == pages->second->end()) return;
  const PageEntry& entry = shelf->second[cell / kPageCells % kShelfPages];
  if ((entry.occupied >> cell % kPageCells & 1) == 0) return;
  const Page& page = **entry.page;
  records.push_back(page.first[cell % kPageCells]);
  if (page.others.empty()) return;
  const std::vector<Record>& others = page.others[cell % kPageCells];
  records.insert(records.end(), others.begin(), others.end());
}

void Shadow::write(semantics::ObjectId object, uint64_t cell, const Records& before, const Records& after) {
  PageEntry& entry = objects_[object].edit()[cell / kShelfCells][cell / kPageCells % kShelfPages];
  Page& page = (entry.page ? *entry.page : entry.page.emplace()).edit();
  __builtin_prefetch(&page.first[cell % kPageCells], 1);
  const uint64_t bit = uint64_t{1} << cell % kPageCells;
  entry.occupied &= ~bit;
  if (before.size() > 1) page.others[cell % kPageCells].clear();
  for (size_t i = 0; i < after.size(); ++i) {
    const Record& record = after[i];
    if (is_summarised_ && (i >= before.size() || record != before[i])) {
      if (i < before.size()) summarise(object, cell, before[i], false);
      if (record.bytes != 0) summarise(object, cell, record, true);
    }
    if (record.bytes == 0) continue;
    if ((entry.occupied & bit) == 0) {
      entry.occupied |= bit;
      page.first[cell % kPageCells] = record;
    } else {
      page.others.resize(kPageCells);
      page.others[cell % kPageCells].push_back(record);
    }
  }
}

void Shadow::summarise(semantics::ObjectId object, uint64_t cell, const Record& record, bool is_added) {
  const AccessMode mode = record.mode;
  const unsigned how = record.bytes << 6 | (mode.is_overwritten ? 32 : 0) | static_cast<unsigned>(mode.scope) << 3 |
                       (mode.writes ? 4 : 0) | (mode.is_atomic ? 2 : 0) | (mode.is_volatile ? 1 : 0);
  const uint64_t hash = hash_of(uint64_t{object} << 16 | how, cell, record.agent);
  auto& epochs = epochs_.edit();
  const auto add = [&](Channel channel) {
    const auto epoch = epochs.try_emplace({record.agent, record.time, channel}).first;
    const uint64_t term = hash_of(hash, channel);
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
    for (const auto& [number, shelf] : *pages->second) {
      for (uint64_t cell = number * kShelfCells; cell < (number + 1) * kShelfCells; ++cell) {
        if (shelf[cell / kPageCells % kShelfPages].occupied == 0) continue;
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
  for (const auto& [object, pages] : objects_) entries += pages->size() * kShelfPages / 4;
  return entries;
}

uint64_t Shadow::fingerprint(const HappensBefore& order) const {
  const auto known_records = [&](const Clock& clock) {
    uint64_t sum = 0;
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
  uint64_t all_records = 0;
  for (const auto& [epoch, sum] : *epochs_) all_records += sum;
  return hash_of(all_records, order.fingerprint(known_records));
}

}  // namespace clverify::checker
