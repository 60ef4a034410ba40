// `getopt` and `getopt_long`. As in glibc, options are moved ahead of the operands that come before them.
#include <algorithm>

#include "models/libc/libc.h"

namespace clverify::models::libc {
namespace {

class OptionReader {
 public:
  explicit OptionReader(Host& host)
      : host_(host), state_(host.state()), words_(host.pointer(1)), count_(host.integer(0)), letters_(host.text(2)) {
    index_ = std::max<int64_t>(known(state_.option_index, ir::Scalar::I32).bits, 1);
  }

  Value next() {
    host_.store(state_.option_argument, ir::Scalar::Pointer, {});
    const Value result = state_.option_letter > 0 ? next_letter() : next_word();
    host_.store(state_.option_index, ir::Scalar::I32, signed_value(index_));
    return result;
  }

 private:
  Value known(Value address, ir::Scalar type) { return host_.decide(host_.load(address, type), type); }
  Value word(int64_t index) { return known(host_.advance(words_, 8 * index), ir::Scalar::Pointer); }

  // Brings the word that follows the skipped operands to `index_`.
  void move_ahead() {
    const Value moved = word(index_ + state_.skipped_operands);
    for (int64_t at = index_ + state_.skipped_operands; at >= index_; --at) {
      host_.store(host_.advance(words_, 8 * at), ir::Scalar::Pointer, at == index_ ? moved : word(at - 1));
    }
  }

  Value next_word() {
    std::string text;
    for (state_.skipped_operands = 0;; ++state_.skipped_operands) {
      if (index_ + state_.skipped_operands >= count_) return signed_value(-1);
      text = host_.string(word(index_ + state_.skipped_operands));
      if (text.size() > 1 && text.front() == '-') break;
      if (letters_.starts_with('+')) return signed_value(-1);
    }
    move_ahead();
    if (text == "--") {
      ++index_;
      return signed_value(-1);
    }
    if (text.starts_with("--") && host_.argument_count() > 3) return long_option(text.substr(2));
    state_.option_letter = 1;
    return next_letter();
  }

  Value reject(uint64_t option, bool lacks_argument) {
    host_.store(state_.unknown_option, ir::Scalar::I32, Value::of(option));
    return Value::of(lacks_argument && letters_.starts_with(':') ? ':' : '?');
  }

  bool take_next_word() {
    if (index_ + state_.skipped_operands >= count_) return false;
    move_ahead();
    host_.store(state_.option_argument, ir::Scalar::Pointer, word(index_++));
    return true;
  }

  Value next_letter() {
    const Value rest = host_.advance(word(index_), state_.option_letter++);
    const std::string text = host_.string(rest);
    const char letter = text.c_str()[0];
    const size_t found = letter == ':' ? std::string::npos : letters_.find(letter);
    const std::string_view after = found == std::string::npos ? "" : std::string_view(letters_).substr(found + 1);
    if (text.size() <= 1 || after.starts_with(':')) {
      state_.option_letter = 0;
      ++index_;
    }
    if (found == std::string::npos) return reject(letter, false);
    if (after.starts_with(':') && text.size() > 1) {
      host_.store(state_.option_argument, ir::Scalar::Pointer, host_.advance(rest, 1));
    } else if (after.starts_with(':') && !after.starts_with("::") && !take_next_word()) {
      return reject(letter, true);
    }
    return Value::of(letter);
  }

  Value table_entry(uint64_t number) { return host_.advance(host_.pointer(3), 32 * number); }

  // The option of that name, or the only one that it abbreviates.
  std::optional<uint64_t> find_long_option(const std::string& name) {
    std::vector<uint64_t> abbreviated;
    for (uint64_t number = 0;; ++number) {
      const Value candidate = known(table_entry(number), ir::Scalar::Pointer);
      if (candidate.is_null()) break;
      const std::string text = host_.string(candidate);
      if (text == name) return number;
      if (text.starts_with(name)) abbreviated.push_back(number);
    }
    return abbreviated.size() == 1 ? std::optional(abbreviated.front()) : std::nullopt;
  }

  Value long_option(const std::string& text) {
    const Value whole = word(index_++);
    const size_t equals = text.find('=');
    const std::optional<uint64_t> number = find_long_option(text.substr(0, equals));
    if (!number) return reject(0, false);
    const Value entry = table_entry(*number);
    const uint64_t takes = known(host_.advance(entry, 8), ir::Scalar::I32).bits;  // none, one, or perhaps one
    const Value flag = known(host_.advance(entry, 16), ir::Scalar::Pointer);
    const Value value = known(host_.advance(entry, 24), ir::Scalar::I32);
    if (equals != std::string::npos) {
      if (takes == 0) return reject(value.bits, false);
      host_.store(state_.option_argument, ir::Scalar::Pointer, host_.advance(whole, equals + 3));
    } else if (takes == 1 && !take_next_word()) {
      return reject(value.bits, true);
    }
    if (!host_.pointer(4).is_null()) host_.store(host_.pointer(4), ir::Scalar::I32, Value::of(*number));
    if (flag.is_null()) return value;
    host_.store(flag, ir::Scalar::I32, value);
    return {};
  }

  Host& host_;
  State& state_;
  Value words_;
  int64_t count_;
  std::string letters_;
  int64_t index_ = 1;
};

Value model_getopt(Host& host) { return OptionReader(host).next(); }

constexpr Entry kOptionModels[] = {{"getopt", model_getopt}, {"getopt_long", model_getopt}};

}  // namespace

std::span<const Entry> option_models() { return kOptionModels; }

}  // namespace clverify::models::libc
