// Small pieces of a kernel, each with one meaning and many spellings.
#pragma once

#include "test/differential/generate/Writer.h"

namespace gpuproof::differential {

Scalar anyInteger(Writer &w);
/// `int` or `uint`.
Scalar anyWord(Writer &w);
/// A scalar to move around.
Type anyElement(Writer &w);

/// A pointer to `count` elements that the block has to itself, in shared or in global memory.
Expr tile(Writer &w, Type element, int count);
/// Gives a value to the first `count` elements, which the block may then read.
void fill(Writer &w, const Expr &cells, int count);

/// A one-to-one map of the numbers below the block's size, applied to `index`.
Expr permuted(Writer &w, const Expr &index);
/// Some number below the block's size, mostly that of another thread.
Expr neighbour(Writer &w);

/// A number that mostly differs from thread to thread.
Expr ownValue(Writer &w);
/// Stores the value where no other thread does.
void emit(Writer &w, const Expr &value);

/// A number that is not negative and that the whole block agrees on.
Expr uniformCount(Writer &w);
/// The same, up to `most`.
Expr uniformCount(Writer &w, int most);
/// A number from 0 to `most` that depends on the thread.
Expr varyingCount(Writer &w, int most);
Expr uniformCondition(Writer &w);
Expr varyingCondition(Writer &w);

/// A loop whose body is given each number below `count` once, in rising order. The body may
/// `break` and `continue`.
void repeat(Writer &w, const Expr &count, llvm::function_ref<void(const Expr &)> body);

/// A loop that goes on while `condition` holds, which it tests at its start, or at its end and
/// then, unless it `isSureToRun`, beforehand too.
void repeatWhile(Writer &w, const Expr &condition, bool isSureToRun, Writer::Body body);

/// Something that is a fault just when `claim` is false in some thread. All threads must reach it.
void insist(Writer &w, const Expr &claim);

} // namespace gpuproof::differential
