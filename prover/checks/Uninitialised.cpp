// No value that nothing wrote is used. Each read, shuffle and declaration is shown never to give
// such a value (Lemma 17), or else that value is followed to its uses (Lemma 18).
#include "prover/checks/Taint.h"
#include "prover/checks/Writers.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

class UninitialisedCheck {
public:
  explicit UninitialisedCheck(CheckContext &context)
      : context(context), builder(context.builder), trace(builder.trace),
        pool(trace.precondition.pool()), taint(context) {}

  void run() {
    for (const flow::NodeId id : trace.dataFlow.ids())
      if (taint.mayBeUsed(id))
        std::visit([&](const auto &node) { examine(id, node); }, trace.dataFlow[id]);
  }

private:
  bool wants(const Event &source) const {
    return context.sink.wants({ir::Check::Uninitialised, &source});
  }

  void examine(flow::NodeId /*id*/, const auto & /*node*/) {}

  void examine(flow::NodeId id, const flow::Undefined &value) {
    const auto [guard, loop, sequence] = value.place;
    const Event source{
        value.instruction, guard, loop,
        sequence,          0,     SafetyCondition{ir::Check::Uninitialised, pool.truth(false)}};
    if (wants(source))
      requireUnused(source, id, UINT64_MAX, guard);
  }

  void examine(flow::NodeId id, const flow::Exchanged &call) {
    const Event &event = trace.events[call.event];
    if (call.source && wants(event) && !isSourcePresent(builder, event, call.source))
      requireUnused(event, id, UINT64_MAX, event.guard & isAbsent(event, call.source));
  }

  void examine(flow::NodeId id, const flow::Read &read) {
    const Event &event = trace.events[read.part.event];
    if (!wants(event))
      return;
    const Access &access = accessOf(event);
    // The scalars of a vector share one event, and mostly one answer.
    const auto [entry, isNew] = unwrittenInEvent.try_emplace(&event);
    if (isNew)
      entry->second = findUnwritten(event, read.lifetime, 0, access.bytes);
    if (entry->second.isFalse())
      return;

    // Of a scalar that packs several fields, only some may be used.
    const Integer bytes = read.part.bytes;
    const bool isScalar = access.as<AsyncCopy>() == nullptr;
    const Integer piece = isScalar ? std::min(bytes, writersOf(access.object).unit()) : bytes;
    for (Integer start = 0; start < bytes; start += piece) {
      const Term isUnwritten =
          piece == access.bytes
              ? entry->second
              : findUnwritten(event, read.lifetime, read.part.start + start, piece);
      const uint64_t bits =
          isScalar ? llvm::maskTrailingOnes<uint64_t>(8 * piece) << (8 * start) : UINT64_MAX;
      if (!isUnwritten.isFalse() && wants(event))
        requireUnused(event, id, bits, isUnwritten);
    }
  }

  Writers &writersOf(ir::ObjectId object) {
    return writers.try_emplace(object, context, object).first->second;
  }

  /// Holds wherever the read happens, and nothing has written one of these of its bytes. It is
  /// false if that was refuted.
  Term findUnwritten(const Event &read, flow::Lifetime lifetime, Integer start, Integer bytes) {
    using enum WriterSearch;
    Writers &candidates = writersOf(accessOf(read).object);
    const Integer unit = candidates.unit();
    Term &lane = lanes[(bytes - 1) / unit];
    if (!lane)
      lane = pool.variable("lane", {0, (bytes - 1) / unit});
    const Term byte = accessOf(read).offset + floorDivide(start, unit) * unit + lane * unit;
    Term isUnwritten = read.guard & candidates.holdsValue(byte);
    for (const WriterSearch search : {SameIteration, EarlierIterations, Counters, Enumeration}) {
      const Term isWritten = candidates.wrote(byte, read, lifetime, search);
      if (isWritten.isFalse() && search != SameIteration)
        continue;
      isUnwritten = isUnwritten & negate(isWritten);
      if (builder.refutes(isUnwritten, std::nullopt, {read}))
        return pool.truth(false);
    }
    return isUnwritten;
  }

  /// That the thread of rank `source` does not take part in the shuffle.
  Term isAbsent(const Event &shuffle, Term source) const {
    const Launch &launch = trace.launch;
    const Participants &group = shuffle.as<Collective>()->participants;
    Substitution second = launch.exchange(Pairing::WithinBlock);
    Term misses = negate(group.names);
    if (group.excusesExits())
      for (const NonArrival &way :
           nonArrivalsAt(shuffle, group, builder, Pairing::WithinBlock, second))
        misses = misses | way.formula;
    return lessOrEqual(launch.threadsInBlock(), source) |
           (negate(equal(source, launch.rankOf(launch.self))) & launch.otherAtRank(source)(misses));
  }

  void requireUnused(const Event &source, flow::NodeId id, uint64_t bits, Term isUndefined) {
    llvm::DenseSet<Term> refuted;
    for (const auto [use, violation] : taint.follow(id, bits, isUndefined)) {
      const ProofObligation obligation{
          .check = ir::Check::Uninitialised, .event = &source, .use = use->location};
      if (refuted.contains(violation) || !context.sink.wants(obligation))
        continue;
      if (const auto found =
              builder.examine(violation, std::nullopt, {{use->place.sequence, use->place.loop}}))
        context.sink.suspect(obligation, *found);
      else
        refuted.insert(violation);
    }
  }

  CheckContext &context;
  ObligationBuilder &builder;
  const Trace &trace;
  TermPool &pool;
  const TaintAnalysis taint;
  std::map<ir::ObjectId, Writers> writers;
  /// By their greatest value, so that equal questions are equal terms.
  std::map<Integer, Term> lanes;
  llvm::DenseMap<const Event *, Term> unwrittenInEvent;
};

} // namespace

void checkUninitialised(CheckContext &context) { UninitialisedCheck(context).run(); }

} // namespace gpuproof::prover
