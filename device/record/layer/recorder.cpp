#include "device/record/layer/recorder.h"

#include <array>
#include <cstring>
#include <sstream>

#include "models/opencl/device_facts.h"

namespace clverify::device {
namespace {

constexpr uint64_t kMostRecordedBytes = uint64_t{64} << 20;
constexpr uint64_t kMostArgumentBytes = uint64_t{64} << 10;

Record handle_text(uint64_t handle) {
  if (handle == 0) return nullptr;
  std::ostringstream text;
  text << std::showbase << std::hex << handle;
  return text.str();
}

Record address_record(uint64_t address) { return address != 0 ? Record{{"address", address}} : Record(); }

Record bytes_record(uint64_t address, uint64_t size) {
  return {{"bytes", to_base64({pointer_from<const char>(address), size <= kMostArgumentBytes ? size : 0})}};
}

template <class Describe>
Record list_of(uint64_t address, uint64_t count, Describe describe) {
  Record list = Record::array();
  for (uint64_t i = 0; i < count; ++i) list.push_back(describe(pointer_from<const uint64_t>(address)[i], i));
  return list;
}

Record numbers_of(uint64_t address, uint64_t count) {
  return list_of(address, count, [](uint64_t word, uint64_t /*index*/) { return word; });
}

Record properties_of(uint64_t address) {
  uint64_t count = 0;
  while (pointer_from<const uint64_t>(address)[count] != 0) count += 2;
  return numbers_of(address, count + 1);
}

Record text_record(uint64_t address) {
  return address != 0 ? Record{{"text", pointer_from<const char>(address)}} : Record();
}

}  // namespace

Recorder::Recorder(const cl_icd_dispatch& driver, const char* path) : next_(driver), writer_(path) {
  writer_.write({{"started", true}});
}

Record Recorder::describe(char letter, Words arguments, size_t index) {
  const uint64_t word = arguments[index];
  if (letter == 'n') return word;
  if (word == 0) return nullptr;
  const auto list = [&](auto describe_one) {
    return list_of(word, arguments[index - 1], [&](uint64_t entry, uint64_t /*index*/) { return describe_one(entry); });
  };
  switch (letter) {
    case 'h':
      return handle_text(word);
    case 'd':
      return "device";
    case 'a':
      return address_record(word);
    case 's':
      return text_record(word);
    case 'e':
    case 'o':
      return "result";
    case 'x':
      return "callback";
    case 't':
    case 'r':
    case 'w':
      return numbers_of(word, letter == 't' ? 3 : letter == 'r' ? 2 : arguments[2] <= 3 ? arguments[2] : 0);
    case 'p':
      return properties_of(word);
    case 'i': {
      Record words = numbers_of(word, offsetof(cl_image_desc, buffer) / sizeof(uint64_t));
      words.push_back(handle_text(reinterpret_cast<uintptr_t>(pointer_from<const cl_image_desc>(word)->buffer)));
      return words;
    }
    case 'f':
    case 'c':
      return bytes_record(word, letter == 'f' ? sizeof(cl_image_format) : sizeof(cl_uint4));
    case 'v':
    case 'V':
      return bytes_record(word, arguments[letter == 'v' ? index - 1 : index + 1]);
    case 'H':
      return list(handle_text);
    case 'D':
      return list([](uint64_t /*device*/) { return "device"; });
    case 'A':
      return list(address_record);
    case 'N':
      return list_of(word, arguments[4], [](uint64_t name, uint64_t /*index*/) { return text_record(name); });
    case 'S':
      return list_of(word, arguments[1], [&](uint64_t string, uint64_t i) -> Record {
        if (string == 0) return nullptr;
        const uint64_t length = arguments[3] != 0 ? pointer_from<const size_t>(arguments[3])[i] : 0;
        const char* text = pointer_from<const char>(string);
        return {{"data", writer_.write_data({text, strnlen(text, length != 0 ? length : SIZE_MAX)})}};
      });
    case 'B':
      return Record::array({Record{{"text", "a binary"}}});
    case 'L':
      return Record::array({1});
    default:
      return nullptr;
  }
}

Record Recorder::snapshot(HostBytes bytes) {
  if (bytes.address == 0 || bytes.size == 0) return nullptr;
  Record memory{{"address", bytes.address}, {"size", bytes.size}};
  if (bytes.size <= kMostRecordedBytes)
    memory["data"] = writer_.write_data({pointer_from<const char>(bytes.address), bytes.size});
  return memory;
}

uint64_t Recorder::start(const Signature& signature, Words arguments) {
  Record described = Record::array();
  for (size_t i = 0; i < signature.arguments.size(); ++i)
    described.push_back(describe(signature.arguments[i], arguments, i));
  Record memory;
  if (signature.name.find("Unmap") != std::string_view::npos) {
    const std::lock_guard lock(mutex_);
    if (const auto mapping = written_mappings_.extract(arguments[signature.arguments.find('a')]))
      memory = snapshot(mapping.mapped());
  }
  return writer_.write_call(signature.name, std::move(described), std::move(memory));
}

void Recorder::finish(const Signature& signature, Words arguments, uint64_t number, cl_int code, uint64_t result) {
  Record record{{"returns", number}, {"code", code}};
  if (code == CL_SUCCESS) {
    if (result != 0) record["result"] = handle_text(result);
    if (const size_t event = signature.arguments.find('e'); event != std::string_view::npos && arguments[event] != 0) {
      record["event"] = handle_text(*pointer_from<const uint64_t>(arguments[event]));
    }
    if (signature.uploads != nullptr) {
      if (Record memory = snapshot(signature.uploads(*this, arguments, result)); !memory.is_null())
        record["memory"] = std::move(memory);
    }
    if (const HostBytes mapped = signature.maps != nullptr ? signature.maps(*this, arguments, result) : HostBytes();
        mapped.size != 0) {
      const std::lock_guard lock(mutex_);
      written_mappings_[mapped.address] = mapped;
    }
    if (signature.name == "clEnqueueMapImage") {
      record["pitches"] = {*pointer_from<const size_t>(arguments[6]),
                           arguments[7] != 0 ? *pointer_from<const size_t>(arguments[7]) : 0};
    }
  }
  writer_.write(std::move(record));
}

void Recorder::imply(const Signature& signature, std::initializer_list<uint64_t> arguments, uint64_t result) {
  const Words words(arguments.begin(), arguments.size());
  finish(signature, words, start(signature, words), CL_SUCCESS, result);
}

void Recorder::describe_device(cl_device_id device) {
  using Form = models::opencl::DeviceFact::Form;
  std::call_once(device_is_described_, [&] {
    Record facts = Record::object();
    for (const models::opencl::DeviceFact& fact : models::opencl::device_facts()) {
      std::array<uint64_t, 3> value{};
      const bool is_limit = fact.code > CL_DEVICE_TYPE && fact.form <= Form::Sizes;
      const size_t size = fact.form == Form::Uint    ? sizeof(cl_uint)
                          : fact.form == Form::Ulong ? sizeof(cl_ulong)
                                                     : sizeof value;
      if (!is_limit || next_.clGetDeviceInfo(device, fact.code, size, value.data(), nullptr) != CL_SUCCESS) continue;
      facts[std::string(fact.name)] = fact.form == Form::Sizes ? Record(value) : Record(value[0]);
    }
    writer_.write({{"device", std::move(facts)}});
  });
}

}  // namespace clverify::device
