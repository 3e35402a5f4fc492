// A launch as a list of numbers.
#pragma once

#include "recording/Recording.h"

namespace gpuproof::recording {

/// All that the launch has, in a fixed order.
std::vector<Quantity> quantitiesOf(const Launch &launch);

/// The number of bytes in each `Quantity` of this value, save perhaps the last.
size_t wordSizeOf(const Value &value);

/// The launch must have the quantity. A size of 2^63 or more reads as negative.
int64_t get(const Launch &launch, const Quantity &quantity);
void set(Launch &launch, const Quantity &quantity, int64_t number);

} // namespace gpuproof::recording
