// Bytes that host and device take turns to own: mappings, CL_MEM_USE_HOST_PTR memory and SVM.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "models/opencl/api.h"
#include "models/opencl/command_graph.h"
#include "models/opencl/fault.h"
#include "models/opencl/pending_accesses.h"
#include "models/opencl/regions.h"

namespace clverify::models::opencl {

struct Span {
  semantics::ObjectId object = semantics::kNoObject;
  semantics::ByteRange range;

  bool overlaps(const Span& other) const { return object == other.object && range.overlaps(other.range); }
};

// The host may use it from the completion of the map until it enqueues the unmap. The device must keep away from the
// start of the map until the unmap has run.
struct Mapping {
  Handle owner = 0;  // none for SVM
  uint64_t flags = 0;
  End on_device;
  Region on_host;
  Actor actor;
  Span host;
  Span whole;  // on the device: the whole memory object or SVM allocation
  Order ready;
  bool has_own_object = false;
  bool has_started = false;
  bool is_unmapped = false;

  bool writes() const { return flags != CL_MAP_READ; }
};

struct SvmAllocation {
  bool is_fine_grained = false;
  semantics::ObjectId kernel_view = semantics::kNoObject;
  Handle context = 0;
};

class SharedMemory {
 public:
  std::map<uint64_t, Mapping> mappings;  // by a serial number
  uint64_t next_mapping = 0;
  std::map<semantics::ObjectId, SourceRange> unmapped_at;  // for the host objects of past mappings
  std::map<semantics::ObjectId, SvmAllocation> svm;

  bool is_like(const SharedMemory& earlier) const;
  bool watches(semantics::ObjectId object) const;

  // The memory object is deleted, and its mappings with it.
  void end_mappings(Handle owner, SourceRange site);

  // The mapping that holds the first of the bytes. One for writing goes first.
  const Mapping* mapping_at(semantics::ObjectId object, uint64_t offset) const;

  // A command's access to a memory object that is mapped.
  std::optional<Diagnostic> check_unmapped(const semantics::Memory& memory, const RangeAccess& access) const;

  // With CL_MEM_USE_HOST_PTR the device may work on a copy, so each side sees the other's writes only after a map, an
  // unmap, or a transfer between the two. These functions keep track of which side is ahead.
  void add_backing(semantics::ObjectId device, Span host, bool is_image);
  void release_backing(semantics::ObjectId device);
  std::optional<RangeAccess> in_backing(const RangeAccess& on_device) const;
  std::optional<Fault> check_device_read(const semantics::Memory& memory, const RangeAccess& on_device) const;
  std::optional<Fault> check_host_read(const semantics::Memory& memory, const RangeAccess& on_host) const;
  std::optional<Fault> check_backing_exists(const semantics::Memory& memory, const RangeAccess& on_device) const;
  void outdate_twins(const RangeAccess& on_device);  // other memory objects that use the same bytes of the host
  void on_device_write(const RangeAccess& on_device);
  void on_host_write(const RangeAccess& on_host);
  void on_refresh(const RangeAccess& on_device);

 private:
  // The writes of one side that the other need not have seen, by the host's offsets.
  struct Lead {
    RangeMap<Actor> sure;
    RangeMap<Actor> possible;

    bool operator==(const Lead&) const = default;
    void add(const RangeAccess& write);
    void overwrite(const RangeAccess& write);  // by the other side
    void erase(semantics::ByteRange range);
    std::optional<Fault> check_read(const semantics::Memory& memory, const RangeAccess& read) const;
  };

  struct Backing {
    Span host;
    bool is_image = false;  // its bytes on the device do not correspond one to one
    bool is_released = false;
    Lead device_is_ahead;
    Lead host_is_ahead;
  };

  std::map<semantics::ObjectId, Backing> backings_;  // by the device's object
};

}  // namespace clverify::models::opencl
