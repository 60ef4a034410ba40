#include "smt/z3/session.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <z3.h>

#include <sstream>
#include <utility>

namespace clverify::smt {
namespace {

constexpr const char* kZ3Library = "libz3.so.4";
constexpr double kLongestTimeoutSeconds = 3600;

// Reads `((a 1) (b (- 2)) (c #x0f))`. No name starts as a number does.
std::vector<Integer> numbers_in(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c == '(' || c == ')'; }, ' ');
  std::istringstream words(text);
  std::vector<Integer> numbers;
  Integer sign = 1;
  for (std::string word; words >> word;) {
    if (word == "-") sign = -1;
    if (word[0] == '#') numbers.push_back(std::stoull(word.substr(2), nullptr, word[1] == 'x' ? 16 : 2));
    if (word[0] < '0' || word[0] > '9') continue;
    Integer value = 0;
    for (const char digit : word) value = saturating_product(value, 10) + (digit - '0');
    numbers.push_back(value * std::exchange(sign, 1));
  }
  return numbers;
}

}  // namespace

class Z3Session::Library {
 public:
  Library() : handle_(dlopen(kZ3Library, RTLD_LAZY)) {
    if (handle_ == nullptr) throw Unsupported({}, fmt::format("this proof needs Z3, but {}", dlerror()));
    Z3_config config = function<decltype(Z3_mk_config)>("Z3_mk_config")();
    context_ = function<decltype(Z3_mk_context)>("Z3_mk_context")(config);
    function<decltype(Z3_del_config)>("Z3_del_config")(config);
    function<decltype(Z3_set_error_handler)>("Z3_set_error_handler")(context_, nullptr);
  }
  ~Library() { function<decltype(Z3_del_context)>("Z3_del_context")(context_); }
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;

  std::string run(const std::string& commands) {
    return function<decltype(Z3_eval_smtlib2_string)>("Z3_eval_smtlib2_string")(context_, commands.c_str());
  }

 private:
  template <class Function>
  Function* function(const char* name) const {
    return reinterpret_cast<Function*>(dlsym(handle_, name));
  }

  void* handle_;  // never closed: Z3 leaves threads behind
  Z3_context context_ = nullptr;
};

Z3Session::Z3Session(Deadline deadline) : deadline_(deadline) {}
Z3Session::~Z3Session() = default;

Z3Reply Z3Session::ask(const Z3Question& question, uint32_t resources) {
  deadline_.enforce();
  if (!library_) library_ = std::make_unique<Library>();
  const auto milliseconds =
      static_cast<uint32_t>(std::min(deadline_.remaining().count(), kLongestTimeoutSeconds) * 1000);
  const std::string verdict =
      library_->run(fmt::format("(set-option :rlimit {})(set-option :timeout {})(push)\n{}(check-sat-using {})\n",
                                resources, milliseconds + 1, question.script, question.tactic));
  Z3Reply reply;
  if (verdict == "unsat\n") reply.result = Satisfiability::Unsatisfiable;
  if (verdict == "sat\n") {
    if (!question.wanted.empty()) {
      reply.values = numbers_in(library_->run(fmt::format("(get-value ({}))", fmt::join(question.wanted, " "))));
    }
    if (reply.values.size() == question.wanted.size()) reply.result = Satisfiability::Satisfiable;
  }
  library_->run("(pop)");
  if (reply.result == Satisfiability::Unknown) deadline_.enforce();
  return reply;
}

}  // namespace clverify::smt
