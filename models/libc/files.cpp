// Streams and file descriptors. Files that exist are read, output goes nowhere, and standard input is arbitrary.
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "models/libc/libc.h"
#include "models/libc/streams.h"

namespace clverify::models::libc {

Stream& stream_argument(Host& host, size_t index) {
  const Value file = host.pointer(index);
  std::vector<Stream>& streams = host.state().streams;
  if (file.is_null()) host.crash(fmt::format("`{}` is given a null `FILE *`", host.name()));
  if (file.object != semantics::kNoObject || file.bits > streams.size() ||
      streams[file.bits - 1].mode == Stream::Mode::Closed) {
    host.crash(fmt::format("`{}` is given a stream that is not open", host.name()));
  }
  return streams[file.bits - 1];
}

Stream& input_stream_argument(Host& host, size_t index) {
  Stream& stream = stream_argument(host, index);
  if (stream.mode == Stream::Mode::Output) host.unsupported("the host reads a stream that it opened for writing");
  return stream;
}

namespace {

constexpr uint64_t kPageSize = 4096;
constexpr uint64_t kLongestInputLine = 4096;

Value fail_with(Host& host, int number) {
  host.set_errno(number);
  return signed_value(-1);
}

std::string normal_path(const std::string& path) { return std::filesystem::path(path).lexically_normal(); }

// Null if there is no such file.
std::shared_ptr<const std::string> existing_file(Host& host, const std::string& path) {
  if (host.state().written_paths.contains(normal_path(path))) {
    host.unsupported(fmt::format("the host reads `{}` after changing it, and what it writes is not kept", path));
  }
  return host.read_file(path);
}

// Returns the descriptor, or -1.
Value open_stream(Host& host, bool writes) {
  const std::string path = host.text(0);
  Stream stream{Stream::Mode::Output};
  if (writes) {
    host.state().written_paths.insert(normal_path(path));
  } else {
    stream = {Stream::Mode::File, existing_file(host, path)};
    if (!stream.bytes) return fail_with(host, ENOENT);
  }
  host.state().streams.push_back(stream);
  return Value::of(host.state().streams.size() - 1);
}

Value model_fopen(Host& host) {
  const std::string mode = host.text(1);
  return Value::of(open_stream(host, !mode.starts_with('r')).bits + 1);
}

// Null for a descriptor that is not open.
Stream* descriptor_argument(Host& host, size_t index) {
  const auto descriptor = static_cast<uint64_t>(host.integer(index));
  std::vector<Stream>& streams = host.state().streams;
  const bool is_open = descriptor < streams.size() && streams[descriptor].mode != Stream::Mode::Closed;
  return is_open ? &streams[descriptor] : nullptr;
}

Value model_close(Host& host) {
  Stream* stream = descriptor_argument(host, 0);
  if (stream == nullptr) return fail_with(host, EBADF);
  *stream = {};
  return {};
}

Value model_fclose(Host& host) {
  stream_argument(host, 0) = {};
  return {};
}

// Returns how many bytes there were.
uint64_t read_block(Host& host, Stream& stream, Value destination, uint64_t wanted) {
  if (stream.mode != Stream::Mode::File) {
    host.scramble(destination, Value::of(wanted));
    return wanted;
  }
  const std::string_view bytes = unread_text(stream).substr(0, wanted);
  if (bytes.size() < kPageSize || destination.is_symbolic) {
    host.write(destination, bytes);
  } else if (host.touch(destination, bytes.size(), true)) {
    host.memory().fill(destination, bytes.size(), {.shift = stream.position, .pattern = stream.bytes});
  }
  stream.position += bytes.size();
  stream.is_at_end = bytes.size() < wanted;
  return bytes.size();
}

// How much of what was asked for a read delivers.
Value delivered(Host& host, const Stream& stream, uint64_t most) {
  return stream.mode == Stream::Mode::File ? Value::of(most) : host.input(InputKind::Data, 64, {0, most});
}

Value model_fread(Host& host) {
  Stream& stream = input_stream_argument(host, 3);
  const uint64_t size = host.number(1);
  const uint64_t bytes = read_block(host, stream, host.argument(0), size * host.number(2));
  return size == 0 ? Value{} : delivered(host, stream, bytes / size);
}

Value model_read(Host& host) {
  Stream* stream = descriptor_argument(host, 0);
  if (stream == nullptr) return fail_with(host, EBADF);
  if (stream->mode == Stream::Mode::Output) host.unsupported("the host reads a file that it opened for writing");
  return delivered(host, *stream, read_block(host, *stream, host.argument(1), host.number(2)));
}

Stream& output_stream_argument(Host& host, size_t index) {
  Stream& stream = stream_argument(host, index);
  if (stream.mode == Stream::Mode::File) host.unsupported("the host writes to a file that it opened for reading");
  return stream;
}

Value model_fwrite(Host& host) {
  output_stream_argument(host, 3);
  host.may_read(host.argument(0), host.context().binary(ir::Op::Mul, 64, host.length(1), host.length(2)));
  return host.length(2);
}

Value model_write(Host& host) {
  if (descriptor_argument(host, 0) == nullptr) return fail_with(host, EBADF);
  host.may_read(host.argument(1), host.length(2));
  return host.length(2);
}

Value model_puts(Host& host) {
  if (host.argument_count() > 1) output_stream_argument(host, 1);
  host.check_string(host.argument(0), UINT64_MAX);
  return Value::of(1);
}

Value model_putchar(Host& host) {
  if (host.argument_count() > 1) output_stream_argument(host, 1);
  return host.context().binary(ir::Op::And, 32, host.argument(0), Value::of(0xff));
}

Value model_perror(Host& host) { return host.argument(0).is_null() ? Value{} : model_puts(host); }

Value model_getchar(Host& host) {
  return host.context().binary(ir::Op::Sub, 32, host.input(InputKind::Data, 32, {0, 256}), Value::of(1));
}

Value model_fgetc(Host& host) {
  Stream& stream = input_stream_argument(host, 0);
  if (stream.mode == Stream::Mode::StandardInput) return model_getchar(host);
  const std::string_view rest = unread_text(stream);
  stream.is_at_end = rest.empty();
  if (rest.empty()) return signed_value(EOF);
  ++stream.position;
  return Value::of(static_cast<uint8_t>(rest.front()));
}

Value model_ungetc(Host& host) {
  Stream& stream = input_stream_argument(host, 1);
  if (stream.mode == Stream::Mode::StandardInput || host.integer(0) == EOF) return host.argument(0);
  if (stream.position == 0 || stream.position > stream.bytes->size() ||
      (*stream.bytes)[stream.position - 1] != static_cast<char>(host.integer(0))) {
    host.unsupported("`ungetc` puts back another character than the one that was read");
  }
  --stream.position;
  stream.is_at_end = false;
  return host.argument(0);
}

std::string take_line(Stream& file, uint64_t limit) {
  const std::string_view rest = unread_text(file).substr(0, limit);
  const size_t end = rest.find('\n');
  file.is_at_end = end == std::string_view::npos && rest.size() < limit;
  const std::string_view line = end == std::string_view::npos ? rest : rest.substr(0, end + 1);
  file.position += line.size();
  return std::string(line);
}

Value model_fgets(Host& host) {
  const Value line = host.pointer(0);
  const int64_t room = host.integer(1);
  Stream& stream = input_stream_argument(host, 2);
  if (room <= 0) return {};
  if (stream.mode == Stream::Mode::File) {
    const std::string text = take_line(stream, room - 1);
    if (text.empty() && room > 1) return {};
    host.write_string(line, text);
    return line;
  }
  host.scramble(line, signed_value(room));
  for (uint64_t index = 0; index < std::min<uint64_t>(room - 1, kLongestInputLine); ++index) {
    host.store(host.advance(line, index), ir::Scalar::I8, host.input(InputKind::Data, 8, {0, 0xff}));
  }
  host.write_string(host.advance(line, room - 1), "");
  if (!host.is_result_used()) return line;
  semantics::Context& context = host.context();
  const Value has_line = host.input(InputKind::Data, 1, {0, 1});
  return context.select(64, has_line, semantics::address_of(context, line), Value{});
}

Value model_getline(Host& host) {
  Stream& stream = input_stream_argument(host, 2);
  if (stream.mode != Stream::Mode::File) host.unsupported("`getline` on standard input has no model");
  Value line = host.decide(host.load(host.pointer(0), ir::Scalar::Pointer), ir::Scalar::Pointer);
  const uint64_t room =
      line.is_null() ? 0 : host.decide(host.load(host.pointer(1), ir::Scalar::I64), ir::Scalar::I64).bits;
  const std::string text = take_line(stream, UINT64_MAX);
  if (text.empty()) return signed_value(-1);
  if (room <= text.size()) {
    constexpr uint64_t kSmallestLine = 120;  // as in glibc
    const uint64_t bytes = std::max<uint64_t>(text.size() + 1, kSmallestLine);
    if (!line.is_null()) release_block(host, line);
    line = host.allocate(bytes, false);
    host.store(host.pointer(0), ir::Scalar::Pointer, line);
    host.store(host.pointer(1), ir::Scalar::I64, Value::of(bytes));
  }
  host.write_string(line, text);
  return Value::of(text.size());
}

Value position_of(Host& host, const Stream& stream) {
  if (stream.mode == Stream::Mode::File) return Value::of(stream.position);
  return host.context().approximation("the position in a stream", 64);
}

// False if the position would be negative.
bool seek(Host& host, Stream& stream) {
  if (stream.mode != Stream::Mode::File) return true;
  const int64_t from = host.integer(2);
  const uint64_t origin = from == SEEK_SET ? 0 : from == SEEK_CUR ? stream.position : stream.bytes->size();
  const uint64_t position = origin + static_cast<uint64_t>(host.integer(1));
  if (static_cast<int64_t>(position) < 0) return false;
  stream.position = position;
  stream.is_at_end = false;
  return true;
}

Value model_lseek(Host& host) {
  Stream* stream = descriptor_argument(host, 0);
  return stream != nullptr && seek(host, *stream) ? position_of(host, *stream) : fail_with(host, EINVAL);
}

Value model_clearerr(Host& host) {
  stream_argument(host, 0).is_at_end = false;
  return {};
}

Value model_rewind(Host& host) {
  stream_argument(host, 0).position = 0;
  return model_clearerr(host);
}

Value model_feof(Host& host) {
  const Stream& stream = stream_argument(host, 0);
  if (stream.mode == Stream::Mode::StandardInput) return host.input(InputKind::Data, 32, {0, 1});
  return Value::of(stream.is_at_end ? 1 : 0);
}

// The layout is that of include/sys/stat.h.
Value describe_file(Host& host, const std::shared_ptr<const std::string>& bytes) {
  if (!bytes) return fail_with(host, ENOENT);
  const Value status = host.pointer(1);
  host.scramble(status, Value::of(40));
  host.store(status, ir::Scalar::I64, Value::of(bytes->size()));
  host.store(host.advance(status, 8), ir::Scalar::I32, Value::of(S_IFREG | S_IRUSR | S_IWUSR));
  return {};
}

Value model_fstat(Host& host) {
  const Stream* stream = descriptor_argument(host, 0);
  if (stream == nullptr) return fail_with(host, EBADF);
  if (stream->mode != Stream::Mode::File) host.unsupported("`fstat` has a model only for files that are read");
  return describe_file(host, stream->bytes);
}

uint64_t whole_pages(uint64_t bytes) { return (bytes + kPageSize - 1) / kPageSize * kPageSize; }

// A mapping is whole pages, which are zero past the end of the file.
Value model_mmap(Host& host) {
  const uint64_t bytes = whole_pages(host.number(1));
  const bool may_write = (host.number(2) & PROT_WRITE) != 0;
  const bool is_anonymous = (host.number(3) & MAP_ANONYMOUS) != 0;
  const Stream* stream = is_anonymous ? nullptr : descriptor_argument(host, 4);
  const uint64_t offset = host.number(5);
  if (bytes == 0 || offset % kPageSize != 0 || (!is_anonymous && stream == nullptr)) return fail_with(host, EINVAL);
  if (!is_anonymous && stream->mode != Stream::Mode::File) host.unsupported("the host maps a file that it writes");
  const Value mapping = host.allocate(bytes, true);
  if (!is_anonymous) {
    Stream from_offset{Stream::Mode::File, stream->bytes, offset};
    read_block(host, from_offset, mapping, bytes);
  }
  host.memory().edit(mapping.object).is_writable = may_write;
  return mapping;
}

Value model_munmap(Host& host) {
  const Value mapping = host.pointer(0);
  const uint64_t bytes = whole_pages(host.number(1));
  if (bytes == 0) return fail_with(host, EINVAL);
  const semantics::Object& object = host.memory()[mapping.object];
  if (mapping.is_null() || !object.is_live) return {};
  if (mapping.bits != 0 || bytes < object.size) host.unsupported("`munmap` has no model for a part of a mapping");
  host.memory().edit(mapping.object).is_writable = true;
  release_block(host, mapping);
  return {};
}

// It only needs the stream to be open.
Value use_stream(Host& host) {
  stream_argument(host, 0);
  return {};
}

Value model_remove(Host& host) {
  host.state().written_paths.insert(normal_path(host.text(0)));
  return {};
}

constexpr Entry kFileModels[] = {
    {"fopen", model_fopen},
    {"open", [](Host& host) { return open_stream(host, (host.number(1) & O_ACCMODE) != O_RDONLY); }},
    {"fclose", model_fclose},
    {"close", model_close},
    {"fread", model_fread},
    {"read", model_read},
    {"fwrite", model_fwrite},
    {"write", model_write},
    {"puts", model_puts},
    {"fputs", model_puts},
    {"perror", model_perror},
    {"putchar", model_putchar},
    {"putc", model_putchar},
    {"fputc", model_putchar},
    {"getchar", model_getchar},
    {"getc", model_fgetc},
    {"fgetc", model_fgetc},
    {"ungetc", model_ungetc},
    {"fgets", model_fgets},
    {"getline", model_getline},
    {"fseek", [](Host& host) { return seek(host, stream_argument(host, 0)) ? Value{} : fail_with(host, EINVAL); }},
    {"lseek", model_lseek},
    {"ftell", [](Host& host) { return position_of(host, stream_argument(host, 0)); }},
    {"rewind", model_rewind},
    {"clearerr", model_clearerr},
    {"feof", model_feof},
    {"fileno", [](Host& host) { return signed_value(&stream_argument(host, 0) - host.state().streams.data()); }},
    {"stat", [](Host& host) { return describe_file(host, existing_file(host, host.text(0))); }},
    {"fstat", model_fstat},
    {"access", [](Host& host) { return existing_file(host, host.text(0)) ? Value{} : fail_with(host, ENOENT); }},
    {"isatty",
     [](Host& host) {
       return host.input(InputKind::Data, 32, {0, 1});
     }},
    {"mmap", model_mmap},
    {"munmap", model_munmap},
    {"remove", model_remove},
    {"unlink", model_remove},
    {"mkdir", succeed},
    {"ferror", use_stream},
    {"fflush", [](Host& host) { return host.pointer(0).is_null() ? Value{} : use_stream(host); }},
    {"setbuf", use_stream},
    {"setvbuf", use_stream},
};

}  // namespace

std::span<const Entry> file_models() { return kFileModels; }

}  // namespace clverify::models::libc
