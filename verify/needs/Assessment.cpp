#include "verify/needs/Assessment.h"

#include "ir/Effects.h"
#include "prover/obligation/Blame.h"
#include "verify/findings/Faults.h"
#include "verify/findings/Suppressions.h"
#include "verify/findings/Unproved.h"
#include "verify/witness/WitnessSearch.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace gpuproof::verify {

using smt::Kind;
using smt::Term;
using smt::Terms;

Assessor::Assessor(const Task &task, const query::Query &query, const analysis::Facts &facts,
                   prover::ObligationBuilder &builder)
    : task(task), query(query), facts(facts), kernel(facts.kernel), builder(builder),
      trace(builder.trace), pool(builder.setting().pool()), inputs(task, kernel, builder),
      bounds(inputs, trace.launch, task.environment), indices(kernel), signs(pool.truth(true)),
      required(pool.truth(true)) {}

Term Assessor::signsFor(Term term, Term guard) {
  Terms sizes = inputs.inputsOf(term);
  smt::Subterms subterms;
  Terms divisors;
  // The sign of what a guard merely compares is of no use, but that of what it divides is.
  for (const Term whole : {term, guard})
    subterms.visit(whole, [&](Term part) {
      if (part.is(Kind::Div) || part.is(Kind::Mod) || part.is(Kind::Ite))
        sizes.append(inputs.inputsOf(part));
      if ((part.is(Kind::Div) || part.is(Kind::Mod)) && inputs.isClosed(part[1]))
        divisors.push_back(part[1]);
    });
  Term wanted = pool.truth(true);
  const auto want = [&](Term size, smt::Integer least) {
    smt::KnownBounds &known = bounds.known(factsAt(guard) & wanted);
    size = known.simplify(size);
    if (const smt::Interval range = known.rangeOf(size);
        range.low < least && range.high >= least && inputs.isVisibleInKernel(size) &&
        llvm::any_of(
            inputs.inputsOf(size),
            [&](Term input) { return inputs.isOpen(input) || input->range.low <= INT32_MIN; }))
      wanted = wanted & atLeast(size, least);
  };
  for (const Term size : sizes)
    want(size, 0);
  for (const Term divisor : divisors)
    want(divisor, 1);
  return wanted;
}

bool Assessor::withSigns(Term term, Term guard, llvm::function_ref<bool()> attempt) {
  if (attempt())
    return true;
  const Term before = signs;
  signs = signs & signsFor(term, guard);
  // A need must not take the access away.
  if (signs != before && !bounds.known(factsAt(guard)).isContradictory() && attempt())
    return true;
  signs = before;
  return false;
}

bool Assessor::isFromData(Term term, const prover::Event &event) const {
  const ir::Instruction &user = kernel[event.instruction];
  const ir::Operands sources = event.as<prover::Access>() != nullptr
                                   ? controlOperands(user)
                                   : ir::Operands(user.operands.begin(), user.operands.end());
  return term.has(prover::tag::Data) ||
         (term.has(prover::tag::Unsolved) &&
          llvm::any_of(sources, [&](ir::ValueId each) { return indices.isData(each); }));
}

Term Assessor::upperBound(Term term, Term guard) {
  Term bound;
  bool isLastAttempt = false;
  Term plain;
  const bool isFound = withSigns(term, guard, [&] {
    bound = bounds.upper(term, factsAt(guard));
    if (std::exchange(isLastAttempt, true))
      return bound && bound != plain;
    // A choice or a conversion is likely to be on a sign, and to go away with that.
    plain = bound;
    bool hasChoice = false;
    if (bound)
      smt::Subterms().visit(bound, [&](Term part) {
        hasChoice |=
            part.is(Kind::Ite) || (part.is(Kind::Mod) && part[1].constant() >= smt::twoTo(32));
      });
    return bound && !hasChoice;
  });
  return isFound ? bound : plain;
}

std::optional<Suspicion> Assessor::suspect(ir::Check check, const prover::Event &event,
                                           Term violation) {
  std::optional<prover::Counterexample> candidate =
      builder.examine(event.guard & required & violation, std::nullopt, {event});
  return candidate ? std::optional(Suspicion{check, &event, std::move(*candidate)}) : std::nullopt;
}

std::optional<prover::Approximation> Assessor::approximationOf(const Suspicion &suspicion) {
  const auto found =
      suspicion.candidate.answer.isSatisfied()
          ? findApproximation(trace, {suspicion.check, suspicion.event}, suspicion.candidate)
          : std::nullopt;
  result.wantsInvariants |= found && found->kind == prover::Approximation::LoopVariable;
  return found ? std::optional(found->kind) : std::nullopt;
}

