// Every byte of a `covers` buffer is written, and none twice.
#include "prover/checks/Checks.h"
#include "prover/trace/ProgramOrder.h"
#include "smt/term/Polynomial.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

/// Guesses the thread and iterations at which an index has a given value, by reading the value as
/// digits whose places are the index's strides. The guess is checked, so it need not be right.
class Inverse {
public:
  void solve(Term index, Term target) {
    TermPool &pool = index.pool();
    llvm::MapVector<Term, Term> strides;
    for (auto [monomial, coefficient] : Polynomial(index).monomials)
      for (Term factor : factorsOf(monomial))
        if (factor.has(tag::Varying) && !strides.contains(factor))
          strides[factor] = divideByForm(index, factor).quotient;
    Term varying = pool.constant(0);
    for (auto [digit, stride] : strides) {
      if (stride.has(tag::Varying))
        return;
      varying = varying + digit * stride;
    }
    target = target - (index - varying);
    split(Places(strides.begin(), strides.end()), target);
  }

  /// Finishes the guess. A variable about which the index says nothing is taken to be 0.
  llvm::MapVector<Term, Term> valuesOf(llvm::ArrayRef<Term> variables) {
    while (!divisions.empty()) {
      auto [operands, parts] = divisions.back();
      divisions.pop_back();
      Term zero = operands.first.pool().constant(0);
      solve(operands.first, (parts.quotient ? parts.quotient : zero) * operands.second +
                                (parts.rest ? parts.rest : zero));
    }
    for (Term variable : variables)
      values.insert({variable, variable.pool().constant(0)});
    return values;
  }

private:
  using Places = llvm::SmallVector<std::pair<Term, Term>, 6>;

  /// Parts the digits at a stride that all the higher ones have as a factor.
  void split(Places places, Term target) {
    if (places.empty())
      return;
    auto size = [](Term stride) {
      Polynomial form(stride);
      return std::pair(form.degree(),
                       magnitude(form.degree() == 0 ? form.constant : form.content()));
    };
    llvm::stable_sort(places, [&](auto &a, auto &b) { return size(a.second) < size(b.second); });
    if (places.size() == 1)
      return assign(places[0].first, div(target, places[0].second));

    auto isFactorOfRest = [&](size_t cut) {
      return llvm::all_of(llvm::drop_begin(places, cut), [&](auto &place) {
        return divideByForm(place.second, places[cut].second).rest.constant() == 0;
      });
    };
    // Rows come apart before columns do: the cut is below the first stride that is no constant.
    size_t cut = llvm::find_if(places, [](auto &p) { return !p.second.is(Kind::Constant); }) -
                 places.begin();
    if (cut == 0 || cut == places.size())
      cut = 1;
    while (!isFactorOfRest(cut))
      ++cut;
    Term stride = places[cut].second;
    Places high(places.begin() + cut, places.end());
    for (auto &place : high)
      place.second = divideByForm(place.second, stride).quotient;
    places.truncate(cut);
    split(places, mod(target, stride));
    split(high, div(target, stride));
  }

  void assign(Term digit, Term value) {
    if (digit.isVariable())
      values.insert({digit, value});
    else if (digit.is(Kind::Div) || digit.is(Kind::Mod))
      (digit.is(Kind::Div) ? divisions[{digit[0], digit[1]}].quotient
                           : divisions[{digit[0], digit[1]}].rest) = value;
  }

  llvm::MapVector<Term, Term> values;
  llvm::MapVector<std::pair<Term, Term>, Division> divisions;
};

/// That the guessed thread does not write `byte` at this store. To write it, it must be in the
/// launch, and every iteration before the guessed one must have continued.
Term misses(const Event &store, Term byte, const Launch &launch) {
  TermPool &pool = byte.pool();
  const Access &access = accessOf(store);
  Term lane = pool.variable("lane", {0, access.bytes - 1}, tag::Thread);
  Term writes = launch.isValid & store.guard & equal(access.offset + lane, byte);
  for (const RolledLoop *loop = store.loop; loop != nullptr; loop = loop->parent) {
    Term earlier = pool.variable("earlier", loop->iteration->range);
    writes = writes & implies(less(earlier, loop->iteration), loop->at(earlier, loop->continues));
  }

  Inverse inverse;
  // An index that falls as the ids rise is inverted as its negative.
  Term index = access.offset;
  bool falls = llvm::all_of(Polynomial(index).monomials, [](const Monomial &m) {
    return m.coefficient < 0 || !m.term.has(tag::Varying);
  });
  if (falls)
    inverse.solve(-index + lane, -byte + (access.bytes - 1));
  else
    inverse.solve(index + lane, byte);

  Substitution guess;
  Terms inRange;
  for (auto [variable, value] : inverse.valuesOf(variablesOf({writes}, tag::Varying))) {
    if (variable == lane && falls)
      value = -value + (access.bytes - 1);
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
