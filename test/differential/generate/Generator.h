// Makes a small kernel from a seed.
#pragma once

#include "test/differential/generate/Program.h"

namespace gpuproof::differential {

struct Generated {
  Program program;
  /// The names of its phases.
  std::vector<std::string> phases;
};

struct Recipe {
  /// Either, if empty.
  std::optional<ir::Language> language;
  /// The name of the one phase to use, or empty for all.
  std::string phase;
  /// Whether each kernel uses the primitives of warps, groups, scopes or CUDA's copies. Otherwise
  /// none does, unless `phase` names one of those.
  bool isCooperative = false;
};

std::vector<std::string> phaseNames();

Generated generate(uint64_t seed, const Recipe &recipe);

} // namespace gpuproof::differential