Finding Assessor::replay(const Suspicion &suspicion, WitnessBudget budget) {
  const prover::ProofObligation obligation{suspicion.check, suspicion.event};
  prover::Counterexample candidate = suspicion.candidate;
  if (!candidate.answer.isSatisfied())
    return unprovedFinding(kernel, trace, obligation, candidate, std::nullopt);

  // An early iteration of a large launch is soon reached, and a late one of a small launch not.
  smt::ModelSteering steering{builder.solver, candidate.formula, candidate.answer.model};
  for (const prover::RolledLoop *loop = suspicion.event->loop; loop != nullptr; loop = loop->parent)
    steering.prefer(atMost(loop->iteration, 16));
  candidate.formula = steering.formula;
  candidate.answer.model = steering.model;

  interpreter::Options run{.warpSize = query.checks.warpSize,
                           .forgivingBarriers = barriersWithAllowedExits(facts),
                           .deadline = task.environment.deadline};
  if (suspicion.allocation)
    run.allocations = {*suspicion.allocation};
  run.isWanted = [&](const interpreter::Fault &fault) {
    const FaultSite site = siteOf(fault);
    return site.check == suspicion.check && kernel[site.instructions.front()].location ==
                                                kernel[suspicion.event->instruction].location;
  };
  const SearchResult search = searchForWitness(kernel, builder, obligation, candidate, run,
                                               {.budget = budget, .wantsSmallest = true});
  for (const Evidence &evidence : search.evidence)
    if (run.isWanted(evidence.fault))
      return findingOf(facts, query, evidence.scenario, evidence.fault);
  approximationOf(suspicion);
  return unprovedFinding(kernel, trace, obligation, suspicion.candidate, search.obstacle);
}

bool Assessor::isAllowed(const Suspicion &suspicion) {
  const ir::Suppression *suppression =
      findSuppression(kernel, suspicion.check, kernel[suspicion.event->instruction].location);
  if (suppression != nullptr &&
      result.suppressions.insert(suppression - kernel.suppressions.data()).second) {
    Finding &note = result.findings.emplace_back(replay(suspicion));
    note.severity = Severity::Note;
    note.allowedBecause = suppression->reason;
    note.advice.clear();
  }
  return suppression != nullptr;
}

void Assessor::report(Finding finding) {
  if (llvm::none_of(result.findings, [&](const Finding &other) {
        return other.kind == finding.kind && other.severity <= finding.severity &&
               other.primary.position.line == finding.primary.position.line;
      }))
    result.findings.push_back(std::move(finding));
}

bool Assessor::hasFault(ir::Check check) const {
  return !task.options.listsEveryFault &&
         llvm::any_of(result.findings, [&](const Finding &finding) {
           return finding.kind == FindingKind(check) && finding.severity == Severity::Error;
         });
}

bool Assessor::isFairCondition(Term condition, const prover::Event &event) {
  return inputs.isVisibleInKernel(condition) &&
         llvm::any_of(inputs.inputsOf(condition),
                      [&](Term input) { return inputs.isOpen(input); }) &&
         !builder.refutesAt(event, signs & required & condition);
}

void Assessor::excuse(const Suspicion &suspicion, llvm::function_ref<void(Finding &)> amend) {
  if (llvm::is_contained(llvm::map_range(result.excused, std::mem_fn(&Finding::kind)),
                         FindingKind(suspicion.check)))
    return;
  Finding &warning = addExcused(suspicion);
  if (amend)
    amend(warning);
}

Finding &Assessor::addExcused(const Suspicion &suspicion) {
  Finding &warning = result.excused.emplace_back(replay(suspicion));
  warning.severity = Severity::Warning;
  warning.advice.clear();
  return warning;
}

void Assessor::require(Term condition) { required = required & condition; }

smt::Integer Assessor::elementBytesOf(ir::ObjectId buffer) const {
  const ir::SourceType &type = kernel.types[kernel.objects[buffer].type];
  return type.kind == ir::SourceType::Kind::Array
             ? std::max<uint64_t>(kernel.types[type.element].bytes, 1)
             : 1;
}

std::string Assessor::directiveFor(llvm::StringRef keyword, ir::ObjectId buffer, Term bytes) const {
  const smt::Integer each = elementBytesOf(buffer);
  return (keyword + " " + kernel.objects[buffer].name + "[" +
          inputs.spell(div(bytes + (each - 1), each), query::Casts::OfProducts) + "]")
      .str();
}

