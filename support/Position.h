// A place in a text file.
#pragma once

#include <string>

namespace gpuproof {

/// Lines and columns count from 1.
struct Position {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  auto operator<=>(const Position &) const = default;
};

} // namespace gpuproof
