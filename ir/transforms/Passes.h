// The passes that take a freshly lowered kernel to the form that `Kernel` describes.
//
// None of them assumes that the kernel is free of faults: no access to memory that another thread
// can see is moved, merged or invented, and an access out of bounds stays where it is.
#pragma once

#include "ir/Builder.h"
#include "ir/Effects.h"

namespace gpuproof::ir {

/// Runs all the passes below. The builder is of no use afterwards.
void finish(Builder &builder);

/// Folds instructions, phis and branches until none is left to fold, then joins straight lines.
void simplify(Builder &builder);

/// Removes the values that no effect or branch needs. Markers stay.
void removeDeadValues(Kernel &kernel);

/// Rewrites a variable subscript of a small private array of pointers or events as a choice among
/// constant subscripts, so that the array can be promoted.
void expandSubscripts(Builder &builder);

/// Turns into SSA values each private object that is accessed only in bounds and at constant
/// offsets. Returns whether there was one.
bool promote(Builder &builder);

/// Gives each pseudo-instruction its meaning, where that can be found.
void lowerPseudos(Builder &builder);

/// The part of `lowerPseudos` for `Pseudo::SharedAddress`.
void recoverSharedPointers(Builder &builder);

/// Puts the blocks in layout order and finds the loops.
void layOut(Builder &builder);

/// Turns each `Pseudo::PixelCheck` into a check or an assumption. Needs the layout.
void boundImages(Builder &builder);

/// Lists the shared leaves, drops markers and unused objects, and numbers values in order.
void compact(Kernel &kernel);

/// The blocks that can be reached, each before its successors but for back edges.
std::vector<BlockId> reversePostOrder(const Kernel &kernel);

/// Values that have been replaced by others, whose uses are all updated at once.
class Replacements {
public:
  void add(ValueId replaced, ValueId replacement);
  ValueId resolve(ValueId value);
  void apply(Kernel &kernel);

private:
  std::vector<ValueId> forward;
};

} // namespace gpuproof::ir
