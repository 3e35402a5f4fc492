#include "verify/findings/RaceWindow.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::verify {
namespace {

bool isCuredByBarrier(const interpreter::Race &race) {
  using enum interpreter::Race::Cause;
  return race.first.thread.block == race.second.thread.block &&
         (race.cause == Unordered || race.cause == InFlight) &&
         race.first.writes != race.second.writes;
}

} // namespace

ProgramPoint pointOf(const analysis::Facts &facts, ir::ValueId id) {
  const ir::BlockId block = facts.flow.blockOf(id);
  const std::vector<ir::ValueId> &list = facts.kernel.blocks[block].instructions;
  return {block, llvm::find(list, id) - list.begin()};
}

RaceWindow windowOf(const analysis::Facts &facts, const interpreter::Race &race) {
  RaceWindow window{&race.first, &race.second, pointOf(facts, race.first.instruction),
                    pointOf(facts, race.second.instruction)};
  bool isReversed = window.to < window.from;
  for (auto [mine, theirs] : llvm::zip(race.first.iterations, race.second.iterations))
    if (mine.first == theirs.first && mine.second != theirs.second) {
      window.around = mine.first;
      isReversed = theirs.second < mine.second;
      break;
    }
  if (isReversed) {
    std::swap(window.earlier, window.later);
    std::swap(window.from, window.to);
  }
  return window;
}

bool shareCause(const analysis::Facts &facts, const interpreter::Fault &a,
                const interpreter::Fault &b) {
  const auto *first = std::get_if<interpreter::Race>(&a);
  const auto *second = std::get_if<interpreter::Race>(&b);
  if (first == nullptr || second == nullptr)
    return false;
  const auto locationsOf = [&](const interpreter::Race &race) {
    return std::minmax({facts.kernel[race.first.instruction].location,
                        facts.kernel[race.second.instruction].location});
  };
  if (locationsOf(*first) == locationsOf(*second))
    return true;
  if (!isCuredByBarrier(*first) || !isCuredByBarrier(*second))
    return false;
  const RaceWindow mine = windowOf(facts, *first);
  const RaceWindow theirs = windowOf(facts, *second);
  return mine.around == theirs.around &&
         (mine.around || std::max(mine.from, theirs.from) < std::min(mine.to, theirs.to));
}

} // namespace gpuproof::verify
