// Rules out many pairs of accesses at once, by their addresses alone.
#pragma once

#include "prover/obligation/ObligationBuilder.h"

namespace gpuproof::prover {

/// A group is the accesses of one loop whose offsets differ only by constants, as those of
/// an unrolled loop or a stencil do. If two threads cannot meet anywhere in the spans of two
/// groups, in any iterations, then no access of the one meets any of the other.
class AccessGroups {
public:
  AccessGroups(ObligationBuilder &builder, Pairing pairing, llvm::ArrayRef<const Event *> accesses);

  /// Takes two indices into the accesses.
  bool mayMeet(size_t first, size_t second) {
    Group &mine = all[numbers[first]];
    if (mine.meets.empty())
      mine.meets.resize(all.size());
    std::optional<bool> &known = mine.meets[numbers[second]];
    if (!known)
      known = spansMayMeet(mine, all[numbers[second]]);
    return *known;
  }

private:
  struct Group {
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

  bool spansMayMeet(const Group &a, const Group &b);

  ObligationBuilder &builder;
  Pairing pairing;
  std::vector<Group> all;
  /// The group of each access.
  std::vector<size_t> numbers;
};

} // namespace gpuproof::prover
