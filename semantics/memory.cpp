#include "semantics/memory.h"

#include <fmt/core.h>

#include <algorithm>

namespace clverify::semantics {
namespace {

constexpr ObjectId kDeadObjectsCompared = 16;
constexpr size_t kMaxObjects = size_t{1} << 21;

// Further out, an address would be taken for one in the next object.
constexpr int64_t kMaxStoredOffset = (int64_t{1} << 39) - 1;

}  // namespace

std::string Object::describe(uint64_t offset, uint64_t bytes) const {
  const auto signed_offset = static_cast<int64_t>(offset);
  if (type == nullptr || type->size == 0) return offset == 0 ? name : fmt::format("{} + {}", name, signed_offset);
  if (!is_buffer) return name + ir::path_to(*type, signed_offset, bytes);
  const auto stride = static_cast<int64_t>(type->size);
  const int64_t within = (signed_offset % stride + stride) % stride;
  const int64_t index = signed_offset / stride - (signed_offset % stride < 0 ? 1 : 0);
  return fmt::format("{}[{}]{}", name, index, ir::path_to(*type, within, bytes));
}

Memory::Memory() {
  Object nothing{"NULL"};
  nothing.size = 0;
  nothing.is_live = false;
  add(std::move(nothing));
}

ObjectId Memory::add(Object object) {
  if (!recyclable_.empty()) {
    const ObjectId id = recyclable_.back();
    recyclable_.pop_back();
    own_slot(id) = std::make_shared<Object>(std::move(object));
    return id;
  }
  if (count_ >= kMaxObjects) {
    throw Unsupported(object.origin.place(), fmt::format("the program makes more than {} objects", kMaxObjects));
  }
  if (count_ % kShelfSize == 0) shelves_.emplace_back();
  own_slot(count_) = std::make_shared<Object>(std::move(object));
  return count_++;
}

void Memory::release(ObjectId id, bool may_recycle) {
  if (may_recycle) {
    std::shared_ptr<Object>& freed = own_slot(id);
    freed = slot(kNoObject);
    recyclable_.push_back(id);
    return;
  }
  // Each call of a function leaves the same dead variables behind.
  const Object& dying = (*this)[id];
  for (ObjectId twin = id - 1; twin > kNoObject && id - twin <= kDeadObjectsCompared; --twin) {
    const Object& dead = (*this)[twin];
    if (dead.is_live || dead.origin.file == nullptr || dead.origin != dying.origin || dead.size != dying.size ||
        dead.name != dying.name || dying.space != ir::Space::Generic || dying.view_of != kNoObject) {
      continue;
    }
    std::shared_ptr<Object>& freed = own_slot(id);
    freed = slot(twin);
    return;
  }
  Object& object = edit(id);
  object.is_live = false;
  object.contents = Contents();
}

Object& Memory::edit(ObjectId id) {
  std::shared_ptr<Object>& object = own_slot(id);
  if (object.use_count() > 1) object = std::make_shared<Object>(*object);
  return *object;
}

bool Memory::shares(const Memory& other, ObjectId id) const {
  return id < count_ && id < other.count_ && slot(id) == other.slot(id);
}

Location Memory::locate(Value pointer) const {
  Location location{pointer.object, pointer.bits};
  for (const Object* object = &(*this)[location.object]; object->view_of != kNoObject;
       object = &(*this)[location.object]) {
    location = {object->view_of, location.offset + object->view_offset};
  }
  return location;
}

Loaded Memory::load(Context& context, Value pointer, ir::Scalar type) const {
  const Location location = locate(pointer);
  Loaded loaded = (*this)[location.object].contents.load(context, location.offset, ir::size_of(type));
  if (type == ir::Scalar::Pointer) {
    loaded.value = pointer_at(context, loaded.value);
    return loaded;
  }
  loaded.value.object = kNoObject;
  if (type == ir::Scalar::Bool) loaded.value = context.apply({ir::Op::Trunc, 1, 8}, std::array{loaded.value});
  return loaded;
}

void Memory::store(Context& context, Value pointer, ir::Scalar type, Value value, Tag tag) {
  if (type == ir::Scalar::Bool) value = context.apply({ir::Op::ZExt, 8, 1}, std::array{value});
  if (type == ir::Scalar::Pointer && value.object != kNoObject) {
    const ObjectId object = value.object;
    if (!value.is_symbolic) {
      value.bits = std::clamp(static_cast<int64_t>(value.bits), -kMaxStoredOffset, kMaxStoredOffset);
    }
    value = address_of(context, value);
    value.object = object;  // a cell keeps it, for a symbolic address that would not tell
  }
  const Location location = locate(pointer);
  edit(location.object).contents.store(location.offset, ir::size_of(type), value, tag);
}

void Memory::copy(Value destination, Value source, uint64_t bytes) {
  const Location to = locate(destination);
  const Location from = locate(source);
  Contents& target = edit(to.object).contents;
  target.copy_from((*this)[from.object].contents, {from.offset, from.offset + bytes}, to.offset);
}

void Memory::fill(Value destination, uint64_t bytes, Run run) {
  const Location to = locate(destination);
  run.shift -= to.offset;
  edit(to.object).contents.fill({to.offset, to.offset + bytes}, std::move(run));
}

}  // namespace clverify::semantics
