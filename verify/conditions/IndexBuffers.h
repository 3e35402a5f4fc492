// Conditions on the contents of buffers that hold indices.
#pragma once

#include "verify/conditions/Capacities.h"
#include "verify/conditions/OpenInputs.h"

namespace gpuproof::verify {

/// That the elements which index an array at `event` lie within it.
Conditions deriveValueRange(const EncodedKernel &encoded, const OpenInputs &inputs,
                            const prover::Event &event, const Capacity &array);

/// That the elements which choose a column at `access`, as labels do, lie within the row.
Conditions deriveColumnRange(const EncodedKernel &encoded, const OpenInputs &inputs,
                             const prover::Event &access);

/// That the elements which choose where `access` goes send no two threads to one place: they are
/// sorted if they delimit ranges, and else distinct.
Conditions deriveElementOrder(const EncodedKernel &encoded, const OpenInputs &inputs,
                              const prover::Event &access);

} // namespace gpuproof::verify
