// The findings for copies, events and barriers that are used against their rules.
#pragma once

#include "verify/findings/Witness.h"

namespace gpuproof::verify {

Finding describeMisuse(const Narrator &narrator, const interpreter::AsyncMisuse &fault);
Finding describeOperand(const Narrator &narrator, const interpreter::BadOperand &fault);

} // namespace gpuproof::verify
