// A byte is looked up in its page first. A page knows, for each byte, whether it was ever stored; if not, the byte
// comes from the run that covers it. Symbolic and tainted values sit in cells beside the page's plain bytes.
#include "semantics/contents.h"

#include <algorithm>
#include <cstring>

namespace clverify::semantics {
namespace {

// A byte's mark is 0 if it was never stored, or else its tag and these bits.
constexpr uint8_t kByDevice = 0x10;
constexpr uint8_t kInCell = 0x20;

uint8_t mark_of(Tag tag) { return static_cast<uint8_t>(tag.type) | (tag.side == Side::Device ? kByDevice : 0); }
Tag tag_of(uint8_t mark) {
  return {static_cast<ir::Scalar>(mark & 0xF), (mark & kByDevice) != 0 ? Side::Device : Side::Host};
}

bool needs_cell(Value value) { return value.is_symbolic || value.taint != 0; }

// For a byte in a cell, the plain byte says which part of how large a value it is.
uint8_t part_of(unsigned index, unsigned size) { return static_cast<uint8_t>(index | size << 4); }

uint64_t repeated(uint8_t byte, unsigned size) { return byte * 0x0101010101010101ULL & ir::mask_of(size * 8); }

// Pages have eight spare bytes, so that any scalar is one unaligned word.
constexpr uint64_t kSpareBytes = 8;

uint64_t read_word(const uint8_t* from, unsigned size) {
  uint64_t word = 0;
  std::memcpy(&word, from, sizeof word);
  return word & ir::mask_of(size * 8);
}

// Copies of constant length are plain stores, which need not wait for the cache.
void write_word(uint8_t* to, unsigned size, uint64_t bits) {
  switch (size) {
    case 4:
      std::memcpy(to, &bits, 4);
      break;
    case 8:
      std::memcpy(to, &bits, 8);
      break;
    default:
      std::memcpy(to, &bits, size);
  }
}

bool same_run(const Run& a, const Run& b) {
  const bool has_positions = a.holds == Run::Holds::Unknown || a.pattern || a.tags;
  return a.holds == b.holds && a.source == b.source && a.pattern == b.pattern && a.tags == b.tags &&
         (!has_positions || a.shift == b.shift);
}

Loaded load_from_run(Context& context, const Run& run, uint64_t offset, unsigned size) {
  const uint64_t position = offset + run.shift;
  Loaded loaded{{}, run.tags ? (*run.tags)[position % run.tags->size()] : Tag{}};
  if (run.holds == Run::Holds::Unset) {
    loaded.value.taint = run.source;
  } else if (run.holds == Run::Holds::Unknown) {
    loaded.value = context.value_of(context.read_unknown(run.source, size, context.terms.constant(64, position)));
  } else if (run.pattern) {
    for (unsigned i = 0; i < size; ++i) {
      const auto byte = static_cast<uint8_t>((*run.pattern)[(position + i) % run.pattern->size()]);
      loaded.value.bits |= uint64_t{byte} << 8 * i;
    }
  }
  return loaded;
}

Value resized(Context& context, Value value, unsigned from, unsigned to) {
  if (from == to) return value;
  const ir::Op op = to > from ? ir::Op::ZExt : ir::Op::Trunc;
  return context.apply({op, static_cast<uint8_t>(to), static_cast<uint8_t>(from)}, std::array{value});
}

}  // namespace

struct Contents::Page {
  uint64_t length = 0;      // small objects have short pages
  uint8_t common_mark = 0;  // if all of a full page is known to have one plain mark, which saves a miss of the cache
  mutable bool is_hashed = false;
  std::vector<uint8_t> bytes;
  std::vector<uint8_t> marks;
  std::vector<Value> cells;  // empty until one is needed
  mutable Digest hash = 0;

  [[gnu::noinline]] void grow(uint64_t needed) {
    length = std::min(kPageBytes, std::max(needed, length * 2));
    bytes.resize(length + kSpareBytes);
    marks.resize(length + kSpareBytes);
    if (!cells.empty()) cells.resize(length);
  }

  void set_marks(uint64_t at, unsigned size, uint8_t mark) {
    if (at + size > length) grow(at + size);
    write_word(&marks[at], size, repeated(mark, size));
    const bool is_uniform = at + size == kPageBytes && std::equal(&marks[1], &marks[kPageBytes], marks.data());
    common_mark = is_uniform ? mark : 0;
  }

