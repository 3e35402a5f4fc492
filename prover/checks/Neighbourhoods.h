// Rules out many pairs of accesses at once, by their addresses alone.
#pragma once

#include "prover/checks/Inquiry.h"

namespace gpuproof::prover {

/// A neighbourhood is the accesses of one loop whose offsets differ only by constants, as those of
/// an unrolled loop or a stencil do. If two threads cannot meet anywhere in the spans of two
/// neighbourhoods, in any iterations, then no access of the one meets any of the other.
class Neighbourhoods {
public:
  Neighbourhoods(Inquiry &inquiry, Pairing pairing, llvm::ArrayRef<const Event *> accesses);

  /// Takes two indices into the accesses.
  bool mayMeet(size_t first, size_t second) {
    Neighbourhood &mine = all[numbers[first]];
    if (mine.meets.empty())
      mine.meets.resize(all.size());
    std::optional<bool> &known = mine.meets[numbers[second]];
    if (!known)
      known = spansMayMeet(mine, all[numbers[second]]);
    return *known;
  }

private:
  struct Neighbourhood {
    Term base;
    const RolledLoop *loop;
    /// The bytes that its accesses touch, from the base.
    Interval span;
    size_t size = 0;
    bool writes = false;
    /// A copy may race with its own caller, who is not the other thread of a pair.
    bool hasCopy = false;
    std::vector<std::optional<bool>> meets = {};
  };

  bool spansMayMeet(const Neighbourhood &a, const Neighbourhood &b);

  Inquiry &inquiry;
  Pairing pairing;
  std::vector<Neighbourhood> all;
  /// The neighbourhood of each access.
  std::vector<size_t> numbers;
};

} // namespace gpuproof::prover
