#include "prover/checks/AccessGroups.h"

#include "smt/term/Polynomial.h"

namespace gpuproof::prover {
namespace {

/// For fewer pairs, asking about them one by one costs no more.
constexpr size_t LeastPairs = 4;

} // namespace

AccessGroups::AccessGroups(ObligationBuilder &builder, Pairing pairing,
                           llvm::ArrayRef<const Event *> accesses)
    : builder(builder), pairing(pairing) {
  llvm::DenseMap<std::pair<Term, const RolledLoop *>, size_t> known;
  numbers.reserve(accesses.size());
  for (const Event *event : accesses) {
    const Access &access = accessOf(*event);
    const Integer start = Polynomial(access.offset).constant;
    const Term base = access.offset - start;
    const Interval span{start, start + access.bytes - 1};
    auto [entry, isNew] = known.try_emplace({base, event->loop}, all.size());
    if (isNew)
      all.push_back({base, event->loop, span});
    Group &home = all[numbers.emplace_back(entry->second)];
    home.span = hull(home.span, span);
    ++home.size;
    home.writes |= access.writes;
    home.hasCopy |= access.as<AsyncCopy>() != nullptr;
  }
}

bool AccessGroups::spansMayMeet(const Group &a, const Group &b) {
  if (!a.writes && !b.writes)
    return false;
  if (a.size * b.size < LeastPairs || a.hasCopy || b.hasCopy)
    return true;
  const Term distance = a.base - builder.secondThread(pairing, b.loop)(b.base);
  return !builder.solver.refutesCheaply(
      within(distance, {b.span.low - a.span.high, b.span.high - a.span.low}) &
      builder.setting(pairing));
}

} // namespace gpuproof::prover
