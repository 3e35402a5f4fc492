#include "verify/conditions/Capacities.h"

#include "smt/term/Polynomial.h"
#include "verify/conditions/Strides.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace gpuproof::verify {
namespace {

using smt::Integer;
using smt::Kind;
using smt::Polynomial;
using smt::Term;
namespace tag = prover::tag;

/// The accesses to an object, by what their offsets are but for a constant.
llvm::MapVector<Term, std::vector<Layout>> accessesByBase(const EncodedKernel &encoded,
                                                          ir::ObjectId object) {
  llvm::MapVector<Term, std::vector<Layout>> groups;
  for (const prover::Event *event : encoded.trace->accessesTo(object))
    for (const Layout &layout : layoutsOf(*event))
      groups[layout.offset - Polynomial(layout.offset).constant].push_back(layout);
  return groups;
}

/// The distances from each written place to the next, and to and from planes that are only read.
/// What is read within a block's reach, or before the start, is a neighbour and no plane.
std::set<Integer> gapsBetween(llvm::ArrayRef<Layout> accesses, Integer maxBlockThreads) {
  std::set<Integer> written;
  std::set<Integer> touched;
  for (const Layout &access : accesses) {
    touched.insert(Polynomial(access.offset).constant);
    if (accessOf(*access.event).writes)
      written.insert(Polynomial(access.offset).constant);
  }
  std::set<Integer> gaps;
  for (auto [place, next] : llvm::zip(written, llvm::drop_begin(written)))
    gaps.insert(next - place);
  for (auto [place, next] : llvm::zip(touched, llvm::drop_begin(touched)))
    if (*touched.begin() >= 0 && (written.contains(place) || written.contains(next)) &&
        next - place > maxBlockThreads * accesses.front().bytes())
      gaps.insert(next - place);
  return gaps;
}

/// For such an index, that it fits comes down to the test that chooses it. That is no capacity.
bool isChoiceOfConstants(const ir::Kernel &kernel, ir::ValueId index) {
  const ir::Instruction &value = kernel[index];
  if (value.opcode == ir::Opcode::ZExt || value.opcode == ir::Opcode::SExt)
    return isChoiceOfConstants(kernel, value.operands[0]);
  return (value.opcode == ir::Opcode::Select || value.opcode == ir::Opcode::Phi) &&
         llvm::all_of(llvm::ArrayRef(value.operands).take_back(2),
                      [&](ir::ValueId arm) { return kernel[arm].opcode == ir::Opcode::Constant; });
}

} // namespace

std::optional<Capacity> capacityOfArray(const EncodedKernel &encoded, const prover::Event &event) {
  if (const auto *access = event.as<prover::Access>()) {
    const Term size = encoded.trace->sizes[access->object];
    return size ? std::optional(Capacity{access->offset + access->bytes, size}) : std::nullopt;
  }
  const auto *subscript = event.as<prover::SafetyCondition>();
  if (subscript == nullptr || subscript->check != ir::Check::Bounds)
    return std::nullopt;
  const Term test = subscript->holds;
  if (!test.is(Kind::AtMost) ||
      isChoiceOfConstants(encoded.kernel, encoded.kernel[event.instruction].operands[0]))
    return std::nullopt;
  return Capacity{test[0] + 1, test.pool().constant(test->value + 1)};
}

std::optional<Capacity> capacityOfWrittenPart(const EncodedKernel &encoded,
                                              const prover::Access &access) {
  for (const prover::Event *event : encoded.trace->accessesTo(access.object))
    if (const prover::Access &write = accessOf(*event);
        write.writes && write.offset.has(tag::Varying))
      if (const Term last = largestOf(write.offset, event->guard, encoded.trace->launch);
          !last.has(tag::Varying | tag::Data) && !write.offset.has(tag::Data))
        return Capacity{access.offset + access.bytes, last + write.bytes};
  return std::nullopt;
}

