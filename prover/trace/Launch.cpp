#include "prover/trace/Launch.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {

bool Domain::operator==(const Domain &other) const {
  return blockSize == other.blockSize && gridSize == other.gridSize &&
         globalOffset == other.globalOffset && std::ranges::equal(arguments, other.arguments);
}

Integer modestBlockSize(const Domain &domain, size_t axis) {
  return std::clamp<Integer>(4, domain.blockSize[axis].low, domain.blockSize[axis].high);
}

Launch::Launch(TermPool &pool, const ir::Kernel &kernel, const Domain &domain)
    : dimensions(pool.variable("dimensions", domain.dimensions)),
      subGroupSize(pow2(pool.variable("subGroupBits", domain.subGroupBits))) {
  for (ir::ParameterId id : kernel.parameters.ids())
    arguments.add(pool.variable(kernel.parameters[id].name, domain.arguments[id]));

  self.element = pool.variable("element", Interval::ofBits(64, false), tag::Thread);
  other.element = pool.variable("element'", Interval::ofBits(64, false), tag::Other);

  Terms facts;
  for (size_t axis = 0; axis < 3; ++axis) {
    std::string suffix = {'.', "xyz"[axis]};
    blockSize[axis] = pool.variable("blockDim" + suffix, domain.blockSize[axis]);
    gridSize[axis] = pool.variable("gridDim" + suffix, domain.gridSize[axis]);
    globalOffset[axis] = pool.variable("offset" + suffix, domain.globalOffset[axis]);
    clusterSize[axis] = pool.variable("clusterDim" + suffix, domain.clusterSize[axis]);
    Interval threads{0, domain.blockSize[axis].high - 1};
    Interval blocks{0, domain.gridSize[axis].high - 1};
    self.thread[axis] = pool.variable("thread" + suffix, threads, tag::Thread);
    self.block[axis] = pool.variable("block" + suffix, blocks, tag::Block);
    other.thread[axis] = pool.variable("thread'" + suffix, threads, tag::Other);
    other.block[axis] = pool.variable("block'" + suffix, blocks, tag::Other);

    Term globalId = self.block[axis] * blockSize[axis] + self.thread[axis];
    facts.append(
        {less(self.thread[axis], blockSize[axis]), less(self.block[axis], gridSize[axis]),
         within(gridSize[axis] * blockSize[axis], domain.globalSize[axis]),
         equal(mod(gridSize[axis], clusterSize[axis]), 0),
         // Implied, but not by ranges.
         atMost(globalId, domain.globalSize[axis].high - 1),
         implies(atMost(dimensions, axis), equal(blockSize[axis], 1) & equal(gridSize[axis], 1))});
  }
  facts.push_back(atMost(threadsInBlock(), domain.maxBlockThreads));
  isValid = pool.all(facts);
}

Substitution Launch::exchange(Pairing pairing) const {
  Substitution swap(self.element, other.element);
  for (size_t axis = 0; axis < 3; ++axis) {
    swap.set(self.thread[axis], other.thread[axis]);
    swap.set(other.thread[axis], self.thread[axis]);
    if (pairing == Pairing::BetweenBlocks) {
      swap.set(self.block[axis], other.block[axis]);
      swap.set(other.block[axis], self.block[axis]);
    }
  }
  return swap;
}

Term Launch::distinct(Pairing pairing) const {
  if (pairing == Pairing::WithinBlockOrSame)
    return exchange(pairing)(isValid);
  Terms agreements;
  for (size_t axis = 0; axis < 3; ++axis)
    agreements.push_back(pairing == Pairing::WithinBlock
                             ? equal(self.thread[axis], other.thread[axis])
                             : equal(self.block[axis], other.block[axis]));
  return exchange(pairing)(isValid) & negate(isValid.pool().all(agreements));
}

Term Launch::rankOf(const ThreadIds &ids) const {
  return (ids.thread[2] * blockSize[1] + ids.thread[1]) * blockSize[0] + ids.thread[0];
}

Term Launch::blockRankOf(const ThreadIds &ids) const {
  auto along = [&](size_t axis) { return mod(ids.block[axis], clusterSize[axis]); };
  return (along(2) * clusterSize[1] + along(1)) * clusterSize[0] + along(0);
}

Substitution Launch::atRank(Term rank) const {
  Substitution thread;
  for (size_t axis = 0; axis < 3; ++axis) {
    const bool isLast = llvm::all_of(llvm::drop_begin(blockSize, axis + 1),
                                     [](Term size) { return size.constant() == 1; });
    thread.set(self.thread[axis], isLast ? rank : mod(rank, blockSize[axis]));
    rank = div(rank, blockSize[axis]);
  }
  return thread;
}

Substitution Launch::otherAtRank(Term rank) const {
  Substitution first = atRank(rank);
  Substitution second;
  for (const auto [own, theirs] : llvm::zip(self.thread, other.thread))
    second.set(theirs, first(own));
  return second;
}

Term Launch::isInBlock() const {
  return less(self.thread[0], blockSize[0]) & less(self.thread[1], blockSize[1]) &
         less(self.thread[2], blockSize[2]);
}

Term Launch::inSameRun(Term size) const {
  return equal(div(rankOf(self), size), div(rankOf(other), size));
}

Term Launch::inSameCluster() const {
  Terms agreements;
  for (size_t axis = 0; axis < 3; ++axis)
    agreements.push_back(
        equal(div(self.block[axis], clusterSize[axis]), div(other.block[axis], clusterSize[axis])));
  return isValid.pool().all(agreements);
}

Terms dependenciesOf(llvm::ArrayRef<Term> terms) {
  Terms found;
  Terms pending(terms);
  llvm::DenseSet<Term> seen;
  while (!pending.empty()) {
    const Term term = pending.pop_back_val();
    if (!term.has(tag::Varying) || !seen.insert(term).second)
      continue;
    if (term.isVariable() || (term.is(Kind::Div) && term->tags == tag::Thread))
      found.push_back(term);
    else
      llvm::append_range(pending, term->operands);
  }
  // Beside the ids themselves, their quotients say nothing new.
  if (llvm::any_of(found, [](Term term) { return term.isVariable() && term.has(tag::Thread); }))
    return variablesOf(terms, tag::Varying);
  llvm::sort(found);
  return found;
}

} // namespace gpuproof::prover
