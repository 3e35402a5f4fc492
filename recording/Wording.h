// Says what a recording lacks, and what the user can do about it.
#pragma once

#include "recording/Recording.h"

namespace gpuproof::recording {

struct Explanation {
  std::string cause;
  /// Empty if nothing helps.
  std::string remedy;
};

/// The cause completes "kernel 'k' has no source: ".
Explanation describe(const NoSource &code);
/// The cause completes "launches may be missing: ".
Explanation describe(const Gap &gap);

/// Such as "CL_INVALID_WORK_GROUP_SIZE", or "error -9999" for a code that no launch should give.
std::string nameOfError(int32_t error);

} // namespace gpuproof::recording
