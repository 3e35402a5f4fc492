// Marks where the source reads an index or a size of the launch.
#pragma once

#include "ir/Builder.h"

namespace gpuproof::ir {

/// Keeps `value` in the kernel while the present block is reachable. So the read opens its
/// dimension of the launch even if its result is unused, which is just the slip that makes threads
/// collide.
inline void noteLaunchRead(Builder &builder, ValueId value) {
  builder.emit(Opcode::Opaque, 0, {value}, Text());
}

inline bool isLaunchRead(const Instruction &instruction) {
  return instruction.opcode == Opcode::Opaque && instruction.width == 0;
}

} // namespace gpuproof::ir
