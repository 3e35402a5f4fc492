// That each address is aligned, given the alignment of its buffer and multiples of open arguments.
#include "verify/needs/Assessment.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace gpuproof::verify {
namespace {

using smt::Integer;
using smt::Term;
using smt::Terms;

/// A size may be divided by so much on its way to an offset, as by the length of a packed block.
constexpr Integer MaxDivisor = 32;

class AlignmentAssessor {
public:
  explicit AlignmentAssessor(Assessor &assessor) : assessor(assessor), kernel(assessor.kernel) {}

  void run() {
    for (const prover::Event &event : assessor.trace.events)
      if (const auto *address = event.as<prover::AlignedAddress>();
          address != nullptr && !assessor.hasFault(ir::Check::Alignment))
        check(event, *address);
    for (const auto &[input, multiple] : multiples)
      assessor.require(equal(mod(input, multiple), 0));
    listNeeds();
  }

private:
  using Multiples = llvm::MapVector<Term, Integer>;

  /// CUDA's allocators align to 256 bytes, and the compiler places what is private.
  Integer promisedFor(ir::ObjectId object) const {
    const auto allocation = query::allocationOf(assessor.query, object);
    const bool isAllocated =
        (allocation && allocation->claim.before && *allocation->claim.before % 256 == 0) ||
        llvm::any_of(assessor.query.assumptions, [&](const query::Assumption &each) {
          const auto *extent = std::get_if<query::BufferExtent>(&each.claim);
          return extent != nullptr && extent->object == object && isFromCaller(each.origin) &&
                 kernel.objects[object].space != ir::Space::Shared;
        });
    return isAllocated || kernel.objects[object].space == ir::Space::Private
               ? 256
               : kernel.objects[object].alignment;
  }

  Term areMet(const Multiples &wanted) const {
    Terms all;
    for (const auto &[input, multiple] : wanted)
      all.push_back(equal(mod(input, multiple), 0));
    return assessor.pool.all(all);
  }

  /// Whether the offset is aligned by its form alone.
  static bool isEvident(const prover::AlignedAddress &address, const Multiples &wanted) {
    smt::Substitution scaled;
    for (const auto &[input, multiple] : wanted)
      scaled.set(input, input * multiple);
    return smt::unlessTooLarge([&] { return isMultiple(scaled(address.offset), address.bytes); },
                               false);
  }

  static bool isMultiple(Term term, Integer divisor) {
    const smt::Polynomial form(term);
    return form.constant % divisor == 0 &&
           llvm::all_of(form.monomials, [&](const smt::Monomial &each) {
             const Integer rest = divisor / smt::gcd(divisor, each.coefficient);
             return rest == 1 || llvm::any_of(factorsOf(each.term), [&](Term atom) {
                      return (atom.is(smt::Kind::Ite) || atom.is(smt::Kind::Mod)) &&
                             llvm::all_of(atom->operands.take_back(2),
                                          [&](Term part) { return isMultiple(part, rest); });
                    });
           });
  }

  Terms openInputsOf(const prover::AlignedAddress &address) const {
    Terms open = assessor.inputs.inputsOf(address.offset);
    llvm::erase_if(open, [&](Term input) {
      return !assessor.inputs.isOpen(input) || !assessor.inputs.isVisibleInKernel(input) ||
             llvm::is_contained(assessor.trace.launch.gridSize, input);
    });
    return open;
  }

  /// The most that is asked of a caller for the sake of the access, beside what was so far.
  Multiples largestMultiples(const prover::AlignedAddress &address) const {
    Multiples wanted = multiples;
    for (const Term input : openInputsOf(address))
      wanted[input] = std::max(wanted.lookup(input), address.bytes * MaxDivisor);
    return wanted;
  }

