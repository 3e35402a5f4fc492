// Brings the output of any compiler close to what lowering and the prover know from source.
//
// Each rewrite keeps what the code does in every run, faulty ones too. None moves, adds or drops an
// access to memory.
#pragma once

#include "frontend/module/Caveats.h"

namespace gpuproof::frontend {

/// Runs all the rewrites below.
void normalize(llvm::Module &module, Caveats &caveats);

/// Drops all that the code promises of its values, but that signed arithmetic does not overflow.
void dropPromises(llvm::Function &function);

/// Moves the test of each counted loop to its top.
void undoRotation(llvm::Function &function);

/// Leaves signed arithmetic only where its result is used.
void undoSpeculation(llvm::Function &function);

/// Gives every pointer 64 bits.
void widenPointers(llvm::Module &module, Caveats &caveats);

/// Gives a meaning to the calls that compilers make to their own run-time libraries.
void modelRuntimeCalls(llvm::Module &module, Caveats &caveats);

} // namespace gpuproof::frontend
