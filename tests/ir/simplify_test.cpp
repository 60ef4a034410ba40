// Random lowered programs must do the same before and after `simplify` and `flatten`, as judged by a plain evaluator.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <optional>
#include <random>

#include "ir/builder.h"
#include "ir/control_flow.h"
#include "ir/evaluate.h"
#include "ir/passes.h"

namespace clverify::ir {
namespace {

using Bits = std::optional<uint64_t>;  // none for a value that was never written

// Runs a function on one flat memory. What it observes is the value of each Check.
class Evaluator {
 public:
  static constexpr uint64_t kShared = 1U << 20U;

  explicit Evaluator(const Module& module) : module_(module) {
    for (uint64_t offset = 0; offset < 64; ++offset) memory_[kShared + offset] = offset * 37 % 256;
  }

  std::vector<Bits> observed;

  Bits call(const Function& function, const std::vector<Bits>& arguments) {
    std::vector<Bits> values(function.instructions.size());
    for (BlockId block = 0, from = kNone;;) {
      const Block& current = function.blocks[block];
      const std::vector<BlockId>& sources = current.predecessors;
      const auto edge = std::find(sources.begin(), sources.end(), from) - sources.begin();
      const std::vector<Bits> on_entry = values;
      std::vector<Bits> operands;
      for (const ValueId id : current.instructions) {
        const Instruction& instruction = function[id];
        operands.clear();
        for (const ValueId operand : instruction.operands) operands.push_back(values[operand]);
        values[id] = instruction.op == Op::Phi         ? on_entry[instruction.operands[edge]]
                     : instruction.op == Op::Parameter ? arguments[instruction.immediate]
                                                       : step(function, instruction, operands);
      }
      if (current.successors.empty()) return operands.empty() ? std::nullopt : operands[0];
      from = std::exchange(block, current.successors[operands.empty() || operands[0] == 1U ? 0 : 1]);
    }
  }

 private:
  Bits step(const Function& function, const Instruction& instruction, const std::vector<Bits>& operands) {
    const auto bits = [&](size_t index) { return index < operands.size() ? operands[index].value_or(0) : 0; };
    switch (instruction.op) {
      case Op::Constant:
      case Op::FunctionAddress:
        return instruction.immediate;
      case Op::Allocate:
        return next_address_ += 1024;
      case Op::PointerAdd:
        return bits(0) + bits(1);
      case Op::Load:
        return load(bits(0), size_of(instruction.type));
      case Op::Store:
        store(bits(0), size_of(function[instruction.operands[1]].type), operands[1]);
        return {};
      case Op::Copy:
      case Op::Fill:
        copy_or_fill(instruction.op, bits(0), bits(1), bits(2));
        return {};
      case Op::Call:
        return call(module_.functions[bits(0)], {operands.begin() + 1, operands.end()});
      case Op::Check:
        observed.push_back(operands[1]);
        return {};
      default:
        if (!is_pure(instruction.op) || std::count(operands.begin(), operands.end(), std::nullopt) != 0) return {};
        return evaluate({instruction.op, static_cast<uint8_t>(width_of(instruction.type)),
                         static_cast<uint8_t>(width_of(function[instruction.operands[0]].type))},
                        bits(0), bits(1), bits(2));
    }
  }

  Bits load(uint64_t address, unsigned size) {
    uint64_t bits = 0;
    for (unsigned byte = 0; byte < size; ++byte) {
      const Bits stored = memory_[address + byte];
      if (!stored) return {};
      bits |= *stored << (8 * byte);
    }
    return bits;
  }

  void store(uint64_t address, unsigned size, Bits bits) {
    for (unsigned byte = 0; byte < size; ++byte)
      memory_[address + byte] = bits ? Bits(*bits >> (8 * byte) & 0xFFU) : bits;
  }

  void copy_or_fill(Op op, uint64_t destination, uint64_t source, uint64_t size) {
    std::vector<Bits> bytes;
    for (uint64_t byte = 0; byte < size; ++byte) bytes.push_back(op == Op::Copy ? memory_[source + byte] : source);
    for (uint64_t byte = 0; byte < size; ++byte) memory_[destination + byte] = bytes[byte];
  }

  const Module& module_;
  std::map<uint64_t, Bits> memory_;
  uint64_t next_address_ = 2 * kShared;
};

// Writes `int f(int x, char* p)` with jumps in any direction, which a counter bounds, and calls of earlier functions.
class ProgramWriter {
 public:
  ProgramWriter(Module& module, std::mt19937& random)
      : random_(random), callees_(module.functions.size()), builder_(module, module.functions.emplace_back()) {}

