#include "device/record/layer/trace_writer.h"

#include <fcntl.h>
#include <unistd.h>

#include <boost/beast/core/detail/base64.hpp>
#include <cstdio>
#include <cstdlib>

#include "checker/trace/format.h"
#include "device/record/layer/call_site.h"

namespace clverify::device {
namespace {

// A trace with a gap would be verified as a different program.
[[noreturn]] void give_up() {
  std::perror("clverify record: cannot write the trace");
  std::abort();
}

}  // namespace

std::string to_base64(std::string_view bytes) {
  namespace base64 = boost::beast::detail::base64;
  std::string text(base64::encoded_size(bytes.size()), '\0');
  base64::encode(text.data(), bytes.data(), bytes.size());
  return text;
}

TraceWriter::TraceWriter(const char* path) : file_(open(path, O_WRONLY | O_APPEND | O_CLOEXEC)) {
  if (file_ < 0) give_up();
}

void TraceWriter::append(std::string line) const {
  line += '\n';
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t written = ::write(file_, rest.data(), rest.size());
    if (written < 0) give_up();
    rest.remove_prefix(static_cast<size_t>(written));
  }
}

void TraceWriter::write(Record record) {
  record["process"] = getpid();
  append(record.dump(-1, ' ', false, Record::error_handler_t::replace));
}

uint64_t TraceWriter::write_call(std::string_view function, Record arguments, Record memory) {
  Record record{{"call", function}, {"arguments", std::move(arguments)}};
  if (!memory.is_null()) record["memory"] = std::move(memory);
  if (const std::optional<CallSite> site = find_call_site()) {
    record["file"] = site->file;
    record["line"] = site->line;
  }
  record["thread"] = gettid();
  const std::lock_guard lock(mutex_);
  record["number"] = ++calls_;
  write(std::move(record));
  return calls_;
}

std::string TraceWriter::write_data(std::string_view bytes) {
  std::string name = std::to_string(bytes.size()) + "-" + std::to_string(std::hash<std::string_view>()(bytes));
  const std::lock_guard lock(mutex_);
  if (data_names_.insert(name).second) append(std::string(checker::trace::kDataPrefix) + name + " " + to_base64(bytes));
  return name;
}

}  // namespace clverify::device
