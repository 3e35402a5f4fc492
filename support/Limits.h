// The values of the limits and switches that Limits.def lists.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <vector>

namespace gpuproof {

enum class Limit : uint8_t {
#define LIMIT(Name, Default, Description) Name,
#include "support/Limits.def"
};

enum class Switch : uint8_t {
#define SWITCH(Name, Default, Description) Name,
#include "support/Limits.def"
};

struct Limits {
  uint64_t operator[](Limit limit) const { return values[static_cast<size_t>(limit)]; }
  bool operator[](Switch which) const { return switches[static_cast<size_t>(which)] != 0; }

  /// Takes `NAME=VALUE`. The value of a switch is 0 or 1.
  llvm::Error set(llvm::StringRef assignment);

  std::vector<uint32_t> values = {
#define LIMIT(Name, Default, Description) Default,
#include "support/Limits.def"
  };
  std::vector<uint32_t> switches = {
#define SWITCH(Name, Default, Description) Default,
#include "support/Limits.def"
  };
};

/// As `-X` spells it.
llvm::StringRef nameOf(Limit limit);
/// What the limit bounds, as a noun phrase.
llvm::StringRef descriptionOf(Limit limit);

} // namespace gpuproof
