#include "checker/checks/shadow.h"

namespace clverify::checker {
namespace {

template <class T, size_t kSize>
const T* find_element(const PageTable<std::array<T, kSize>>& table, uint64_t index) {
  const std::array<T, kSize>* page = table.find(index / kSize);
  __builtin_prefetch(page);  // an edit follows, and reads the count of owners that lies here
  return page == nullptr ? nullptr : &(*page)[index % kSize];
}

template <class T, size_t kSize>
T& edit_element(PageTable<std::array<T, kSize>>& table, uint64_t index) {
  return table.edit(index / kSize)[index % kSize];
}

}  // namespace

void Shadow::read(semantics::ObjectId object, uint64_t cell, Records& records) const {
  const auto found = objects_.find(object);
  if (found == objects_.end()) return;
  const Cells& cells = *found->second;
  const uint32_t* serial = find_element(cells.serials, cell);
  if (serial == nullptr || *serial == 0) return;
  if (const Record& first = *find_element(cells.first, *serial); first.bytes != 0) records.push_back(first);
  if (const std::vector<Record>* others = find_element(cells.others, *serial)) {
    records.insert(records.end(), others->begin(), others->end());
  }
}

void Shadow::write(semantics::ObjectId object, uint64_t cell, const Records& before, const Records& after) {
  Cells& cells = objects_[object].edit();
  const uint32_t* known = find_element(cells.serials, cell);
  const uint32_t serial = known != nullptr && *known != 0 ? *known : edit_element(cells.serials, cell) = ++cells.count;
  Record& first = edit_element(cells.first, serial);
  first.bytes = 0;
  if (before.size() > 1) edit_element(cells.others, serial).clear();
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
      edit_element(cells.others, serial).push_back(record);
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
  const auto found = objects_.find(object);
  if (found == objects_.end()) return;
  if (is_summarised_) {
    const auto& serials = found->second->serials;
    for (const uint64_t page : serials.numbers()) {
      uint64_t cell = page * serials.find(page)->size();
      for (const uint32_t serial : *serials.find(page)) {
        Records dropped;
        if (serial != 0) read(object, cell, dropped);
        for (const Record& record : dropped) summarise(object, cell, record, false);
        ++cell;
      }
    }
  }
  objects_.erase(found);
}

bool Shadow::has_records_of(Agent agent) const {
  const auto epoch = epochs_->lower_bound({agent, 0, Channel::Local});
  return epoch != epochs_->end() && std::get<Agent>(epoch->first) == agent;
}

size_t Shadow::size() const {
  size_t entries = epochs_->size() / 4;
  for (const auto& [object, cells] : objects_) entries += 2 * (cells->serials.size() + cells->first.size());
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
