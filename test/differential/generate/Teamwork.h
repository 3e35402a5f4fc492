// Small pieces of a kernel whose block is a whole number of warps, each with many spellings.
//
// A *team* is an aligned run of `size` threads, a power of two up to a warp.
#pragma once

#include "test/differential/generate/Primitives.h"
#include "test/differential/generate/Writer.h"

namespace gpuproof::differential {

inline void perform(Writer &w, Primitive primitive, std::vector<Expr> operands = {}) {
  w.evaluate(call(primitive, std::move(operands)));
}
inline Expr allLanes() { return literal(Scalar::UInt, 0xFFFFFFFF); }

Expr laneOf(Writer &w);
/// The lanes of the thread's team.
Expr maskOf(Writer &w, int size);
/// The number of some thread of the team, mostly another.
Expr teamMate(Writer &w, int size);
/// A condition that the team agrees on, and other teams may not.
Expr teamCondition(Writer &w, int size);
void meetTeam(Writer &w, int size);
/// The value of that member of the team, as an unsigned integer.
Expr broadcast(Writer &w, int size, const Expr &value, int member);

/// A write and a read of `cells`, each followed by `meet`.
void exchangeWith(Writer &w, const Expr &cells, const Expr &other, const Expr &sum,
                  Writer::Body meet);

/// An array of them, which the block may use.
Expr startMbarriers(Writer &w, int count, const Expr &arrivals);
void awaitParity(Writer &w, const Expr &mbarrier, const Expr &parity);

} // namespace gpuproof::differential
