#include "semantics/contents.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "semantics/memory.h"
#include "smt/solver.h"

namespace clverify::semantics {
namespace {

// The same object as plain bytes, of which some may be unset.
using PlainBytes = std::vector<std::optional<uint8_t>>;

class ContentsAgainstPlainBytes : public testing::Test {
 protected:
  static constexpr uint64_t kSize = 5 * Contents::kPageBytes;

  uint64_t below(uint64_t limit) { return random_() % limit; }

  // Page borders are where the cases differ, so half of the offsets lie near one.
  uint64_t offset_for(uint64_t size) {
    const uint64_t near_border = below(5) * Contents::kPageBytes + below(9) - 4;
    return below(2) == 0 && near_border < kSize - size ? near_border : below(kSize - size + 1);
  }

  void change_something() {
    const uint64_t size = below(3) == 0 ? below(3 * Contents::kPageBytes) : below(20);
    const uint64_t at = offset_for(size);
    const auto begin = plain_.begin() + static_cast<int64_t>(at);
    switch (below(5)) {
      case 0: {
        const auto byte = static_cast<uint8_t>(below(3));
        contents_.fill({at, at + size}, {.pattern = std::make_shared<const std::string>(1, static_cast<char>(byte))});
        std::fill_n(begin, size, byte);
        break;
      }
      case 1:
        contents_.fill({at, at + size}, semantics::Run::unset(unset_));
        std::fill_n(begin, size, std::nullopt);
        break;
      case 2: {
        const uint64_t from = offset_for(size);
        contents_.copy_from(contents_, {from, from + size}, at);
        const PlainBytes before = plain_;
        std::copy_n(before.begin() + static_cast<int64_t>(from), size, begin);
        break;
      }
      default:
        store_a_scalar();
    }
  }

  void store_a_scalar() {
    const unsigned size = 1U << below(4);
    const uint64_t at = offset_for(size);
    const uint64_t bits = random_() & ir::mask_of(size * 8);
    const Value symbol = context_.input("x", size * 8);
    model_.values[context_.terms.node(symbol.term()).symbol][{}] = bits;
    contents_.store(at, size, below(2) == 0 ? symbol : Value::of(bits), {});
    for (unsigned i = 0; i < size; ++i) plain_[at + i] = static_cast<uint8_t>(bits >> 8 * i);
  }

  void expect_same(const Contents& contents, const PlainBytes& plain) {
    const unsigned size = 1U << below(4);
    const uint64_t at = offset_for(size);
    uint64_t expected = 0;
    bool is_set = true;
    for (unsigned i = 0; i < size; ++i) {
      is_set = is_set && plain[at + i];
      expected |= uint64_t{plain[at + i].value_or(0)} << 8 * i;
    }
    const Value value = contents.load(context_, at, size).value;
    ASSERT_EQ(value.taint == 0, is_set) << size << " bytes at " << at;
    if (is_set) {
      ASSERT_EQ(model_.evaluate(context_.terms, context_.term_of(value, size * 8)), expected) << size << " at " << at;
    }
  }

  std::mt19937_64 random_{1};
  Context context_;
  smt::Model model_;
  TaintId unset_ = context_.add_taint({});
  Contents contents_{semantics::Run::unset(unset_)};
  PlainBytes plain_ = PlainBytes(kSize);
};

TEST_F(ContentsAgainstPlainBytes, AgreeAfterAnyChangesAndCopiesStayApart) {
  for (int round = 0; round < 1500 && !HasFailure(); ++round) {
    const Contents copy = contents_;
    const PlainBytes plain_copy = plain_;
    change_something();
    for (int probe = 0; probe < 20; ++probe) {
      expect_same(contents_, plain_);
      expect_same(copy, plain_copy);
    }
  }
}

TEST(Contents, CopyOfUnknownBytesKeepsTheirIdentity) {
  Context context;
  const Contents source(semantics::Run::unknown(context.add_unknown("in", true)));
  Contents target;
  target.copy_from(source, {8, uint64_t{1} << 32}, 100);
  EXPECT_EQ(target.load(context, 104, 4).value, source.load(context, 12, 4).value);
  EXPECT_EQ(target.load(context, 96, 4).value, Value::of(0));
}

TEST(Contents, HashIgnoresTheOrderOfStores) {
  Contents first;
  Contents second;
  first.store(0, 4, Value::of(1), {});
  first.store(5000, 4, Value::of(2), {});
  second.store(5000, 4, Value::of(2), {});
  EXPECT_NE(first.hash(), second.hash());
  second.store(0, 4, Value::of(1), {});
  EXPECT_EQ(first.hash(), second.hash());
}

TEST(Contents, PageOfOneTypeNoticesEachKindOfChange) {
  Context context;
  const Tag as_int{ir::Scalar::I32};
  const Tag as_float{ir::Scalar::F32, Side::Device};
  Contents filled;
  for (uint64_t at = 0; at < 2 * Contents::kPageBytes; at += 4) filled.store(at, 4, Value::of(7), as_int);
  EXPECT_EQ(filled.load(context, Contents::kPageBytes - 4, 8).value, Value::of(uint64_t{7} << 32 | 7));

  Contents retyped = filled;
  retyped.store(8, 4, Value::of(1), as_float);
  retyped.store(Contents::kPageBytes - 4, 4, Value::of(1), as_int);
  EXPECT_EQ(retyped.load(context, 8, 4).tag, as_float);
  EXPECT_EQ(retyped.load(context, 12, 4).tag, as_int);

  Contents symbolic = filled;
  const Value input = context.input("x", 32);
  symbolic.store(8, 4, input, as_int);
  EXPECT_EQ(symbolic.load(context, 8, 4).value, input);

  Contents cleared = filled;
  cleared.fill({8, 12}, semantics::Run::zeroes());
  EXPECT_EQ(cleared.load(context, 8, 4).value, Value::of(0));
  EXPECT_EQ(filled.load(context, 8, 4).value, Value::of(7));
}

// A page far beyond the others is kept apart, until enough pages come before it.
TEST(Contents, KeepsPagesThatArriveInAnyOrder) {
  Context context;
  Contents contents;
  std::vector<uint64_t> offsets{uint64_t{1} << 50};
  for (uint64_t page = 0; page < 600; ++page) offsets.push_back(page * 3 * Contents::kPageBytes);
  std::shuffle(offsets.begin(), offsets.end(), std::mt19937_64(1));
  for (const uint64_t offset : offsets) contents.store(offset, 8, Value::of(offset + 1), {});
  for (const uint64_t offset : offsets) EXPECT_EQ(contents.load(context, offset, 8).value, Value::of(offset + 1));

  std::vector<uint64_t> stored;
  contents.for_each_stretch({0, UINT64_MAX}, [&](ByteRange stretch, const semantics::Run* run) {
    if (run == nullptr) stored.push_back(stretch.begin);
  });
  std::sort(offsets.begin(), offsets.end());
  EXPECT_EQ(stored, offsets);
}

TEST(Memory, PointersSurviveBeingStored) {
  Context context;
  Memory memory;
  const Value slot = Value::pointer(memory.add({"slot"}));
  const ObjectId target = memory.add({"target"});
  Value symbolic = context.input("offset", 64);
  symbolic.object = target;
  for (const Value pointer : {Value::pointer(target, 12), Value::pointer(target, -4), Value{}, symbolic}) {
    memory.store(context, slot, ir::Scalar::Pointer, pointer, {});
    EXPECT_EQ(memory.load(context, slot, ir::Scalar::Pointer).value, pointer);
  }
}

}  // namespace
}  // namespace clverify::semantics
