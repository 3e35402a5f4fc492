#include "layer/Files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace gpuproof::layer {

Descriptor::Descriptor(const std::string &path, int flags)
    : number(open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR)) {}

Descriptor::~Descriptor() {
  if (number >= 0)
    close(number);
}

std::optional<std::string> readFile(const std::string &path) {
  // To open a pipe or a device is not harmless.
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
    return std::nullopt;
  const Descriptor file(path, O_RDONLY);
  std::string text(status.st_size, '\0');
  if (read(file.get(), text.data(), text.size()) != status.st_size)
    return std::nullopt;
  return text;
}

} // namespace gpuproof::layer
