// Reading, writing, copying and filling images.
#include "models/opencl/images.h"
#include "models/opencl/texels.h"

namespace clverify::models::opencl {

using semantics::Value;

namespace {

template <bool kReads>
Value move_image(Request& request) {
  Enqueue enqueue(request, kReads ? CL_COMMAND_READ_IMAGE : CL_COMMAND_WRITE_IMAGE);
  const MemoryObject& image = image_argument(request, enqueue, 1);
  const ImageBox box = image_box(request, image, 3, 4);
  require(request.has(7), CL_INVALID_VALUE, "the host pointer is null");
  const Region host =
      host_elements(box, image.type, request[7], request.number(5), request.number(6), CL_INVALID_VALUE);
  require_host_access(image, kReads, !kReads);
  return enqueue.submit(host_transfer(request, image, box.end(), host, kReads), request.has(2));
}

Value copy_image(Request& request) {
  Enqueue enqueue(request, CL_COMMAND_COPY_IMAGE);
  const ImageBox source = image_box(request, image_argument(request, enqueue, 1), 3, 5);
  const ImageBox destination = image_box(request, image_argument(request, enqueue, 2), 4, 5);
  require(source.layout.format.image_channel_order == destination.layout.format.image_channel_order &&
              source.layout.format.image_channel_data_type == destination.layout.format.image_channel_data_type,
          CL_IMAGE_FORMAT_MISMATCH, "the images have different formats");
  return enqueue.submit(disjoint_copy(request, {destination.texels()}, {source.texels()}), false);
}

Region packed_in_buffer(const ImageBox& box, const MemoryObject& image, const MemoryObject& buffer, uint64_t offset) {
  require(image.parent != buffer.handle, CL_INVALID_MEM_OBJECT, "the image is made from that buffer");
  const Region elements = box.elements(buffer.at(offset));
  buffer_range(buffer, offset, elements.span());
  return elements;
}

Value copy_image_to_buffer(Request& request) {
  Enqueue enqueue(request, CL_COMMAND_COPY_IMAGE_TO_BUFFER);
  const MemoryObject& image = image_argument(request, enqueue, 1);
  const ImageBox box = image_box(request, image, 3, 4);
  const Region elements = packed_in_buffer(box, image, buffer_argument(request, enqueue, 2), request.number(5));
  return enqueue.submit(transfer(request, {elements}, box.end()), false);
}

Value copy_buffer_to_image(Request& request) {
  Enqueue enqueue(request, CL_COMMAND_COPY_BUFFER_TO_IMAGE);
  const MemoryObject& image = image_argument(request, enqueue, 2);
  const ImageBox box = image_box(request, image, 4, 5);
  const Region elements = packed_in_buffer(box, image, buffer_argument(request, enqueue, 1), request.number(3));
  return enqueue.submit(transfer(request, box.end(), {elements}), false);
}

Value fill_image(Request& request) {
  Enqueue enqueue(request, CL_COMMAND_FILL_IMAGE);
  const ImageBox box = image_box(request, image_argument(request, enqueue, 1), 3, 4);
  require(request.has(2), CL_INVALID_VALUE, "the colour is null");
  return enqueue.submit(filling(request, {box.texels()}, capture_color(request, box.layout.format, request[2])), false);
}

constexpr std::array kImageTransferFunctions{
    ApiFunction{"clEnqueueReadImage", move_image<true>, 11, Role::Enqueues},
    ApiFunction{"clEnqueueWriteImage", move_image<false>, 11, Role::Enqueues},
    ApiFunction{"clEnqueueCopyImage", copy_image, 9, Role::Enqueues},
    ApiFunction{"clEnqueueCopyImageToBuffer", copy_image_to_buffer, 9, Role::Enqueues},
    ApiFunction{"clEnqueueCopyBufferToImage", copy_buffer_to_image, 9, Role::Enqueues},
    ApiFunction{"clEnqueueFillImage", fill_image, 8, Role::Enqueues},
};

}  // namespace

std::span<const ApiFunction> image_transfer_functions() { return kImageTransferFunctions; }

}  // namespace clverify::models::opencl
