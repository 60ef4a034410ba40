// All the objects of a running program. Copying it is cheap, and copies do not affect each other.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "semantics/contents.h"
#include "support/copy_on_write.h"

namespace clverify::semantics {

struct ImageShape {
  uint64_t width = 1;
  uint64_t height = 1;
  uint64_t depth = 1;
  uint32_t channel_order = 0;  // CL_RGBA, ...
  uint32_t channel_type = 0;   // CL_FLOAT, ...
};

// A pipe's object holds two I64 counts, of packets reserved for reading and for writing, then a ring of packets.
struct PipeShape {
  static constexpr uint64_t kHeaderBytes = 16;

  uint64_t packet_bytes = 0;
  uint64_t capacity = 0;
};

struct Object {
  std::string name;
  const ir::Type* type = nullptr;  // of the variable, or of one element if `is_buffer`; null for plain bytes
  bool is_buffer = false;
  SourceRange origin;
  ir::Space space = ir::Space::Generic;
  std::optional<uint64_t> size;  // a buffer of unknown length also has bytes before offset 0
  Contents contents;
  bool is_live = true;
  bool is_recyclable = false;  // no pointer to it can outlive it
  bool is_readable = true;
  bool is_writable = true;
  uint32_t global = ir::kNone;  // if this is one of the module's globals

  // A sub-buffer or a mapping has no bytes of its own.
  ObjectId view_of = kNoObject;
  uint64_t view_offset = 0;

  std::optional<ImageShape> image;  // an image without one has an unknown size
  std::optional<PipeShape> pipe;

  bool holds(uint64_t offset, uint64_t bytes) const {
    return is_live && (!size || (offset <= *size && bytes <= *size - offset));
  }

  // The user's name for some bytes: "tile[3].x".
  std::string describe(uint64_t offset, uint64_t bytes) const;
};

// Functions have addresses but no objects: function `n` of a module is at the start of object kFirstFunction + n.
inline constexpr ObjectId kFirstFunction = ObjectId{1} << 22;

// Where a pointer's bytes really are, once views are followed.
struct Location {
  ObjectId object = kNoObject;
  uint64_t offset = 0;
};

class Memory {
 public:
  Memory();

  ObjectId add(Object object);

  // Later accesses are out of bounds. The id may be recycled only if no pointer to the object can remain.
  void release(ObjectId id, bool may_recycle = false);

  size_t object_count() const { return count_; }
  const Object& operator[](ObjectId id) const { return *slot(id < count_ ? id : kNoObject); }
  Object& edit(ObjectId id);
  bool shares(const Memory& other, ObjectId id) const;  // neither copy has changed that object

  Location locate(Value pointer) const;

  // For concrete pointers to bytes that exist. Pointers are stored as their addresses.
  Loaded load(Context& context, Value pointer, ir::Scalar type) const;
  void store(Context& context, Value pointer, ir::Scalar type, Value value, Tag tag);
  void copy(Value destination, Value source, uint64_t bytes);
  void fill(Value destination, uint64_t bytes, Run run);  // the run's position 0 is at `destination`

 private:
  // Copies share shelves, so a host that has left many dead objects behind is still cheap to copy.
  static constexpr ObjectId kShelfSize = 64;
  using Shelf = std::array<std::shared_ptr<Object>, kShelfSize>;

  const std::shared_ptr<Object>& slot(ObjectId id) const { return (*shelves_[id / kShelfSize])[id % kShelfSize]; }
  std::shared_ptr<Object>& own_slot(ObjectId id) { return shelves_.at(id / kShelfSize).edit()[id % kShelfSize]; }

  std::vector<CopyOnWrite<Shelf>> shelves_;
  ObjectId count_ = 0;
  std::vector<ObjectId> recyclable_;
};

}  // namespace clverify::semantics