  void write() {
    Type* record = builder_.types().fresh(TypeKind::Struct);
    record->fields = {{"a", int_, 0}, {"b", char_, 4}, {"c", builder_.types().array(float_, 2), 8}};
    record->size = 16;
    for (ValueId& each : records_) each = builder_.allocate(*record);
    for (ValueId& each : integers_) each = builder_.allocate(*int_);
    pointer_ = builder_.allocate(*pointer_type_);
    fuel_ = builder_.allocate(*int_);
    argument_ = builder_.emit(Op::Parameter, Scalar::Pointer, {}, 1);
    store(pointer_, pointer_type_, records_[0]);
    store(fuel_, int_, number(12));
    for (const ValueId each : integers_) store(each, int_, builder_.emit(Op::Parameter, Scalar::I32, {}, 0));
    // A variable that outlives its call keeps old values, so only the outermost function leaves any unset.
    for (const ValueId each : records_) {
      if (callees_ < 2 || below(2) == 0) fill(each);
    }
    std::vector<BlockId> blocks(2 + below(8));
    for (BlockId& block : blocks) block = builder_.add_block();
    builder_.jump(blocks[0]);
    for (size_t index = 0; index < blocks.size(); ++index) write_block(blocks, index);
  }

 private:
  size_t below(size_t limit) { return random_() % limit; }
  ValueId number(uint64_t bits) { return builder_.constant(Scalar::I32, bits); }
  ValueId bytes(uint64_t count) { return builder_.constant(Scalar::I64, count); }
  ValueId load(ValueId address, const Type* type) { return builder_.load(address, *type, {}).lanes[0]; }
  void store(ValueId address, const Type* type, ValueId value) { builder_.store(address, {type, {value}}, {}); }
  void fill(ValueId address) {
    builder_.emit(Op::Fill, Scalar::Void, {address, builder_.constant(Scalar::I8, below(256)), bytes(16)});
  }

  ValueId record() {
    const size_t choice = below(12);
    return choice == 0 ? load(pointer_, pointer_type_) : choice < 3 ? argument_ : records_[choice % 3];
  }

  ValueId expression() {
    constexpr Op kOps[] = {Op::Add, Op::Sub, Op::Mul, Op::Xor, Op::And, Op::Or, Op::Shl};
    constexpr uint64_t kNumbers[] = {0, 1, 5, UINT32_MAX};
    const ValueId left = below(4) == 0 ? number(kNumbers[below(4)]) : load(integers_[below(3)], int_);
    const ValueId right = below(2) == 0 ? number(kNumbers[below(4)]) : load(integers_[below(3)], int_);
    return builder_.binary(kOps[below(7)], left, right);
  }

  void observe(ValueId value) { builder_.check(Kind::Assertion, builder_.constant(Scalar::Bool, 0), value); }

  void write_statement() {
    const ValueId whole = record();
    const ValueId field = builder_.pointer_add_constant(whole, 4 * static_cast<int64_t>(below(2) * (2 + below(2))));
    const ValueId value = expression();
    switch (below(11)) {
      case 0:
        return store(field, int_, value);
      case 1:
        return observe(load(field, below(2) == 0 ? int_ : float_));
      case 2:
        return store(builder_.pointer_add_constant(whole, 4), char_, builder_.resize(value, Scalar::I8, false));
      case 3:
        return observe(load(builder_.pointer_add_constant(whole, static_cast<int64_t>(4 + below(5))), char_));
      case 4:
        builder_.emit(Op::Copy, Scalar::Void, {whole, record(), bytes(8 + 4 * below(3))});
        return;
      case 5:
        return below(3) == 0 ? store(pointer_, pointer_type_, whole) : fill(whole);
      case 6:
        if (callees_ == 0) return;
        return observe(
            builder_.emit(Op::Call, Scalar::I32,
                          {builder_.emit(Op::FunctionAddress, Scalar::Pointer, {}, below(callees_)), value, whole}));
      case 7:
        return observe(value);
      default:
        return store(integers_[below(3)], int_, value);
    }
  }

