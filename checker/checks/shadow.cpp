#include "checker/checks/shadow.h"

#include "support/hash.h"

namespace clverify::checker {

void Shadow::take(Page& page, semantics::ObjectId object, uint64_t cell, Records& records) {
  Record& first = page.first[cell % kPageCells];
  if (first.bytes == 0) return;
  records.push_back(std::exchange(first, {}));
  if (!page.others.empty()) {
    std::vector<Record>& others = page.others[cell % kPageCells];
    records.insert(records.end(), others.begin(), others.end());
    others.clear();
  }
  if (!is_summarised_) return;
  for (const Record& record : records) summarise(object, cell, record, false);
}

void Shadow::put(Page& page, semantics::ObjectId object, uint64_t cell, const Records& records) {
  Record& first = page.first[cell % kPageCells];
  for (const Record& record : records) {
    if (record.bytes == 0) continue;
    if (is_summarised_) summarise(object, cell, record, true);
    if (first.bytes == 0) {
      first = record;
    } else {
      page.others.resize(kPageCells);
      page.others[cell % kPageCells].push_back(record);
    }
  }
}

void Shadow::summarise(semantics::ObjectId object, uint64_t cell, const Record& record, bool is_added) {
  const AccessMode mode = record.mode;
  const uint64_t hash =
      hash_of(object, cell, record.agent, record.bytes, mode.writes, mode.is_atomic, mode.is_volatile, mode.scope);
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
    for (auto& [number, page] : pages->second.edit()) {
      for (uint64_t cell = number * kPageCells; cell < (number + 1) * kPageCells; ++cell) {
        Records dropped;
        take(page.edit(), object, cell, dropped);
      }
    }
  }
  objects_.erase(pages);
}

bool Shadow::has_records_of(Agent agent) const {
  const auto epoch = epochs_->lower_bound({agent, 0, Channel::Local});
  return epoch != epochs_->end() && std::get<Agent>(epoch->first) == agent;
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
