// How large each buffer of unknown size must be, and that no access lies before its start.
#include "verify/needs/Assessment.h"

namespace gpuproof::verify {
namespace {

using smt::Term;
using smt::Terms;

/// More would not be read.
constexpr size_t MaxArmsOfExtent = 3;

/// Terms of which none is known to be at most another, wherever it matters.
class Maximum {
public:
  explicit Maximum(Assessor &assessor) : assessor(assessor) {}

  void add(Term bound, Term guard) {
    const auto isCoveredBy = [&](const Arm &arm, Term larger) {
      return assessor.bounds.isAtMost(arm.bound, larger, assessor.factsAt(arm.guard));
    };
    Arm added{bound, guard};
    for (Arm &arm : arms)
      if (isCoveredBy(added, arm.bound))
        return merge(arm, added);
    llvm::erase_if(arms, [&](const Arm &arm) {
      const bool isCovered = isCoveredBy(arm, bound);
      if (isCovered)
        merge(added, arm);
      return isCovered;
    });
    arms.push_back(added);
  }

  /// Null if there are too many.
  Term build() const {
    if (arms.size() > MaxArmsOfExtent)
      return byMonomials();
    Term largest = arms.front().bound;
    for (const Arm &arm : llvm::drop_begin(arms))
      largest = ite(less(largest, arm.bound), arm.bound, largest);
    return largest;
  }

private:
  struct Arm {
    Term bound;
    /// Holds wherever an access is made that this arm stands for.
    Term guard;
  };

  static void merge(Arm &kept, const Arm &covered) {
    kept.guard = commonPartOf(kept.guard, covered.guard);
  }

  /// Takes the largest coefficient of each monomial.
  Term byMonomials() const {
    smt::Polynomial largest;
    for (const Arm &arm : arms) {
      const smt::Polynomial form(arm.bound);
      largest.constant = std::max(largest.constant, form.constant);
      for (const auto &[monomial, coefficient] : form.monomials)
        largest.add(monomial,
                    std::max<smt::Integer>(coefficient - largest.coefficientOf(monomial), 0));
    }
    const Term bound = largest.build(assessor.pool);
    const bool holds = llvm::all_of(arms, [&](const Arm &arm) {
      return assessor.bounds.isAtMost(arm.bound, bound, assessor.factsAt(arm.guard));
    });
    return holds ? bound : Term();
  }