  /// The least multiples of open arguments that align the access, beside those so far.
  std::optional<Multiples> findMultiples(const prover::Event &event,
                                         const prover::AlignedAddress &address, Term isMisaligned) {
    Terms open = openInputsOf(address);
    Multiples wanted = largestMultiples(address);
    const bool needsSolver = !isEvident(address, wanted);
    const auto suffice = [&] {
      return isEvident(address, wanted) ||
             (needsSolver && assessor.builder.refutesAt(event, areMet(wanted) & isMisaligned));
    };
    if (open.empty() || !suffice())
      return std::nullopt;
    // Of the factors of a product, one that is widest or last is likeliest to be the pitch.
    llvm::stable_sort(open, [](Term a, Term b) {
      return a->range.high < smt::twoTo(32) && b->range.high >= smt::twoTo(32);
    });
    for (const Term input : open) {
      const Integer most = wanted[input];
      for (wanted[input] = std::max<Integer>(multiples.lookup(input), 1);
           wanted[input] < most && !suffice();)
        wanted[input] *= 2;
    }
    wanted.remove_if([](const auto &entry) { return entry.second == 1; });
    return assessor.isFairCondition(areMet(wanted), event) ? std::optional(wanted) : std::nullopt;
  }

  void check(const prover::Event &event, const prover::AlignedAddress &address) {
    const Term remainder = mod(address.offset, address.bytes);
    if (!checked.insert({address.object, address.bytes, remainder, event.guard}).second)
      return;
    assessor.builder.solver.checkDeadline();
    const Integer promised = promisedFor(address.object);
    Term isMisaligned = negate(equal(remainder, 0));
    // The kernel may test an address, or round it up.
    if (const Term base = assessor.trace.addresses[address.object]) {
      if (assessor.builder.refutesAt(
              event, equal(mod(base, promised), 0) &
                         negate(equal(mod(base + address.offset, address.bytes), 0))))
        return;
      isMisaligned = isMisaligned & equal(mod(base, 256), 0);
    }
    if (address.bytes > promised)
      starts[address.object] = std::max(starts.lookup(address.object), address.bytes);
    if (isEvident(address, multiples))
      return;
    const std::optional<Suspicion> suspicion =
        assessor.suspect(ir::Check::Alignment, event, areMet(multiples) & isMisaligned);
    if (!suspicion || assessor.isAllowed(*suspicion))
      return;
    if (std::optional<Multiples> wanted = findMultiples(event, address, isMisaligned)) {
      // Wider vectors ask more of the arguments, and the warnings are to say why.
      if (excusedWidths.insert(address.bytes).second)
        assessor.addExcused(*suspicion);
      multiples = std::move(*wanted);
    } else if (assessor.isFromData(remainder, event)) {
      addNeedOnData(event, address);
    } else {
      // Where the solver could not tell whether round arguments help, odd ones show nothing.
      const std::optional<Suspicion> whenRound = assessor.suspect(
          ir::Check::Alignment, event, areMet(largestMultiples(address)) & isMisaligned);
      assessor.report(assessor.replay(whenRound.value_or(*suspicion)));
    }
  }

  void addNeedOnData(const prover::Event &event, const prover::AlignedAddress &address) {
    const Position &position = kernel.positionOf(event.instruction);
    if (linesWithData.insert(position.line).second)
      assessor.result.needs.push_back(
          {AlignedData{position, static_cast<uint64_t>(address.bytes)}});
  }

  void listNeeds() {
    std::map<Integer, Need> byAlignment;
    for (const auto &[object, bytes] : starts) {
      Need &need =
          byAlignment.try_emplace(bytes, Need{AlignedStart{{}, static_cast<uint64_t>(bytes)}})
              .first->second;
      std::get<AlignedStart>(need.demand).buffers.push_back(kernel.objects[object].name);
      // A variable of the kernel's body is not in scope above it, and has `alignas` for this.
      if (kernel.objects[object].isArgument)
        need.directive += (need.directive.empty() ? "requires (size_t)" : " && (size_t)") +
                          kernel.objects[object].name + " % " + smt::toString(bytes) + " == 0";
    }
    llvm::append_range(assessor.result.needs, llvm::make_second_range(byAlignment));
  }

  Assessor &assessor;
  const ir::Kernel &kernel;
  std::set<std::tuple<ir::ObjectId, Integer, Term, Term>> checked;
  std::set<unsigned> linesWithData;
  std::set<Integer> excusedWidths;
  Multiples multiples;
  /// The alignment that each buffer's start needs beyond what is promised.
  llvm::MapVector<ir::ObjectId, Integer> starts;
};

} // namespace

void assessAlignment(Assessor &assessor) { AlignmentAssessor(assessor).run(); }

} // namespace gpuproof::verify
