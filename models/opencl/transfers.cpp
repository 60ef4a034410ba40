#include "models/opencl/transfers.h"

#include <bit>

#include "models/opencl/texels.h"

namespace clverify::models::opencl {

Effects perform_transfer(Call& call, const End& destination, const End& source) {
  if (destination.format) {
    unpack_texels(call, *destination.format, destination.region, source.region);
  } else if (source.format) {
    pack_texels(call, *source.format, destination.region, source.region);
  } else {
    copy_region(call, destination.region, source.region);
  }
  Effects effects;
  (source.is_on_host ? effects.host : effects.device).push_back(reading(call.memory(), source.region));
  (destination.is_on_host ? effects.host : effects.device).push_back(writing(call.memory(), destination.region));
  return effects;
}

Command transfer(Request& request, const End& destination, const End& source) {
  const auto check_ends = [destination, source](Call& call) {
    if (source.is_on_host) check_host_region(call, source.region, false);
    if (destination.is_on_host) check_host_region(call, destination.region, true);
  };
  check_ends(request.call);
  return {request.actor(), [=, site = request.call.range()](State& /*state*/, Call& call, const Order& /*after*/) {
            // The host may have freed its memory while the command was held back.
            if (call.range() != site) check_ends(call);
            return perform_transfer(call, destination, source);
          }};
}

Command host_transfer(Request& request, const MemoryObject& memory, const End& on_device, const Region& on_host,
                      bool reads) {
  const End host{on_host, true};
  Command command = reads ? transfer(request, host, on_device) : transfer(request, on_device, host);
  const uint64_t offset = on_host.start.bits - memory.host_pointer.bits;
  const bool is_own_memory = !memory.host_pointer.is_null() && on_host.start.object == memory.host_pointer.object &&
                             (memory.image ? offset < memory.size : offset == on_device.region.start.bits);
  if (is_own_memory) command.purpose = Command::Purpose::Refresh;
  return command;
}

Command disjoint_copy(Request& request, const End& destination, const End& source) {
  require(!overlap(request.call.memory(), destination.region, source.region), CL_MEM_COPY_OVERLAP,
          "the source and the destination overlap");
  return transfer(request, destination, source);
}

void require_pattern(semantics::Value pattern, uint64_t pattern_bytes, uint64_t offset, uint64_t bytes) {
  require(!pattern.is_null(), CL_INVALID_VALUE, "the pattern is null");
  require(std::has_single_bit(pattern_bytes) && pattern_bytes <= 128, CL_INVALID_VALUE,
          "the pattern's size, {}, is not a power of two up to 128", pattern_bytes);
  require(offset % pattern_bytes == 0 && bytes % pattern_bytes == 0, CL_INVALID_VALUE,
          "the offset {} and the size {} must be multiples of the pattern's size, {}", offset, bytes, pattern_bytes);
}

Command filling(const Request& request, const End& destination, Filler filler) {
  return {
      request.actor(), [destination, filler = std::move(filler)](State& /*state*/, Call& call, const Order& /*after*/) {
        filler(call, destination.region);
        Effects effects;
        (destination.is_on_host ? effects.host : effects.device).push_back(writing(call.memory(), destination.region));
        return effects;
      }};
}

void require_migration_flags(uint64_t flags) {
  require((flags & ~uint64_t{CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED}) == 0,
          CL_INVALID_VALUE, "{:#x} are not flags of a migration", flags);
}

// With one device nothing moves. The contents are read, or given up.
Command migration(const Request& request, std::vector<Region> regions, uint64_t flags) {
  if ((flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) == 0) {
    return {request.actor(), [regions = std::move(regions)](State& /*state*/, Call& call, const Order& /*after*/) {
              Effects effects;
              for (const Region& region : regions) effects.device.push_back(reading(call.memory(), region));
              return effects;
            }};
  }
  const auto discard = [regions = std::move(regions), site = request.call.range()](State& /*state*/, Call& call,
                                                                                   const Order& /*after*/) {
    Effects effects;
    for (const Region& region : regions) {
      const semantics::Taint taint{semantics::Taint::Cause::Unset, call.memory()[region.start.object].name, site};
      call.memory().fill(region.start, region.span(), semantics::Run::unset(call.context().add_taint(taint)));
      effects.device.push_back(writing(call.memory(), region));
    }
    return effects;
  };
  return {request.actor(), discard, Command::Purpose::Mapping};
}

}  // namespace clverify::models::opencl
