// Remembers from run to run what each binary was built from. Otherwise a program that caches its
// kernels would show their source to the first recording only.
#pragma once

#include <filesystem>

namespace gpuproof::recorder {

/// Makes the path a link into the user's cache, or a plain folder if that cannot be written.
std::error_code makeBinaryCache(const std::filesystem::path &path);

} // namespace gpuproof::recorder