std::optional<Capacity> capacityOfFirstPlane(const EncodedKernel &encoded, ir::ObjectId object) {
  const std::vector<const prover::Event *> events = encoded.trace->accessesTo(object);
  const auto write =
      llvm::find_if(events, [](const prover::Event *each) { return accessOf(*each).writes; });
  if (write == events.end())
    return std::nullopt;
  const prover::Access &first = accessOf(**write);
  std::optional<smt::Monomial> nearest;
  for (const prover::Event *event : events) {
    const Polynomial distance(accessOf(*event).offset - first.offset);
    // What is read before the start, or at a constant distance, is a neighbour and no plane.
    if (distance.constant != 0 || distance.monomials.size() > 1)
      return std::nullopt;
    for (const smt::Monomial &plane : distance.monomials) {
      if (plane.coefficient < 0 || (nearest && nearest->term != plane.term))
        return std::nullopt;
      if (!nearest || plane.coefficient < nearest->coefficient)
        nearest = plane;
    }
  }
  if (!nearest)
    return std::nullopt;
  return Capacity{largestOf(movingPartOf(first.offset), (*write)->guard, encoded.trace->launch) +
                      first.bytes,
                  nearest->term * nearest->coefficient};
}

std::vector<Capacity> capacitiesOfRows(const EncodedKernel &encoded, ir::ObjectId object) {
  const prover::Launch &launch = encoded.trace->launch;
  std::vector<Capacity> capacities;
  for (const auto &[base, accesses] : accessesByBase(encoded, object)) {
    const auto write =
        llvm::find_if(accesses, [](const Layout &each) { return accessOf(*each.event).writes; });
    if (write == accesses.end())
      continue;
    // An index that an argument multiplies has a stride that can be asked to grow instead.
    Polynomial moving(movingPartOf(base));
    llvm::erase_if(moving.monomials, [&](const smt::Monomial &m) {
      return m.coefficient < 0 ||
             llvm::any_of(
                 factorsOf(m.term),
                 [&](Term factor) { return encoded.argumentOf(factor).has_value(); });
    });
    std::set<Integer> distances = gapsBetween(accesses, encoded.kernel.target.maxBlockThreads);
    for (const smt::Monomial &index : moving.monomials)
      distances.insert(index.coefficient);
    size_t innerIndices = 0;
    for (const Integer distance : distances) {
      Polynomial inner = moving;
      llvm::erase_if(inner.monomials,
                     [&](const smt::Monomial &m) { return m.coefficient >= distance; });
      // For the same indices, the shortest distance is the one that binds.
      if (std::exchange(innerIndices, inner.monomials.size()) != inner.monomials.size())
        capacities.push_back(
            {largestOf(inner.build(base.pool()), write->guard, launch) + write->bytes(),
             base.pool().constant(distance)});
    }
  }
  return capacities;
}

prover::PerAxis<std::optional<int64_t>> largestBlock(const EncodedKernel &encoded) {
  const prover::Launch &launch = encoded.trace->launch;
  std::vector<Capacity> capacities;
  for (const ir::ObjectId object : encoded.kernel.objects.ids())
    if (encoded.kernel.objects[object].space != ir::Space::Private)
      llvm::append_range(capacities, capacitiesOfRows(encoded, object));
  for (const prover::Event &event : encoded.trace->events)
    if (const std::optional<Capacity> array = capacityOfArray(encoded, event);
        array && array->needed.has(tag::Thread) && !event.guard.has(tag::Thread))
      capacities.push_back({largestOf(array->needed, event.guard, launch), array->available});

  // The limit along one axis may tell how much is left for another.
  prover::PerAxis<std::optional<int64_t>> largest;
  smt::Substitution known;
  for (size_t round = 0; round < 2; ++round) {
    for (const Capacity &capacity : capacities)
      if (const auto limit = solve({known(capacity.needed), capacity.available}))
        for (auto [size, most] : llvm::zip(launch.blockSize, largest))
          if (limit->first == size && limit->second >= 1)
            most = std::min(most.value_or(INT64_MAX), limit->second);
    known = {};
    for (auto [size, most] : llvm::zip(launch.blockSize, largest))
      if (most)
        known.set(size, size.pool().constant(*most));
  }
  return largest;
}

std::optional<std::pair<Term, int64_t>> solve(const Capacity &capacity) {
  const Polynomial excess(capacity.needed - capacity.available);
  if (excess.monomials.size() != 1 || excess.monomials.front().coefficient < 0 ||
      excess.coefficientBits() >= 62)
    return std::nullopt;
  const auto [monomial, coefficient] = excess.monomials.front();
  return {{monomial, static_cast<int64_t>(smt::floorDivide(-excess.constant, coefficient))}};
}

} // namespace gpuproof::verify
