// Reads files without disturbing the program.
#pragma once

#include <optional>
#include <string>

namespace gpuproof::layer {

/// Closes the file, which no other program inherits meanwhile.
class Descriptor {
public:
  Descriptor(const std::string &path, int flags);
  Descriptor(const Descriptor &) = delete;
  Descriptor &operator=(const Descriptor &) = delete;
  ~Descriptor();

  /// Negative if it could not be opened.
  int get() const { return number; }

private:
  int number;
};

/// Empty unless it is a regular file that can be read.
std::optional<std::string> readFile(const std::string &path);

} // namespace gpuproof::layer