  void write_block(const std::vector<BlockId>& blocks, size_t index) {
    builder_.move_to(blocks[index]);
    for (size_t count = below(5); count > 0; --count) write_statement();
    if (index + 1 == blocks.size() || below(10) == 0) return builder_.return_value(expression());
    const size_t target = below(blocks.size());
    if (target > index) {
      const ValueId left = expression();
      const ValueId is_less = builder_.binary(Op::SLt, left, expression());
      return builder_.branch(builder_.is_nonzero(builder_.resize(is_less, Scalar::I32, false)), blocks[target],
                             blocks[index + 1]);
    }
    store(fuel_, int_, builder_.binary(Op::Sub, load(fuel_, int_), number(1)));
    builder_.branch(builder_.binary(Op::SLt, number(0), load(fuel_, int_)), blocks[target], blocks[index + 1]);
  }

  std::mt19937& random_;
  size_t callees_;
  Builder builder_;
  const Type* int_ = builder_.types().integer(32, true);
  const Type* char_ = builder_.types().integer(8, true);
  const Type* float_ = builder_.types().floating(32);
  const Type* pointer_type_ = builder_.types().pointer(char_, {});
  std::array<ValueId, 3> records_{};
  std::array<ValueId, 3> integers_{};
  ValueId pointer_ = kNone;
  ValueId fuel_ = kNone;
  ValueId argument_ = kNone;
};

std::vector<Bits> behaviour_of(const Module& module, const Function& function, uint64_t argument) {
  Evaluator evaluator(module);
  const Bits result = evaluator.call(function, {argument, Evaluator::kShared});
  evaluator.observed.push_back(result);
  return evaluator.observed;
}

bool has_promised_loops(const Function& function) {
  const ControlFlow flow(function);
  return std::all_of(flow.loops.begin(), flow.loops.end(), [&](const Loop& loop) {
    const bool is_consecutive = loop.blocks.back() - loop.header + 1 == loop.blocks.size();
    return function.blocks[loop.header].predecessors.size() == 2 && (is_consecutive || !flow.is_reducible);
  });
}

TEST(Simplify, KeepsTheMeaningOfRandomPrograms) {
  size_t irreducible = 0;
  size_t without_memory = 0;
  for (uint32_t seed = 0; seed < 1500; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    Module module;
    for (int count = 0; count < 3; ++count) ProgramWriter(module, random).write();
    const Function& main = module.functions.back();
    const uint64_t argument = random() % 16;
    const std::vector<Bits> expected = behaviour_of(module, main, argument);

    for (Function& function : module.functions) {
      simplify(module, function);
      validate(module, function);
    }
    const Function flat = flatten(module, main);
    validate(module, flat);
    ASSERT_EQ(behaviour_of(module, main, argument), expected) << print(module, main);
    ASSERT_EQ(behaviour_of(module, flat, argument), expected) << print(module, flat);
    ASSERT_TRUE(has_promised_loops(main) && has_promised_loops(flat)) << print(module, flat);
    irreducible += ControlFlow(flat).is_reducible ? 0 : 1;
    without_memory += print(module, flat).find("allocate") == std::string::npos ? 1 : 0;
  }
  EXPECT_GT(irreducible, 100U);
  EXPECT_GT(without_memory, 500U);
}

// Any step that recursed, or took quadratic time, would not get through this.
TEST(Simplify, HandlesAVeryLongFunction) {
  constexpr uint64_t kBranches = 20000;
  Module module;
  Function& function = module.functions.emplace_back();
  Builder builder(module, function);
  const Type* integer = module.types.integer(32, true);
  const ValueId argument = builder.emit(Op::Parameter, Scalar::I32, {}, 0);
  const BlockId end = builder.add_block();
  const ValueId result = builder.allocate(*integer);
  for (uint64_t index = 0; index < kBranches; ++index) {
    const ValueId temporary = builder.allocate(*integer);
    const BlockId next = builder.add_block();
    builder.store(temporary, {integer, {builder.constant(Scalar::I32, index + 1)}}, {});
    builder.branch(builder.binary(Op::Eq, argument, builder.constant(Scalar::I32, index)), end, next);
    builder.move_to(next);
    builder.store(result, builder.load(temporary, *integer, {}), {});
  }
  builder.jump(end);
  builder.move_to(end);
  builder.return_value(builder.load(result, *integer, {}).lanes[0]);

  simplify(module, function);
  const ControlFlow flow(function);
  EXPECT_EQ(flow.post_dominator[0], function.blocks.size() - 1);
  EXPECT_LT(function.instructions.size(), 4 * kBranches);
  EXPECT_EQ(behaviour_of(module, function, 7), std::vector<Bits>{7});
  EXPECT_EQ(behaviour_of(module, function, 0), std::vector<Bits>{std::nullopt});
}

}  // namespace
}  // namespace clverify::ir
