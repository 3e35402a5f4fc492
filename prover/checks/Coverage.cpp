// Every byte of a `covers` buffer is written, and none twice.
#include "prover/checks/Checks.h"
#include "prover/lemmas/Inverse.h"
#include "prover/trace/ProgramOrder.h"
#include "smt/term/Polynomial.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

/// That the guessed thread does not write `byte` at this store. To write it, it must be in the
/// launch, and every iteration before the guessed one must have continued.
Term misses(const Event &store, Term byte, const Launch &launch) {
  TermPool &pool = byte.pool();
  const Access &access = accessOf(store);
  const Term happens = launch.isValid & store.guard;
  Term writes = happens & within(byte - access.offset, {0, access.bytes - 1});
  for (const RolledLoop *loop = store.loop; loop != nullptr; loop = loop->parent) {
    Term earlier = pool.variable("earlier", loop->iteration->range);
    writes = writes & implies(less(earlier, loop->iteration), loop->at(earlier, loop->continues));
  }

  Inverse inverse(tag::Varying, happens, access.offset, access.bytes, byte);
  Substitution guess;
  Terms inRange;
  for (const Term variable : variablesOf({writes}, tag::Varying)) {
    const Term value = inverse.valueOf(variable);
    guess.set(variable, value);
    // The terms were simplified for values in the variable's range.
    inRange.push_back(within(value, variable->range));
  }
  return negate(pool.all(inRange) & guess(writes));
}

void checkWrittenOnce(const ProofContext &context, const Event &a, const Event &b) {
  ObligationBuilder &builder = context.builder;
  const Launch &launch = builder.trace.launch;
  for (Pairing pairing : {Pairing::WithinBlockOrSame, Pairing::BetweenBlocks}) {
    Substitution second = builder.secondThread(pairing, b.loop);
    Term claim = a.guard & second(b.guard) & overlap(accessOf(a), accessOf(b), second);
    if (&a == &b && pairing != Pairing::BetweenBlocks) {
      // A copy is one write for the whole block.
      Terms same = tokenOf<EventToken>(a) != nullptr
                       ? Terms{launch.self.element}
                       : Terms(launch.self.thread.begin(), launch.self.thread.end());
      for (const RolledLoop *loop = a.loop; loop != nullptr; loop = loop->parent)
        same.push_back(loop->iteration);
      for (Term &variable : same)
        variable = equal(variable, second(variable));
      claim = claim & negate(claim.pool().all(same));
    }
    context.discharge({ir::Check::Coverage, &a, &b, pairing}, claim, {{a}, {b, &second}});
  }
}

} // namespace

void checkCoverage(CheckContext &context) {
  const Trace &trace = context.builder.trace;
  for (const Event &declaration : trace.events) {
    const auto *extent = declaration.as<Extent>();
    if (extent == nullptr || !context.facts.kernel.objects[extent->object].covers)
      continue;
    std::vector<const Event *> stores = trace.accessesTo(extent->object);
    llvm::erase_if(stores, [](const Event *event) { return !accessOf(*event).writes; });

    // Where all stores are aligned to a unit, the first byte of each unit stands for the rest.
    Term size = trace.sizes[extent->object];
    Integer unit = gcd(Polynomial(size).content(), Polynomial(size).constant);
    for (const Event *store : stores) {
      Polynomial form(accessOf(*store).offset);
      unit = gcd(gcd(unit, accessOf(*store).bytes), gcd(form.content(), form.constant));
    }
    Term byte = size.pool().variable("unit", {0, twoTo(63)}) * std::max<Integer>(unit, 1);
    Term isMissed = less(byte, size);
    for (auto [index, store] : llvm::enumerate(stores)) {
      // An atomic may leave memory as it was, and nobody need wait for a copy of one thread.
      if (accessAs<PlainAccess>(*store) != nullptr || tokenOf<EventToken>(*store) != nullptr)
        isMissed = isMissed & misses(*store, byte, trace.launch);
      for (const Event *earlier : llvm::ArrayRef(stores).take_front(index + 1))
        checkWrittenOnce(context, *earlier, *store);
    }
    context.discharge({ir::Check::Coverage, &declaration}, isMissed, {declaration});
  }
}

} // namespace gpuproof::prover
