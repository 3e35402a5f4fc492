#include "verify/refinement/RefinementLoop.h"

#include "prover/encode/Encode.h"
#include "prover/lemmas/Lemmas.h"
#include "verify/findings/FindingSet.h"
#include "verify/findings/Suppressions.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::verify {
namespace {

/// After this many open doubts about one cause, the rest of it waits for a more precise attempt.
constexpr unsigned MaxDoubtsPerCause = 2;

/// Names a possible fault in a way that is the same in every trace of the kernel.
struct Question {
  std::optional<ir::Check> check;
  std::optional<prover::Pairing> pairing;
  ir::LocationId first;
  ir::LocationId second;
  auto operator<=>(const Question &) const = default;
};

/// A thread that never leaves a loop misses the barriers after it, and the stores that `covers`
/// needs.
bool leansOnTermination(const ir::Kernel &kernel, const prover::Trace &trace) {
  return llvm::any_of(trace.loops, [&](const prover::RolledLoop &loop) {
    return !loop.surelyEnds && llvm::any_of(trace.events, [&](const prover::Event &event) {
      const auto *extent = event.as<prover::Extent>();
      return (extent != nullptr && kernel.objects[extent->object].covers) ||
             ((event.as<prover::Barrier>() != nullptr ||
               event.as<prover::Collective>() != nullptr) &&
              (loop.continues & loop.entered).has(prover::tag::Thread));
    });
  });
}

class RefinementLoop final : public prover::ObligationSink {
public:
  RefinementLoop(ir::Kernel &kernel, const Task &task)
      : kernel(kernel), task(task), options(task.options), facts(kernel),
        ledger(facts, task.options), solver(task.environment),
        checkOptions{options.onlyWithinBlocks, options.strict, options.warpSize} {
    solver.effort = task.effort;
    checkOptions.forgivingBarriers = barriersWithAllowedExits(facts);
  }

  Decision run() {
    try {
      prove();
    } catch (const smt::LimitReached &limit) {
      addLimit(limit.what(), "fixing the launch and bounding the arguments makes the work smaller, "
                             "and --timeout gives it more time");
    }
    decision.verdict = ledger.hasFaults()               ? Verdict::Bug
                       : limits.empty() && open.empty() ? Verdict::Proved
                                                        : Verdict::Unknown;
    llvm::append_range(limits, doubts);
    decision.findings = ledger.close(std::move(limits));
    decision.attempts = attempts;
    decision.witnesses = ledger.witnesses();
    for (const Question &question : open)
      if (question.check)
        decision.openChecks.insert(*question.check);
    return std::move(decision);
  }

  bool wants(const prover::ProofObligation &subject) override {
    Question question = questionOf(subject);
    if ((wanted && !wanted->contains(question)) || open.contains(question))
      return false;
    if (!subject.check)
      return true;
    if (!needs(*subject.check) || (task.goal != Goal::Report && ledger.hasFaults()))
      return false;
    if (std::optional<size_t> allowance = allowanceFor(subject))
      return !decision.usedAssumptions.suppressions.contains(*allowance);
    Cause cause = ledger.causeOf(siteOf(subject));
    if (ledger.hasFault(cause))
      return false;
    bool isPostponed =
        doubtsByCause[cause] >= MaxDoubtsPerCause || (stopsAtDoubt() && !open.empty());
    if (isPostponed)
      open.insert(question);
    return !isPostponed;
  }

  void suspect(const prover::ProofObligation &subject,
               const prover::Counterexample &doubt) override {
    SearchResult search;
    std::optional<size_t> allowance = allowanceFor(subject);
    if (subject.check && reports(*subject.check) && task.goal != Goal::Proof)
      search = replay(subject, doubt, allowance);
    auto described = [&] {
      return describeDoubt(kernel, current->trace, subject, doubt, search.obstacle);
    };
    if (allowance)
      return accept(described(), *allowance);
    if (search.foundWanted)
      return;
    open.insert(questionOf(subject));
    decision.solverGaveUp |= !doubt.answer.isSatisfied();
    isHopeless |= kernel[subject.event->instruction].opcode == ir::Opcode::Unsupported;
    if (!subject.check || doubtsByCause[ledger.causeOf(siteOf(subject))]++ == 0)
      doubts.push_back(described());
  }

  void sameValue(const prover::ProofObligation &subject) override {
    ledger.addNote(describeSameValue(kernel, subject));
  }

private:
  bool stopsAtDoubt() const {
    return task.goal == Goal::Proof || task.goal == Goal::FirstCandidate;
  }
  bool reports(ir::Check check) const { return llvm::is_contained(options.checks, check); }

