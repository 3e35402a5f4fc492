// An error or warning about an input: a source, a configuration or a baseline.
#pragma once

#include "support/Position.h"

#include <vector>

namespace gpuproof {

struct Diagnostic {
  struct Note {
    Position position;
    std::string message;
  };
  /// The line is 0 when the diagnostic is about the whole file.
  Position position;
  std::string message;
  std::vector<Note> notes = {};
};

} // namespace gpuproof
