// Tells a launch value that the source reads from one that only goes into a rank.
#pragma once

#include "ir/Instruction.h"

namespace gpuproof::ir {

/// A rank, such as a lane's number, is computed from all three axes, though its reader names none.
/// Its y and z parts are `Launch` values of this width, which holds every index and size and which
/// no source type has.
constexpr unsigned RankPartWidth = 31;

/// Whether a `Launch` value counts as a read of its axis.
inline bool opensAxis(const Instruction &launch) { return launch.width != RankPartWidth; }

} // namespace gpuproof::ir
