#include "engine/base/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace ghostnote {

void throw_errno(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what);
}

Descriptor::Descriptor(int result, const std::string& what) : descriptor_(result), what_(what) {
  if (result < 0) throw_errno(what);
}

Descriptor::~Descriptor() { close(descriptor_); }

void Descriptor::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0) throw_errno(what_);
    bytes.remove_prefix(count);
  }
}

void Descriptor::sync() const {
  if (fsync(descriptor_) != 0) throw_errno(what_);
}

std::string read_file(const std::filesystem::path& path, std::size_t max_bytes) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC), path);
  const auto check_size = [&](std::size_t size) {
    if (size <= max_bytes) return;
    throw std::runtime_error(path.string() + ": larger than the limit of " +
                             std::to_string(max_bytes >> 20) + " MiB");
  };
  std::string bytes;
  if (std::filesystem::is_regular_file(path)) {
    const std::size_t size = std::filesystem::file_size(path);
    check_size(size);
    bytes.reserve(size);
  }
  std::array<char, 65536> block;
  while (const ssize_t count = read(file.get(), block.data(), block.size())) {
    if (count < 0) throw_errno(path);
    bytes.append(block.data(), count);
    check_size(bytes.size());
  }
  return bytes;
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  namespace fs = std::filesystem;
  if (fs::exists(path) && !fs::is_regular_file(path)) {  // A pipe or a device has no "old bytes".
    Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC), path).write(bytes);
    return;
  }
  const fs::path target = fs::weakly_canonical(fs::absolute(path));
  const fs::path draft = target.parent_path() / ("." + target.filename().string() + ".draft");
  try {
    const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666),
                          path);
    file.write(bytes);
    file.sync();
    if (rename(draft.c_str(), target.c_str()) != 0) throw_errno(path);
  } catch (const std::system_error&) {
    unlink(draft.c_str());
    throw;
  }
  Descriptor(open(target.parent_path().c_str(), O_RDONLY | O_CLOEXEC), path).sync();
}

}  // namespace ghostnote
