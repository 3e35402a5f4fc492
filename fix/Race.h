// What makes two findings the same, across edits of the source.
#pragma once

#include "result/Result.h"

namespace gpuproof::fix {

/// The calls that lead from the kernel to a place, and then that place. Paths sort as the text of
/// the kernel would with all calls inlined.
using Path = std::vector<Position>;

Path pathOf(const result::Site &site);

/// Two accesses that race, or may.
struct Race {
  /// The finding is of that kind.
  explicit Race(const result::Finding &finding);

  Path earlier;
  Path later;
  /// The outermost loop of which the witness has the two in different iterations.
  std::optional<Position> loop;
  /// Whether the way from the access that runs first to the other passes the end of that loop's
  /// body before it passes any place between the two.
  bool goesRoundLoop = false;
  /// Whether what runs first is an asynchronous copy, which no barrier completes.
  bool startsWithCopy = false;
};

bool isRace(const result::Finding &finding);

/// Whether it is a replayed race of the sort that a barrier can cure, which is within one block.
bool isCurable(const result::Finding &finding);

/// Whether they are of one kind and at the same places, however severe they are.
bool isAlike(const result::Finding &a, const result::Finding &b);

/// Whether one of the result's findings is alike and just as severe.
bool hasFinding(const result::Result &result, const result::Finding &finding);

} // namespace gpuproof::fix
