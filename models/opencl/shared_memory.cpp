#include "models/opencl/shared_memory.h"

#include <fmt/format.h>

#include <algorithm>

namespace clverify::models::opencl {
namespace {

Diagnostic stale_read(const semantics::Memory& memory, const RangeAccess& read, const Actor& writer) {
  const std::string object = name_of(memory[read.object]);
  Diagnostic diagnostic{Kind::ApiMisuse, fmt::format("{} reads {}, but need not see what {} wrote", read.actor.name(),
                                                     object, writer.name())};
  read.actor.label(diagnostic.labels, "reads " + object);
  writer.label(diagnostic.labels, "writes it");
  diagnostic.notes.push_back({"help",
                              "with CL_MEM_USE_HOST_PTR the device may work on a copy; map the memory object "
                              "while the host uses it, and unmap it afterwards"});
  return diagnostic;
}

}  // namespace

void SharedMemory::Lead::add(const RangeAccess& write) {
  (write.is_sure ? sure : possible).assign(write.range, write.actor);
}

void SharedMemory::Lead::overwrite(const RangeAccess& write) {
  if (write.is_sure) return erase(write.range);
  sure.any_of(write.range, [&](semantics::ByteRange overlap, const Actor& writer) {
    possible.assign(overlap, writer);
    return false;
  });
  sure.erase(write.range);
}

void SharedMemory::Lead::erase(semantics::ByteRange range) {
  sure.erase(range);
  possible.erase(range);
}

std::optional<Fault> SharedMemory::Lead::check_read(const semantics::Memory& memory, const RangeAccess& read) const {
  if (const Actor* writer = sure.find(read.range)) return Fault{stale_read(memory, read, *writer), read.is_sure};
  if (const Actor* writer = possible.find(read.range)) return Fault{stale_read(memory, read, *writer), false};
  return std::nullopt;
}

bool SharedMemory::is_like(const SharedMemory& earlier) const {
  const auto has_same_key = [](const auto& a, const auto& b) { return a.first == b.first; };
  return std::ranges::equal(mappings, earlier.mappings, has_same_key) &&
         std::ranges::equal(svm, earlier.svm, has_same_key) &&
         std::ranges::equal(backings_, earlier.backings_, [](const auto& a, const auto& b) {
           return a.first == b.first && a.second.device_is_ahead == b.second.device_is_ahead &&
                  a.second.host_is_ahead == b.second.host_is_ahead;
         });
}

bool SharedMemory::watches(semantics::ObjectId object) const {
  return svm.contains(object) || unmapped_at.contains(object) ||
         std::any_of(mappings.begin(), mappings.end(), [&](const auto& m) { return m.second.host.object == object; }) ||
         std::any_of(backings_.begin(), backings_.end(), [&](const auto& b) { return b.second.host.object == object; });
}

void SharedMemory::end_mappings(Handle owner, SourceRange site) {
  std::erase_if(mappings, [&](const auto& entry) {
    const Mapping& mapping = entry.second;
    if (mapping.owner != owner || mapping.is_unmapped || !mapping.has_started) return false;
    if (mapping.has_own_object) unmapped_at.emplace(mapping.host.object, site);
    return true;
  });
}

const Mapping* SharedMemory::mapping_at(semantics::ObjectId object, uint64_t offset) const {
  const Mapping* found = nullptr;
  for (const auto& [serial, mapping] : mappings) {
    if (mapping.is_unmapped || !mapping.host.overlaps({object, {offset, offset + 1}})) continue;
    if (found == nullptr || mapping.writes()) found = &mapping;
  }
  return found;
}

std::optional<Diagnostic> SharedMemory::check_unmapped(const semantics::Memory& memory,
                                                       const RangeAccess& access) const {
  for (const auto& [serial, mapping] : mappings) {
    if (!mapping.has_started || !mapping.whole.overlaps({access.object, access.range})) continue;
    if (!access.writes && !mapping.writes()) continue;
    const std::string action = fmt::format("{} {}", access.writes ? "writes" : "reads", name_of(memory[access.object]));
    Diagnostic diagnostic{Kind::ApiMisuse, fmt::format("{} {} while it is mapped", access.actor.name(), action)};
    access.actor.label(diagnostic.labels, action);
    mapping.actor.label(diagnostic.labels, mapping.writes() ? "maps it for writing" : "maps it for reading");
    diagnostic.notes.push_back({"help", "unmap it before this command"});
    return diagnostic;
  }
  return std::nullopt;
}

void SharedMemory::add_backing(semantics::ObjectId device, Span host, bool is_image) {
  std::erase_if(backings_, [&](const auto& old) { return old.second.is_released && old.second.host.overlaps(host); });
  backings_.emplace(device, Backing{host, is_image});
}

void SharedMemory::release_backing(semantics::ObjectId device) {
  const auto backing = backings_.find(device);
  if (backing == backings_.end()) return;
  backing->second.is_released = true;
  if (backing->second.device_is_ahead == Lead()) backings_.erase(backing);
}

std::optional<RangeAccess> SharedMemory::in_backing(const RangeAccess& on_device) const {
  const auto backing = backings_.find(on_device.object);
  if (backing == backings_.end()) return std::nullopt;
  Span host = backing->second.host;
  if (!backing->second.is_image) {
    host.range = {host.range.begin + on_device.range.begin, host.range.begin + on_device.range.end};
  }
  return RangeAccess{on_device.actor, host.object, host.range, on_device.writes, on_device.is_sure};
}

std::optional<Fault> SharedMemory::check_device_read(const semantics::Memory& memory,
                                                     const RangeAccess& on_device) const {
  const std::optional<RangeAccess> on_host = in_backing(on_device);
  if (!on_host) return std::nullopt;
  return backings_.at(on_device.object).host_is_ahead.check_read(memory, *on_host);
}

std::optional<Fault> SharedMemory::check_host_read(const semantics::Memory& memory, const RangeAccess& on_host) const {
  for (const auto& [device, backing] : backings_) {
    if (backing.host.object != on_host.object) continue;
    if (std::optional<Fault> fault = backing.device_is_ahead.check_read(memory, on_host)) return fault;
  }
  return std::nullopt;
}

std::optional<Fault> SharedMemory::check_backing_exists(const semantics::Memory& memory,
                                                        const RangeAccess& on_device) const {
  const std::optional<RangeAccess> on_host = in_backing(on_device);
  if (!on_host || memory[on_host->object].is_live) return std::nullopt;
  const std::string object = name_of(memory[on_host->object]);
  Diagnostic diagnostic{Kind::ApiMisuse,
                        fmt::format("{} uses a memory object whose bytes are in {}, which no longer exists",
                                    on_device.actor.name(), object)};
  on_device.actor.label(diagnostic.labels, "uses " + object);
  diagnostic.notes.push_back(
      {"help", "keep the memory of CL_MEM_USE_HOST_PTR for as long as the memory object, or use CL_MEM_COPY_HOST_PTR"});
  return Fault{std::move(diagnostic), on_device.is_sure};
}

void SharedMemory::outdate_twins(const RangeAccess& on_device) {
  const std::optional<RangeAccess> on_host = in_backing(on_device);
  if (!on_host) return;
  for (auto& [device, twin] : backings_) {
    if (device != on_device.object && twin.host.overlaps({on_host->object, on_host->range}))
      twin.host_is_ahead.add(*on_host);
  }
}

void SharedMemory::on_device_write(const RangeAccess& on_device) {
  const std::optional<RangeAccess> on_host = in_backing(on_device);
  if (!on_host) return;
  Backing& backing = backings_.at(on_device.object);
  backing.host_is_ahead.overwrite(*on_host);
  backing.device_is_ahead.add(*on_host);
}

void SharedMemory::on_host_write(const RangeAccess& on_host) {
  for (auto& [device, backing] : backings_) {
    if (!backing.host.overlaps({on_host.object, on_host.range})) continue;
    backing.device_is_ahead.overwrite(on_host);
    if (mapping_at(on_host.object, on_host.range.begin) == nullptr) backing.host_is_ahead.add(on_host);
  }
}

void SharedMemory::on_refresh(const RangeAccess& on_device) {
  const std::optional<RangeAccess> on_host = in_backing(on_device);
  if (!on_host) return;
  Backing& backing = backings_.at(on_device.object);
  backing.host_is_ahead.erase(on_host->range);
  backing.device_is_ahead.erase(on_host->range);
}

}  // namespace clverify::models::opencl