  void put(uint64_t at, uint8_t byte, uint8_t new_mark, Value cell) {
    bytes[at] = byte;
    marks[at] = new_mark;
    if ((new_mark & kInCell) == 0) return;
    cells.resize(length);
    cells[at] = cell;
  }

  // The part of an object's range that page `number` covers, as offsets in the page.
  ByteRange clip(uint64_t number, ByteRange range) const {
    const uint64_t first = number * kPageBytes;
    const uint64_t end = std::min(range.end - first, length);
    return {std::min(std::max(range.begin, first) - first, end), end};
  }
};

Contents::Page& Contents::writable_page(uint64_t number, uint64_t bytes) {
  Page& page = pages_.edit(number);
  if (bytes > page.length) page.grow(bytes);
  page.is_hashed = false;
  page.common_mark = 0;
  return page;
}

std::vector<uint64_t> Contents::pages_in(ByteRange range) const {
  if (range.begin >= range.end) return {};
  return pages_.numbers(range.begin / kPageBytes, (range.end - 1) / kPageBytes);
}

const Run& Contents::run_at(uint64_t offset, uint64_t* end) const {
  const auto next = runs_.upper_bound(offset);
  const bool is_covered = next != runs_.begin() && std::prev(next)->second.end > offset;
  if (end != nullptr) *end = is_covered ? std::prev(next)->second.end : next == runs_.end() ? UINT64_MAX : next->first;
  return is_covered ? std::prev(next)->second.run : base_;
}

void Contents::for_each_run(ByteRange range, const std::function<void(ByteRange, const Run*)>& visit) const {
  for (uint64_t at = range.begin, end = 0; at < range.end; at = end) {
    const Run& run = run_at(at, &end);
    visit({at, std::min(end, range.end)}, &run);
  }
}

Loaded Contents::load(Context& context, uint64_t offset, unsigned size) const {
  const uint64_t at = offset % kPageBytes;
  if (const Page* page = pages_.find(offset / kPageBytes); page != nullptr && at < page->length) {
    const uint64_t bits = read_word(&page->bytes[at], size);
    if (page->common_mark != 0 && at + size <= kPageBytes) return {Value::of(bits), tag_of(page->common_mark)};
    const uint64_t marks = read_word(&page->marks[at], size);
    const auto mark = static_cast<uint8_t>(marks);
    if (mark != 0 && (mark & kInCell) == 0 && marks == repeated(mark, size)) return {Value::of(bits), tag_of(mark)};
  }
  return load_uncommon(context, offset, size);
}

// Anything but plain bytes that were stored alike in one page.
[[gnu::noinline]] Loaded Contents::load_uncommon(Context& context, uint64_t offset, unsigned size) const {
  const uint64_t at = offset % kPageBytes;
  if (at + size > kPageBytes) return load_mixed(context, offset, size);
  const Page* page = pages_.find(offset / kPageBytes);
  const uint64_t marks = page != nullptr && at < page->length ? read_word(&page->marks[at], size) : 0;
  if (marks == 0) {
    uint64_t end = 0;
    const Run& run = run_at(offset, &end);
    if (size == 1 || end == UINT64_MAX || offset + size <= end) return load_from_run(context, run, offset, size);
    return load_mixed(context, offset, size);
  }
  const auto mark = static_cast<uint8_t>(marks);
  if (marks != repeated(mark, size)) return load_mixed(context, offset, size);

  Value cell = page->cells[at];
  bool is_whole = true;
  for (unsigned i = 0; i < size; ++i) {
    is_whole = is_whole && page->bytes[at + i] == part_of(i, size) && page->cells[at + i] == cell;
  }
  if (is_whole) return {cell, tag_of(mark)};
  if (size > 1) return load_mixed(context, offset, size);
  const unsigned width = (page->bytes[at] >> 4) * 8U;
  cell = context.binary(ir::Op::LShr, width, cell, Value::of((page->bytes[at] & 0xFU) * uint64_t{8}));
  return {resized(context, cell, width, 8), tag_of(mark)};
}

Loaded Contents::load_mixed(Context& context, uint64_t offset, unsigned size) const {
  const unsigned half = size / 2;
  const unsigned width = size * 8;
  const Loaded low = load(context, offset, half);
  const Value high = resized(context, load(context, offset + half, half).value, width / 2, width);
  Value whole = context.binary(ir::Op::Or, width, resized(context, low.value, width / 2, width),
                               context.binary(ir::Op::Shl, width, high, Value::of(width / 2)));
  whole.taint = low.value.taint != 0 ? low.value.taint : high.taint;
  return {whole, low.tag};
}

void Contents::prefetch(uint64_t offset) const {
  const Page* page = pages_.find(offset / kPageBytes);
  const uint64_t at = offset % kPageBytes;
  if (page == nullptr || at >= page->length) return;
  __builtin_prefetch(&page->bytes[at], 1);
  __builtin_prefetch(&page->marks[at], 1);
  asm volatile("");  // or GCC finds that this function has no effect, and drops its calls
}

void Contents::store(uint64_t offset, unsigned size, Value value, Tag tag) {
  const uint64_t at = offset % kPageBytes;
  if (needs_cell(value) || at + size > kPageBytes) return store_bytewise(offset, size, value, tag);
  const uint8_t mark = mark_of(tag);
  Page& page = pages_.edit(offset / kPageBytes);
  page.is_hashed = false;
  if (page.common_mark == 0 || page.common_mark != mark) page.set_marks(at, size, mark);
  write_word(&page.bytes[at], size, value.bits);
}

[[gnu::noinline]] void Contents::store_bytewise(uint64_t offset, unsigned size, Value value, Tag tag) {
  for (unsigned i = 0; i < size; ++i) {
    const uint64_t byte_at = (offset + i) % kPageBytes;
    writable_page((offset + i) / kPageBytes, byte_at + 1)
        .put(byte_at, needs_cell(value) ? part_of(i, size) : static_cast<uint8_t>(value.bits >> 8 * i),
             mark_of(tag) | (needs_cell(value) ? kInCell : 0), value);
  }
}

void Contents::forget_stores(ByteRange range) {
  for (const uint64_t number : pages_in(range)) {
    const Page& page = *pages_.find(number);
    const ByteRange part = page.clip(number, range);
    if (part.size() == page.length) {
      pages_.set(number, nullptr);
    } else if (part.size() != 0) {
      std::fill_n(&writable_page(number, 0).marks[part.begin], part.size(), 0);
    }
  }
}

void Contents::set_run(ByteRange range, Run run) {
  for (const uint64_t edge : {range.begin, range.end}) {
    const auto next = runs_.lower_bound(edge);
    if (next == runs_.begin() || std::prev(next)->second.end <= edge) continue;
    Stretch& cut = std::prev(next)->second;
    runs_.emplace_hint(next, edge, cut);
    cut.end = edge;
  }
  auto next = runs_.erase(runs_.lower_bound(range.begin), runs_.lower_bound(range.end));
  if (same_run(run, base_)) return;
  if (next != runs_.end() && next->first == range.end && same_run(next->second.run, run)) {
    range.end = next->second.end;
    next = runs_.erase(next);
  }
  if (next != runs_.begin() && std::prev(next)->second.end == range.begin &&
      same_run(std::prev(next)->second.run, run)) {
    std::prev(next)->second.end = range.end;
  } else {
    runs_.emplace_hint(next, range.begin, Stretch{range.end, std::move(run)});
  }
}

void Contents::fill(ByteRange range, Run run) {
  if (range.begin >= range.end) return;
  forget_stores(range);
  set_run(range, std::move(run));
}

void Contents::copy_from(const Contents& source, ByteRange range, uint64_t destination) {
  // All is read before anything is written, since `source` may be this object.
  const uint64_t distance = destination - range.begin;
  std::vector<std::pair<uint64_t, std::shared_ptr<Page>>> pages;
  uint64_t stored_bytes = 0;
  for (const uint64_t number : source.pages_in(range)) {
    const std::shared_ptr<Page> page = source.pages_.share(number);
    const ByteRange part = page->clip(number, range);
    if (std::memchr(&page->marks[part.begin], 0, part.size()) == nullptr) stored_bytes += part.size();
    pages.emplace_back(number, page);
  }
  if (stored_bytes != range.size()) {
    std::vector<std::pair<ByteRange, Run>> runs;
    source.for_each_run(range, [&](ByteRange part, const Run* run) { runs.emplace_back(part, *run); });
    for (auto& [part, run] : runs) {
      run.shift -= distance;
      fill({part.begin + distance, part.end + distance}, std::move(run));
    }
  }

  for (const auto& [number, page] : pages) {
    const ByteRange part = page->clip(number, range);
    const uint64_t first = number * kPageBytes + distance;
    if (first % kPageBytes == 0 && part.size() == kPageBytes) {
      pages_.set(first / kPageBytes, page);
      continue;
    }
    for (uint64_t from = part.begin; from < part.end;) {
      const uint64_t at = (first + from) % kPageBytes;
      const uint64_t count = std::min(part.end - from, kPageBytes - at);
      Page& target = writable_page((first + from) / kPageBytes, at + count);
      std::copy_n(&page->bytes[from], count, &target.bytes[at]);
      std::copy_n(&page->marks[from], count, &target.marks[at]);
      if (!page->cells.empty()) {
        target.cells.resize(target.length);
        std::copy_n(&page->cells[from], count, &target.cells[at]);
      }
      from += count;
    }
  }
}

void Contents::write_bytes(uint64_t offset, std::string_view bytes, Tag tag) {
  while (!bytes.empty()) {
    const uint64_t at = offset % kPageBytes;
    const uint64_t count = std::min<uint64_t>(bytes.size(), kPageBytes - at);
    Page& page = writable_page(offset / kPageBytes, at + count);
    std::memcpy(&page.bytes[at], bytes.data(), count);
    std::fill_n(&page.marks[at], count, mark_of(tag));
    offset += count;
    bytes.remove_prefix(count);
  }
}

std::optional<std::string> Contents::read_bytes(Context& context, ByteRange range) const {
  std::string bytes;
  for (uint64_t at = range.begin; at < range.end;) {
    const unsigned size = range.end - at >= 8 ? 8 : 1;
    const Value value = load(context, at, size).value;
    if (value.is_symbolic || value.taint != 0) return std::nullopt;
    bytes.append(reinterpret_cast<const char*>(&value.bits), size);
    at += size;
  }
  return bytes;
}

void Contents::for_each_stretch(ByteRange range, const std::function<void(ByteRange, const Run*)>& visit) const {
  ByteRange stored{range.begin, range.begin};  // the latest stretch of stored bytes, which may still grow
  const auto advance_to = [&](uint64_t next) {
    if (stored.size() != 0) visit(stored, nullptr);
    for_each_run({stored.end, next}, visit);
    stored = {next, next};
  };
  for (const uint64_t number : pages_in(range)) {
    const Page& page = *pages_.find(number);
    const ByteRange part = page.clip(number, range);
    for (uint64_t at = part.begin; at < part.end; ++at) {
      if (page.marks[at] == 0) continue;
      if (number * kPageBytes + at != stored.end) advance_to(number * kPageBytes + at);
      const uint64_t length = strnlen(reinterpret_cast<const char*>(&page.marks[at]), part.end - at);
      stored.end += length;
      at += length;
    }
  }
  advance_to(range.end);
}

Digest Contents::hash() const {
  const auto digest_of_run = [](const Run& run) {
    Digest digest = digest_of(run.holds, run.source, run.shift);
    if (!run.pattern) return digest;
    for (size_t at = 0; at < run.pattern->size(); at += sizeof(Digest)) {
      Digest chunk = 0;
      std::memcpy(&chunk, run.pattern->data() + at, std::min(sizeof chunk, run.pattern->size() - at));
      digest = digest_of(digest, chunk);
    }
    return digest_of(digest, run.pattern->size());
  };
  Digest sum = digest_of_run(base_);
  for (const auto& [begin, stretch] : runs_) sum += digest_of(digest_of_run(stretch.run), begin, stretch.end);
  for (const uint64_t number : pages_in({0, UINT64_MAX})) {
    const Page& page = *pages_.find(number);
    if (!page.is_hashed) {
      Digest page_sum = 0;
      for (uint64_t at = 0; at < page.length; ++at) {
        if (page.marks[at] == 0) continue;
        // The byte, its place and its cell fit in one part.
        Digest byte = at << 8 | page.bytes[at];
        if ((page.marks[at] & kInCell) != 0) {
          const Value cell = page.cells[at];
          byte |= Digest{cell.bits} << 64 | uint64_t{cell.taint} << 33 | (cell.is_symbolic ? 3ULL : 1ULL) << 31;
        }
        page_sum += digest_of(byte);
      }
      page.hash = page_sum;
      page.is_hashed = true;
    }
    if (page.hash != 0) sum += digest_of(page.hash, number);
  }
  return sum;
}

}  // namespace clverify::semantics
