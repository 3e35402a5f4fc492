// How far the indices of an access may run: to the end of their array, or of their row where the
// next starts at a constant distance.
#pragma once

#include "verify/conditions/EncodedKernel.h"

namespace gpuproof::verify {

/// There is room if `needed` is at most `available`.
struct Capacity {
  smt::Term needed;
  smt::Term available;
};

/// For a subscript or an access of known extent. What is needed is a function of the thread.
std::optional<Capacity> capacityOfArray(const EncodedKernel &encoded, const prover::Event &event);

/// For an access to an array that the kernel fills up to some end, whatever its data.
std::optional<Capacity> capacityOfWrittenPart(const EncodedKernel &encoded,
                                              const prover::Access &access);

/// For an object that is written in one plane, and read in the planes that follow it at multiples
/// of an argument.
std::optional<Capacity> capacityOfFirstPlane(const EncodedKernel &encoded, ir::ObjectId object);

/// For each constant distance between the rows or planes that are written in an object. What is
/// needed is the most over all threads.
std::vector<Capacity> capacitiesOfRows(const EncodedKernel &encoded, ir::ObjectId object);

/// The largest block that the kernel's arrays and rows have room for, along the axes that they
/// limit.
prover::PerAxis<std::optional<int64_t>> largestBlock(const EncodedKernel &encoded);

/// A monomial that `needed` grows with, if there is just one, and the most that it has room to be.
std::optional<std::pair<smt::Term, int64_t>> solve(const Capacity &capacity);

} // namespace gpuproof::verify
