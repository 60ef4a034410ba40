// Which bytes of the host's memory a successful call has read, or has mapped for writing.
#pragma once

#include "device/record/layer/recorder.h"

namespace clverify::device {

template <size_t kAddress, size_t kSize>
HostBytes linear_bytes(const Recorder& /*recorder*/, Words arguments, uint64_t /*result*/) {
  return {arguments[kAddress], arguments[kSize]};
}

HostBytes written_rectangle(const Recorder& recorder, Words arguments, uint64_t result);
HostBytes written_image(const Recorder& recorder, Words arguments, uint64_t result);
HostBytes described_image(const Recorder& recorder, Words arguments, uint64_t result);
HostBytes image_2d(const Recorder& recorder, Words arguments, uint64_t result);
HostBytes image_3d(const Recorder& recorder, Words arguments, uint64_t result);

HostBytes mapped_buffer(const Recorder& recorder, Words arguments, uint64_t result);
HostBytes mapped_image(const Recorder& recorder, Words arguments, uint64_t result);
HostBytes mapped_svm(const Recorder& recorder, Words arguments, uint64_t result);

}  // namespace clverify::device