  Assessor &assessor;
  std::vector<Arm> arms;
};

/// Null if some access has no bound that can be put into words.
Term largestOf(Assessor &assessor, llvm::ArrayRef<const prover::Event *> accesses,
               llvm::function_ref<Term(const prover::Access &)> endOf) {
  Maximum largest(assessor);
  for (const prover::Event *event : accesses) {
    assessor.builder.solver.checkDeadline();
    const Term end = endOf(accessOf(*event));
    const Term bound = assessor.upperBound(end, event->guard);
    assessor.result.wantsInvariants |=
        !bound && end.has(prover::tag::Unsolved) && !assessor.isFromData(end, *event);
    if (!bound)
      return {};
    largest.add(bound, event->guard);
  }
  return largest.build();
}

/// A null pointer has no elements. That an open one is not null is part of its extent.
void checkNotNull(Assessor &assessor, ir::ObjectId buffer,
                  llvm::ArrayRef<const prover::Event *> accesses) {
  const Term address = assessor.trace.addresses[buffer];
  for (const prover::Event *event : accesses) {
    if (!address || assessor.hasFault(ir::Check::Bounds) ||
        !assessor.builder.refutesAt(*event, negate(equal(address, 0))))
      continue;
    const std::optional<Suspicion> suspicion =
        assessor.suspect(ir::Check::Bounds, *event, assessor.pool.truth(true));
    if (suspicion && !assessor.isAllowed(*suspicion))
      assessor.report(assessor.replay(*suspicion));
  }
}

bool arePixelsChecked(const query::Query &query, ir::ObjectId image) {
  return llvm::any_of(query.assumptions, [&](const query::Assumption &each) {
    const auto *size = std::get_if<query::ImageSize>(&each.claim);
    return size != nullptr && size->object == image && size->isBinding;
  });
}

Need footprintOfImage(Assessor &assessor, ir::ObjectId image,
                      llvm::ArrayRef<const prover::Event *> accesses) {
  const bool countsBytes = assessor.kernel.target.language == ir::Language::Cuda;
  Footprint footprint{assessor.kernel.objects[image].name,
                      {},
                      countsBytes ? Footprint::Unit::Byte : Footprint::Unit::Pixel};
  for (const unsigned axis : {0, 1, 2}) {
    const Term size = largestOf(assessor, accesses, [&](const prover::Access &access) {
      const auto [plane, inPlane] =
          divideByForm(access.offset, assessor.pool.constant(smt::twoTo(68)));
      const auto [row, column] = divideByForm(inPlane, assessor.pool.constant(smt::twoTo(34)));
      return axis == 0 ? column + access.bytes : (axis == 1 ? row : plane) + 1;
    });
    if (!size || size->range.high > smt::twoTo(100) ||
        smt::magnitude(smt::Polynomial(size).constant) > INT32_MAX)
      return {Footprint{footprint.buffer}};
    footprint.sizes.push_back(assessor.inputs.spell(size));
  }
  while (footprint.sizes.size() > 1 && footprint.sizes.back() == "1")
    footprint.sizes.pop_back();
  return {footprint};
}

/// A footprint has no ids in it, so it may be shown to fit where the single accesses were not.
bool fitsAllocation(Assessor &assessor, ir::ObjectId buffer, Term bytes,
                    llvm::ArrayRef<const prover::Event *> accesses) {
  const std::optional<query::KnownAllocation> allocation = allocationOf(assessor.query, buffer);
  const Term size = allocation ? assessor.trace.sizes[allocation->standIn] : Term();
  return size && !allocation->claim.isShared &&
         llvm::none_of(accesses, [&](const prover::Event *event) {
           return assessor.suspect(ir::Check::Bounds, *event, less(size, bytes)).has_value();
         });
}

/// Empty if the allocation is known to meet it.
std::optional<Need> footprintOfBuffer(Assessor &assessor, ir::ObjectId buffer,
                                      llvm::ArrayRef<const prover::Event *> accesses) {
  const ir::Object &object = assessor.kernel.objects[buffer];
  // The start of shared memory, and one that a directive gives, are checked with the other bounds.
  bool isStartChecked = true;
  if (object.space != ir::Space::Shared && !assessor.trace.halos[buffer]) {
    for (const prover::Event *event : accesses)
      isStartChecked &=
          assessor.checkNotNegative(accessOf(*event).offset, *event, ir::Check::Bounds, buffer);
    findMissingGuard(assessor, accesses);
  }
  const Term bytes = largestOf(assessor, accesses, [](const prover::Access &access) {
    return access.offset + access.bytes;
  });
  if (!bytes || !isStartChecked)
    return Need{Footprint{object.name}};

  assessor.extents.push_back(bytes);
  if (fitsAllocation(assessor, buffer, bytes, accesses))
    return std::nullopt;
  const smt::Integer each = assessor.elementBytesOf(buffer);
  const Term elements = div(bytes + (each - 1), each);
  // A pitch in bytes gives a size in bytes.
  const bool countsBytes =
      elements.is(smt::Kind::Div) ||
      llvm::any_of(smt::Polynomial(elements).monomials, [&](const smt::Monomial &m) {
        return m.term.is(smt::Kind::Div) && m.term[1].constant() == each &&
               !contains(bytes, m.term);
      });
  return Need{Footprint{object.name,
                        {assessor.inputs.spell(countsBytes ? bytes : elements)},
                        countsBytes ? Footprint::Unit::Byte : Footprint::Unit::Element},
              assessor.inputs.isVisibleInKernel(bytes)
                  ? assessor.directiveFor("extent", buffer, bytes)
                  : ""};
}

} // namespace

void assessFootprints(Assessor &assessor) {
  const ir::Kernel &kernel = assessor.kernel;
  for (const ir::ObjectId id : kernel.objects.ids()) {
    if (const Term bytes = assessor.trace.sizes[id]) {
      assessor.extents.push_back(bytes);
      continue;
    }
    if (arePixelsChecked(assessor.query, id))
      continue;
    std::vector<const prover::Event *> accesses = assessor.trace.accessesTo(id);
    llvm::erase_if(accesses, [&](const prover::Event *event) {
      return assessor.bounds.known(assessor.builder.setting() & event->guard).isContradictory();
    });
    if (accesses.empty())
      continue;
    checkNotNull(assessor, id, accesses);
    holdAgainstAllocation(assessor, id, accesses);
    if (accesses.empty())
      continue;
    std::optional<Need> found = kernel.objects[id].space == ir::Space::Image
                                    ? footprintOfImage(assessor, id, accesses)
                                    : footprintOfBuffer(assessor, id, accesses);
    if (!found)
      continue;
    Need &need = *found;
    if (const auto allocation = query::allocationOf(assessor.query, id))
      std::get<Footprint>(need.demand).loss = allocation->claim.loss;
    if (assessor.paddedBuffers.contains(id) && !need.directive.empty())
      assessor.result.conditions.push_back(need.directive);
    else
      assessor.result.needs.push_back(std::move(need));
  }
}

} // namespace gpuproof::verify
