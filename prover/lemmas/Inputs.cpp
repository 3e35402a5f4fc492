// What is known of two values of one function.
#include "prover/lemmas/Lemmas.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {

namespace {

Term isPadding(Term element, unsigned bytes, const std::optional<ir::Padding> &padding) {
  if (!padding)
    return element.pool().truth(false);
  if (padding->kind == ir::Padding::Kind::Below)
    return atMost(element, Integer{padding->value} - 1);
  const Integer least = element->range.low;
  return equal(element, floorModulo(padding->value - least, twoTo(8 * bytes)) + least);
}

} // namespace

void relateInputs(const ir::Kernel &kernel, ObligationBuilder &builder) {
  std::map<uint32_t, std::pair<const Symbol *, Contents>> byAge;
  for (const auto &[symbol, contents] : builder.trace.contents)
    byAge[symbol->id] = {symbol, contents};
  for (const auto &[symbol, contents] : llvm::make_second_range(byAge)) {
    const ir::Object &object = kernel.objects[contents.object];
    if (!contents.isAtLaunch || (!object.distinct && !object.sorted))
      continue;
    // Only a load of one whole integer element sees what the directive speaks of.
    const ir::SourceType &element = kernel.types[kernel.types[object.type].element];
    if (element.bytes != contents.bytes || element.kind > ir::SourceType::Kind::Unsigned)
      continue;
    builder.relate({symbol}, [&object, bytes = contents.bytes](Term a, Term b) {
      Term holds = a.pool().truth(true);
      if (object.distinct)
        holds = equal(a[0], b[0]) | negate(equal(a, b)) | isPadding(a, bytes, object.padding);
      if (object.sorted)
        holds = holds & implies(less(a[0], b[0]), lessOrEqual(a, b)) &
                implies(less(b[0], a[0]), lessOrEqual(b, a));
      return implies(equal(mod(a[0], bytes), 0) & equal(mod(b[0], bytes), 0), holds);
    });
  }

  for (const Symbol *event : llvm::make_second_range(builder.trace.newEvents))
    builder.relate({event}, [](Term a, Term b) {
      Terms agreements;
      for (auto [mine, theirs] : llvm::zip(a->operands, b->operands))
        agreements.push_back(equal(mine, theirs));
      return implies(equal(a, b), a.pool().all(agreements));
    });
}

} // namespace gpuproof::prover
