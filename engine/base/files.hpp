// Whole files in and out. Errors are std::runtime_error and name the path. Never the callback.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace ghostnote {

// Refuses a file of more than `max_bytes` without reading it all.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

// After a crash or a power cut, `path` holds all of the old bytes or all of the new.
void write_file(const std::filesystem::path& path, std::string_view bytes);

// Throws for `errno`, as in "show.mid: No space left on device".
[[noreturn]] void throw_errno(const std::string& what);

// Owns a file descriptor.
class Descriptor {
 public:
  // Takes the result of open(), socket() or the like, and throws for `what` if that failed.
  Descriptor(int result, const std::string& what);
  ~Descriptor();
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int get() const noexcept { return descriptor_; }
  void write(std::string_view bytes) const;
  void sync() const;

 private:
  int descriptor_;
  std::string what_;
};

}  // namespace ghostnote
