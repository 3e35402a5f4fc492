// What a user can do about a race.
#pragma once

#include "verify/findings/Witness.h"

namespace gpuproof::verify {

Sentence raceHelp(const Narrator &narrator, const interpreter::Race &race);

} // namespace gpuproof::verify