  /// Barriers and waits order nothing unless all threads meet them, with live events.
  bool needs(ir::Check check) const {
    return reports(check) || ((check == ir::Check::Divergence || check == ir::Check::Async) &&
                              (reports(ir::Check::Race) || reports(ir::Check::Divergence)));
  }

  /// Nothing is known of what threads load from each other unless races are ruled out, and all that
  /// orders threads does so in program order.
  analysis::ObjectSet racyObjects() const {
    const bool hasPhases = llvm::any_of(kernel.values, [](const ir::Instruction &each) {
      return each.opcode == ir::Opcode::NamedBarrier || each.opcode == ir::Opcode::MbarrierWait;
    });
    return reports(ir::Check::Race) && !hasPhases && !countsBarriers
               ? objectsWithAllowedRaces(facts)
               : facts.pointsTo.written();
  }

  void addLimit(std::string message, std::string help = "") {
    limits.push_back({Shortfall::Limit, Severity::Warning, std::move(message),
                      remarkAt(kernel, kernel.location, "")});
    limits.back().help = std::move(help);
  }

  std::unique_ptr<prover::Trace> encode(prover::Precision precision,
                                        const analysis::ExploredRanges *ranges = nullptr) {
    prover::EncodingOptions encoding{precision, racyObjects(), options.warpSize.has_value(), ranges,
                                     task.ignoresWrapping};
    while (true) {
      encoding.countsBarriers = countsBarriers;
      std::unique_ptr<prover::Trace> trace =
          prover::encode(pool, facts, task.domain, encoding, solver);
      if (trace->takenToWrap.empty()) {
        prover::ObligationBuilder inquiry(*trace, solver);
        if (attempts == 0 && !countsBarriers && mayMeetAtDifferentBarriers(facts, inquiry)) {
          countsBarriers = true;
          encoding.racy = racyObjects();
          continue;
        }
        const std::vector<ir::ValueId> doubtful = findDoubtfulShuffles(inquiry);
        if (doubtful.empty())
          return trace;
        encoding.doubtfulShuffles.insert_range(doubtful);
        continue;
      }
      // What was proved so far may have leaned on these.
      attempts = 0;
      wanted.reset();
      open.clear();
      for (ir::ValueId id : trace->takenToWrap)
        kernel.values[id].detail = std::monostate();
    }
  }

  void relate(prover::ObligationBuilder &inquiry) {
    relateInputs(kernel, inquiry);
    relateAtomicCounters(facts, inquiry, decision.usedAssumptions.atomicCounters);
  }

  /// A proof about no run at all would be worthless.
  void checkThatRunsExist(prover::ObligationBuilder &inquiry) {
    smt::Satisfiability launches = inquiry.hasRun(/*toTheEnd=*/false);
    decision.isContradictory = launches == smt::Satisfiability::Unsatisfiable;
    if (launches != smt::Satisfiability::Satisfiable)
      addLimit("cannot tell whether anything satisfies the preconditions");
    else if (inquiry.hasRun(/*toTheEnd=*/true) == smt::Satisfiability::Unsatisfiable)
      addLimit("every run of this kernel traps or breaks an assumption");
  }

  /// What one attempt proves stays proved, since each shows that a first fault is not there.
  void prove() {
    std::unique_ptr<prover::Trace> quick = encode(prover::Precision::Quick);
    prover::ObligationBuilder inquiry(*quick, solver);
    checkThatRunsExist(inquiry);
    if (decision.isContradictory)
      return;
    relate(inquiry);
    attempt(inquiry);

    auto isOpen = [&] {
      return !open.empty() && !ledger.hasFaults() && !isHopeless && attempts < task.maxAttempts;
    };
    auto attemptAnew = [&](prover::Trace &trace, bool withInvariants) {
      prover::ObligationBuilder another(trace, solver);
      relate(another);
      if (withInvariants)
        inferInvariants(another);
      attempt(another);
    };
    if (isOpen() && !quick->loops.empty() && facts.isRelevant.privateObjects().any())
      if (analysis::ExploredRanges ranges = explore(facts); !ranges.empty())
        attemptAnew(*encode(prover::Precision::Quick, &ranges), false);
    if (isOpen() && inferInvariants(inquiry))
      attempt(inquiry);
    if (isOpen() && quick->canBeRefined)
      if (std::unique_ptr<prover::Trace> thorough = encode(prover::Precision::Thorough);
          thorough->events.size() != quick->events.size() ||
          thorough->loops.size() != quick->loops.size() || attempts == 0)
        attemptAnew(*thorough, true);
    if (!open.empty() && !ledger.hasFaults() && !stopsAtDoubt()) {
      if (task.goal == Goal::Report && !isHopeless)
        solver.effort = smt::Solver::Effort::High;
      isLastAttempt = true;
      attempt(inquiry);
    }
  }