/// The least value of the term says which condition it takes.
bool Assessor::excuseNegative(Term term, const Suspicion &suspicion,
                              std::optional<ir::ObjectId> buffer) {
  const prover::Event &event = *suspicion.event;
  const Term known = factsAt(event.guard);
  const Term least = bounds.lower(term, known);
  if (!least)
    return false;
  Term arePositive = pool.truth(true);
  for (const Term input : inputs.inputsOf(least))
    if (inputs.isArgument(input) && inputs.isOpen(input) &&
        bounds.known(known).rangeOf(input).low < 1)
      arePositive = arePositive & atLeast(input, 1);
  const bool grows = llvm::any_of(smt::Polynomial(least).monomials,
                                  [](const smt::Monomial &each) { return each.coefficient > 0; });
  const Term condition = bounds.isAtMost(pool.constant(0), least, known & arePositive)
                             ? arePositive
                             : atLeast(least, 0);
  if (grows && isFairCondition(condition, event)) {
    excuse(suspicion);
    require(condition);
    return true;
  }
  if (!buffer || !inputs.isVisibleInKernel(least))
    return false;
  excuse(suspicion);
  Term &halo = halos[*buffer];
  halo = halo ? bounds.maximum(halo, -least, factsAt(pool.truth(true))) : -least;
  return true;
}

bool Assessor::checkNotNegative(Term term, const prover::Event &event, ir::Check check,
                                std::optional<ir::ObjectId> buffer) {
  const auto isEvident = [&] {
    const Term known = factsAt(event.guard) & required;
    if (const Term halo = buffer ? halos.lookup(*buffer) : Term())
      return bounds.isAtMost(-halo, term, known);
    return bounds.known(known).rangeOf(term).low >= 0 ||
           bounds.isAtMost(pool.constant(0), term, known);
  };
  if (withSigns(term, event.guard, isEvident))
    return true;
  const Term before = signs;
  signs = signs & signsFor(term, event.guard);
  std::optional<Suspicion> suspicion = suspect(check, event, signs & atMost(term, -1));
  if (!suspicion)
    return true;
  if (buffer)
    suspicion->allocation = {*buffer};
  // What data or a stated negative argument makes of an index is the caller's matter.
  Terms areNatural;
  for (const Term input : inputs.inputsOf(term))
    areNatural.push_back(atLeast(input, 0));
  if (isFromData(term, event) ||
      (approximationOf(*suspicion) && !term.has(prover::tag::Unsolved) &&
       !bounds.lower(term, factsAt(event.guard))) ||
      !suspicion->candidate.answer.isSatisfied() ||
      !suspicion->candidate.answer.model->satisfies(pool.all(areNatural))) {
    signs = before;
    return false;
  }
  if (isAllowed(*suspicion) || hasFault(check))
    return true;
  const bool isExcused = llvm::is_contained(
      llvm::map_range(result.excused, std::mem_fn(&Finding::kind)), FindingKind(check));
  std::optional<Finding> fault = isExcused ? std::nullopt : std::optional(replay(*suspicion));
  if (fault && fault->severity != Severity::Error)
    return false;
  if (excuseNegative(term, *suspicion, buffer))
    return true;
  if (!fault)
    fault = replay(*suspicion);
  if (fault->severity != Severity::Error)
    return false;
  // Some relation between open arguments would rule it out, although none was put into words.
  if (llvm::any_of(inputs.inputsOf({term, event.guard}),
                   [&](Term input) { return inputs.isArgument(input) && inputs.isOpen(input); }))
    fault->severity = Severity::Warning;
  report(*fault);
  return true;
}

Assessment Assessor::finish() && {
  const auto directiveOf = [&](llvm::ArrayRef<Term> conjuncts) {
    return "requires " +
           llvm::join(llvm::map_range(
                          conjuncts,
                          [&](Term each) { return inputs.spell(each, query::Casts::OfUnsigned); }),
                      " && ");
  };
  // Of two bounds on one size, the stronger is left.
  for (const bool arePositive : {false, true}) {
    Terms bounded = conjunctsOf(signs);
    llvm::erase_if(bounded, [&](Term literal) {
      return (literal == atLeast(literal[0], 0)) == arePositive ||
             llvm::is_contained(conjunctsOf(required), atLeast(literal[0], 1));
    });
    const auto sizes = llvm::map_to_vector(bounded, [&](Term literal) {
      return inputs.spell(literal.is(Kind::AtLeast)
                              ? literal[0] - literal->value + (arePositive ? 1 : 0)
                              : -literal[0] + literal->value + 1);
    });
    if (!bounded.empty())
      result.needs.push_back(
          {NonNegative{{sizes.begin(), sizes.end()}, arePositive}, directiveOf(bounded)});
  }
  if (!required.isTrue())
    result.conditions.insert(result.conditions.begin(), directiveOf(conjunctsOf(required)));
  for (const auto &[buffer, bytes] : halos)
    result.conditions.push_back(directiveFor("halo", buffer, bytes));
  return std::move(result);
}

} // namespace gpuproof::verify
