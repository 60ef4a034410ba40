// Reading, writing, copying and filling buffers.
#include "models/opencl/memory_objects.h"
#include "models/opencl/transfers.h"

namespace clverify::models::opencl {

using semantics::Triple;
using semantics::Value;

namespace {

Triple rect_extent(Request& request, size_t index) {
  const Triple extent = request.triple(index, "region");
  require(extent[0] > 0 && extent[1] > 0 && extent[2] > 0, CL_INVALID_VALUE,
          "the region is {} by {} by {}, but no size may be 0", extent[0], extent[1], extent[2]);
  return extent;
}

// The row pitch and the slice pitch are consecutive arguments.
Region rect_at(const Request& request, Value base, const Triple& origin, const Triple& extent, size_t pitches) {
  const uint64_t row_pitch = request.has(pitches) ? request.number(pitches) : extent[0];
  require(row_pitch >= extent[0], CL_INVALID_VALUE, "the row pitch {} is less than the width, {} bytes", row_pitch,
          extent[0]);
  const uint64_t slice = offset_of({0, extent[1], 0}, row_pitch, 0);
  const uint64_t slice_pitch = request.has(pitches + 1) ? request.number(pitches + 1) : slice;
  require(slice_pitch >= slice && slice_pitch % row_pitch == 0, CL_INVALID_VALUE,
          "the slice pitch {} must be a multiple of the row pitch {}, and at least {}", slice_pitch, row_pitch, slice);
  return {offset_by(base, offset_of(origin, row_pitch, slice_pitch)), extent, row_pitch, slice_pitch};
}

Region buffer_rect(Request& request, const MemoryObject& buffer, size_t origin, const Triple& extent, size_t pitches) {
  const Region region = rect_at(request, buffer.at(0), request.triple(origin, "origin"), extent, pitches);
  buffer_range(buffer, region.start.bits, region.span());
  return region;
}

template <bool kReads>
Value move_buffer(Request& request) {
  Enqueue enqueue(request, kReads ? CL_COMMAND_READ_BUFFER : CL_COMMAND_WRITE_BUFFER);
  const MemoryObject& buffer = buffer_argument(request, enqueue, 1);
  const Region region = buffer_range(buffer, request.number(3), request.number(4));
  require(request.has(5), CL_INVALID_VALUE, "the host pointer is null");
  require_host_access(buffer, kReads, !kReads);
  const Region host = Region::linear(request[5], request.number(4));
  return enqueue.submit(host_transfer(request, buffer, {region}, host, kReads), request.has(2));
}

template <bool kReads>
Value move_buffer_rect(Request& request) {
  Enqueue enqueue(request, kReads ? CL_COMMAND_READ_BUFFER_RECT : CL_COMMAND_WRITE_BUFFER_RECT);
  const MemoryObject& buffer = buffer_argument(request, enqueue, 1);
  const Triple extent = rect_extent(request, 5);
  const Region region = buffer_rect(request, buffer, 3, extent, 6);
  const Region host = rect_at(request, request[10], request.triple(4, "host_origin"), extent, 8);
  require(request.has(10), CL_INVALID_VALUE, "the host pointer is null");
  require_host_access(buffer, kReads, !kReads);
  return enqueue.submit(host_transfer(request, buffer, {region}, host, kReads), request.has(2));
}

Value copy_buffer(Request& request) {
  Enqueue enqueue(request, CL_COMMAND_COPY_BUFFER);
  const Region source = buffer_range(buffer_argument(request, enqueue, 1), request.number(3), request.number(5));
  const Region destination = buffer_range(buffer_argument(request, enqueue, 2), request.number(4), request.number(5));
  return enqueue.submit(disjoint_copy(request, {destination}, {source}), false);
}

Value copy_buffer_rect(Request& request) {
  Enqueue enqueue(request, CL_COMMAND_COPY_BUFFER_RECT);
  const MemoryObject& from = buffer_argument(request, enqueue, 1);
  const MemoryObject& to = buffer_argument(request, enqueue, 2);
  const Triple extent = rect_extent(request, 5);
  const Region source = buffer_rect(request, from, 3, extent, 6);
  const Region destination = buffer_rect(request, to, 4, extent, 8);
  require(&from != &to || (source.row_pitch == destination.row_pitch && source.slice_pitch == destination.slice_pitch),
          CL_INVALID_VALUE, "a copy within one buffer must have equal pitches");
  return enqueue.submit(disjoint_copy(request, {destination}, {source}), false);
}

Value fill_buffer(Request& request) {
  Enqueue enqueue(request, CL_COMMAND_FILL_BUFFER);
  const Region region = buffer_range(buffer_argument(request, enqueue, 1), request.number(4), request.number(5));
  require_pattern(request[2], request.number(3), request.number(4), request.number(5));
  return enqueue.submit(filling(request, {region}, capture_pattern(request.call, request[2], request.number(3))),
                        false);
}

constexpr std::array kTransferFunctions{
    ApiFunction{"clEnqueueReadBuffer", move_buffer<true>, 9, Role::Enqueues},
    ApiFunction{"clEnqueueWriteBuffer", move_buffer<false>, 9, Role::Enqueues},
    ApiFunction{"clEnqueueReadBufferRect", move_buffer_rect<true>, 14, Role::Enqueues},
    ApiFunction{"clEnqueueWriteBufferRect", move_buffer_rect<false>, 14, Role::Enqueues},
    ApiFunction{"clEnqueueCopyBuffer", copy_buffer, 9, Role::Enqueues},
    ApiFunction{"clEnqueueCopyBufferRect", copy_buffer_rect, 13, Role::Enqueues},
    ApiFunction{"clEnqueueFillBuffer", fill_buffer, 9, Role::Enqueues},
};

}  // namespace

std::span<const ApiFunction> transfer_functions() { return kTransferFunctions; }

}  // namespace clverify::models::opencl