  void attempt(prover::ObligationBuilder &inquiry) {
    if (attempts++ > 0)
      wanted = std::exchange(open, {});
    current = &inquiry;
    doubtsByCause.clear();
    size_t earlierDoubts = doubts.size();
    for (ir::ValueId id : inquiry.trace.assumedNotToWrap)
      if (kernel[id].has<ir::NoWrap>())
        decision.usedAssumptions.noWrap.insert(kernel[id].as<ir::NoWrap>());

    decision.usedAssumptions.termination |= leansOnTermination(kernel, inquiry.trace);

    decision.usedAssumptions.phasesEnd |= inquiry.trace.hasCountingBarriers();

    prover::CheckContext context(facts, inquiry, checkOptions, *this);
    checkSingleThread(context);
    if (reports(ir::Check::Divergence))
      checkDivergence(context);
    if (reports(ir::Check::Async))
      checkAsyncCopies(context);
    if (reports(ir::Check::Race))
      checkRaces(context);
    if (reports(ir::Check::Coverage))
      checkCoverage(context);
    doubts.erase(doubts.begin(), doubts.begin() + static_cast<ptrdiff_t>(earlierDoubts));
  }

  Question questionOf(const prover::ProofObligation &subject) const {
    FaultSite site = siteOf(subject);
    auto [first, second] = std::minmax(
        {kernel[site.instructions.front()].location, kernel[site.instructions.back()].location});
    return {subject.check, site.pairing, first, second};
  }

  std::optional<size_t> numberOf(const ir::Suppression *allowance) const {
    return allowance != nullptr ? std::optional(allowance - kernel.suppressions.data())
                                : std::nullopt;
  }
  /// The index of the directive that accepts a fault here.
  std::optional<size_t> allowanceFor(const prover::ProofObligation &subject) const {
    return subject.check
               ? numberOf(findAllowance(facts, siteOf(subject), subject.otherEvent == nullptr))
               : std::nullopt;
  }
  std::optional<size_t> allowanceFor(const interpreter::Fault &fault) const {
    return numberOf(findAllowance(facts, fault));
  }

  SearchResult replay(const prover::ProofObligation &subject, const prover::Counterexample &doubt,
                      std::optional<size_t> allowance) {
    interpreter::Options run{.warpSize = options.warpSize,
                             .strict = options.strict,
                             .deadline = task.environment.deadline};
    if (!allowance || subject.check != ir::Check::Divergence)
      run.forgivingBarriers = checkOptions.forgivingBarriers;
    run.isWanted = [&, cause = ledger.causeOf(siteOf(subject))](const interpreter::Fault &fault) {
      return ledger.causeOf(siteOf(fault)) == cause && allowanceFor(fault) == allowance;
    };
    SearchResult search = searchForWitness(
        kernel, *current, subject, doubt, run,
        {.wantsSmallest = task.goal >= Goal::FirstCandidate, .isLastChance = isLastAttempt});

    for (Evidence &evidence : search.evidence) {
      if (!isReported(evidence.fault, options))
        continue;
      if (run.isWanted(evidence.fault) && allowance)
        accept(describeFault(facts, evidence), *allowance);
      else if (run.isWanted(evidence.fault))
        ledger.addFault(std::move(evidence));
      else if (!allowanceFor(evidence.fault))
        ledger.addIncidental(std::move(evidence));
    }
    return search;
  }

  void accept(Finding finding, size_t allowance) {
    if (!decision.usedAssumptions.suppressions.insert(allowance).second)
      return;
    finding.severity = Severity::Note;
    finding.allowedBecause = kernel.suppressions[allowance].reason;
    finding.message.after += " (allowed: " + kernel.suppressions[allowance].reason + ")";
    finding.help = "";
    ledger.addNote(std::move(finding));
  }

  ir::Kernel &kernel;
  const Task &task;
  const Options &options;
  analysis::Facts facts;
  FindingSet ledger;
  smt::TermPool pool;
  smt::Solver solver;
  prover::CheckOptions checkOptions;

  unsigned attempts = 0;
  /// Of the attempt that is under way.
  prover::ObligationBuilder *current = nullptr;
  /// What the previous attempt left open, and what this one has so far.
  std::optional<std::set<Question>> wanted;
  std::set<Question> open;
  std::map<Cause, unsigned> doubtsByCause;
  bool isLastAttempt = false;
  /// See `prover::EncodingOptions`. It is settled before the first attempt.
  bool countsBarriers = false;
  /// Something is reached that no precision would help with.
  bool isHopeless = false;

  std::vector<Finding> doubts;
  std::vector<Finding> limits;
  Decision decision;
};

} // namespace

Decision refine(ir::Kernel &kernel, const Task &task) { return RefinementLoop(kernel, task).run(); }

} // namespace gpuproof::verify
