// Mapping and unmapping buffers, images and SVM.
//
// A map copies the device's bytes to the host, and the unmap of a mapping for writing copies them back, as on a device
// with its own memory. They go to the host pointer if the memory object uses one, and otherwise to a new object that
// ends with the mapping. SVM is one object on both sides, so there only the ownership changes.
#include <algorithm>

#include "models/opencl/images.h"

namespace clverify::models::opencl {

using semantics::Value;

namespace {

Span span_of(const semantics::Memory& memory, Value start, uint64_t bytes) {
  const semantics::Location location = memory.locate(start);
  return {location.object, {location.offset, location.offset + bytes}};
}

// Hosts that pass no flags get, from drivers, a mapping for both.
uint64_t map_flags(uint64_t flags) {
  require(flags <= (CL_MAP_READ | CL_MAP_WRITE) || flags == CL_MAP_WRITE_INVALIDATE_REGION, CL_INVALID_VALUE,
          "{:#x} are not flags of a mapping", flags);
  return flags != 0 ? flags : CL_MAP_READ | CL_MAP_WRITE;
}

bool shares_bytes(const semantics::Memory& memory, const Mapping& mapping) {
  return memory.locate(mapping.on_device.region.start).object == mapping.host.object;
}

// The map makes that object and the unmap ends it, so a transfer that is given the mapped pointer must come between.
std::vector<semantics::Footprint> own_object_written(const semantics::Memory& memory, const Mapping& mapping) {
  if (!mapping.has_own_object) return {};
  return {writing(memory, Region::linear(mapping.on_host.start, mapping.on_host.span()))};
}

Effects perform_map(State& state, Call& call, uint64_t serial) {
  Mapping& mapping = state.shared.mappings.at(serial);
  mapping.has_started = true;
  semantics::Memory& memory = call.memory();
  const bool keeps_contents = mapping.flags != CL_MAP_WRITE_INVALIDATE_REGION;
  semantics::Footprint footprint = reading(memory, mapping.on_device.region);
  if (mapping.writes()) footprint.may_write = footprint.sure_write = footprint.may_read;
  if (!keeps_contents) footprint.may_read = footprint.sure_read = {};
  if (keeps_contents && !shares_bytes(memory, mapping)) {
    check_host_region(call, mapping.on_host, false);
    perform_transfer(call, {mapping.on_host, true}, mapping.on_device);
  }
  return {{std::move(footprint)}, own_object_written(memory, mapping)};
}

Effects perform_unmap(State& state, Call& call, uint64_t serial) {
  const Mapping mapping = std::move(state.shared.mappings.extract(serial).mapped());
  semantics::Memory& memory = call.memory();
  if (mapping.writes() && !shares_bytes(memory, mapping)) {
    check_host_region(call, mapping.on_host, false);
    perform_transfer(call, mapping.on_device, {mapping.on_host, true});
  }
  Effects effects{{(mapping.writes() ? writing : reading)(memory, mapping.on_device.region)},
                  own_object_written(memory, mapping)};
  if (mapping.has_own_object) memory.release(mapping.host.object);
  return effects;
}

Value submit_map(Request& request, Enqueue& enqueue, Mapping mapping, bool blocks) {
  SharedMemory& shared = request.state.shared;
  const uint64_t serial = shared.next_mapping++;
  mapping.actor = request.actor();
  mapping.host = span_of(request.call.memory(), mapping.on_host.start, mapping.on_host.span());
  Mapping& added = shared.mappings.emplace(serial, std::move(mapping)).first->second;
  const auto perform = [serial](State& state, Call& call, const Order& /*after*/) {
    return perform_map(state, call, serial);
  };
  added.ready = enqueue.submit({request.actor(), perform, Command::Purpose::Mapping});
  if (blocks && enqueue.block_on(added.ready) != kSuccess) {
    shared.mappings.erase(serial);
    reject(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "an event that it waits for has an error status");
  }
  return added.on_host.start;
}

// `on_host` has no start yet unless the memory object uses a host pointer.
Value map_memory(Request& request, Enqueue& enqueue, const MemoryObject& memory, const End& on_device, Region on_host) {
  semantics::Memory& objects = request.call.memory();
  Mapping mapping{memory.handle, map_flags(request.number(3)), on_device, on_host};
  require_host_access(memory, (mapping.flags & CL_MAP_READ) != 0 && request.has(3), mapping.writes());
  for (const auto& [serial, other] : request.state.shared.mappings) {
    if (other.is_unmapped || !(other.writes() || mapping.writes())) continue;
    if (!overlap(objects, other.on_device.region, on_device.region)) continue;
    throw Rejection{CL_INVALID_OPERATION,
                    "the region overlaps one that is mapped, and one of them is for writing",
                    {{other.actor.site.place(), "the other is mapped here"}}};
  }
  mapping.whole = span_of(objects, memory.at(0), objects[memory.object].size.value_or(0));
  mapping.has_own_object = memory.host_pointer.is_null();
  if (mapping.has_own_object) {
    semantics::Object object = device_storage(request, on_host.span(), 0);
    object.space = ir::Space::Generic;
    mapping.on_host.start = Value::pointer(objects.add(std::move(object)));
  }
  return submit_map(request, enqueue, std::move(mapping), request.has(2));
}

Value map_buffer(Request& request) {
  Enqueue enqueue(request, CL_COMMAND_MAP_BUFFER);
  const MemoryObject& buffer = buffer_argument(request, enqueue, 1);
  const Region region = buffer_range(buffer, request.number(4), request.number(5));
  require(request.has(5), CL_INVALID_VALUE, "the size is 0");
  const Region on_host = Region::linear(offset_by(buffer.host_pointer, request.number(4)), request.number(5));
  return map_memory(request, enqueue, buffer, {region}, on_host);
}

Value map_image(Request& request) {
  Enqueue enqueue(request, CL_COMMAND_MAP_IMAGE);
  const MemoryObject& image = image_argument(request, enqueue, 1);
  const ImageBox box = image_box(request, image, 4, 5);
  require(request.has(6), CL_INVALID_VALUE, "`image_row_pitch` is null");
  require(request.has(7) || !has_slices(image.type), CL_INVALID_VALUE, "`image_slice_pitch` is null");
  const ImageLayout& layout = box.layout;
  const uint64_t offset = offset_of({box.origin[0] * layout.element_bytes, box.origin[1], box.origin[2]},
                                    layout.row_pitch, layout.slice_pitch);
  const Region on_host = box.elements(offset_by(image.host_pointer, offset), layout.row_pitch, layout.slice_pitch);
  const Value pointer = map_memory(request, enqueue, image, box.end(), on_host);
  request.put(6, ir::Scalar::I64, layout.row_pitch);
  request.put(7, ir::Scalar::I64, reported_slice_pitch(image.type, layout.row_pitch, layout.slice_pitch));
  return pointer;
}

Value submit_unmap(Request& request, Enqueue& enqueue, Handle owner, Value pointer) {
  State& state = request.state;
  auto& mappings = state.shared.mappings;
  const auto found = std::find_if(mappings.rbegin(), mappings.rend(), [&](const auto& entry) {
    return entry.second.owner == owner && entry.second.on_host.start == pointer && !entry.second.is_unmapped;
  });
  require(found != mappings.rend(), CL_INVALID_VALUE, "the pointer is not that of a mapping of this memory");
  found->second.is_unmapped = true;
  if (is_known_complete(state, found->second.ready)) enqueue.follow(found->second.ready);
  if (found->second.has_own_object) state.shared.unmapped_at.emplace(pointer.object, request.call.range());
  const auto perform = [serial = found->first](State& later, Call& call, const Order& /*after*/) {
    if (!later.shared.mappings.at(serial).has_started) {
      throw Unsupported(call.range().place(), "an unmap that can run before its map is not modelled");
    }
    return perform_unmap(later, call, serial);
  };
  return enqueue.submit({request.actor(), perform, Command::Purpose::Mapping}, false);
}

Value unmap_memory(Request& request) {
  Enqueue enqueue(request, CL_COMMAND_UNMAP_MEM_OBJECT);
  const auto& memory = enqueue.get<MemoryObject>(request[1]);
  require(memory.type != CL_MEM_OBJECT_PIPE, CL_INVALID_MEM_OBJECT, "a pipe cannot be mapped");
  return submit_unmap(request, enqueue, memory.handle, request[2]);
}

// Mapping fine-grained SVM does nothing.
bool is_fine_grained(const Request& request, const Enqueue& enqueue, Value pointer) {
  require(!pointer.is_null(), CL_INVALID_VALUE, "the pointer is null");
  return svm_allocation(request, pointer, enqueue.queue().context).is_fine_grained;
}

Value map_svm(Request& request) {
  Enqueue enqueue(request, CL_COMMAND_SVM_MAP);
  require(request.has(4), CL_INVALID_VALUE, "the size is 0");
  const Region region = Region::linear(request[3], request.number(4));
  Mapping mapping{0, map_flags(request.number(2)), {region}, region};
  if (is_fine_grained(request, enqueue, region.start)) return enqueue.submit({request.actor()}, request.has(1));
  check_host_region(request.call, region, false);
  mapping.whole = {region.start.object, {0, request.call.memory()[region.start.object].size.value_or(0)}};
  submit_map(request, enqueue, std::move(mapping), request.has(1));
  return kSuccess;
}

Value unmap_svm(Request& request) {
  Enqueue enqueue(request, CL_COMMAND_SVM_UNMAP);
  if (is_fine_grained(request, enqueue, request[1])) return enqueue.submit({request.actor()}, false);
  return submit_unmap(request, enqueue, 0, request[1]);
}

constexpr std::array kMappingFunctions{
    ApiFunction{"clEnqueueMapBuffer", map_buffer, 10, Role::Enqueues, ApiFunction::Result::Object},
    ApiFunction{"clEnqueueMapImage", map_image, 12, Role::Enqueues, ApiFunction::Result::Object},
    ApiFunction{"clEnqueueUnmapMemObject", unmap_memory, 6, Role::Enqueues},
    ApiFunction{"clEnqueueSVMMap", map_svm, 8, Role::Enqueues},
    ApiFunction{"clEnqueueSVMUnmap", unmap_svm, 5, Role::Enqueues},
};

}  // namespace

std::span<const ApiFunction> mapping_functions() { return kMappingFunctions; }

}  // namespace clverify::models::opencl
