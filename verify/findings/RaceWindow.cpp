#include "verify/findings/RaceWindow.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::verify {

Order orderOf(const analysis::Facts &facts, ir::ValueId id) {
  ir::BlockId block = facts.flow.blockOf(id);
  const std::vector<ir::ValueId> &list = facts.kernel.blocks[block].instructions;
  return {block, llvm::find(list, id) - list.begin()};
}

Gap gapOf(const analysis::Facts &facts, const interpreter::Race &race) {
  Gap gap{&race.first, &race.second, orderOf(facts, race.first.instruction),
          orderOf(facts, race.second.instruction)};
  bool isReversed = gap.to < gap.from;
  for (auto [mine, theirs] : llvm::zip(race.first.iterations, race.second.iterations))
    if (mine.first == theirs.first && mine.second != theirs.second) {
      gap.around = mine.first;
      isReversed = theirs.second < mine.second;
      break;
    }
  if (isReversed) {
    std::swap(gap.earlier, gap.later);
    std::swap(gap.from, gap.to);
  }
  return gap;
}

} // namespace gpuproof::verify
