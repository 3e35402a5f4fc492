// What the checks of the caller's side share, and what they find.
//
// They run once the strategy has a verdict on the other checks, whose proofs take for granted that
// no index overflows and no access leaves its buffer. Each such premise is here proved, shown to
// fail, or listed as a need. See Lemma 16 of docs/internals/soundness.md.
#pragma once

#include "analysis/IndexArithmetic.h"
#include "prover/checks/Checks.h"
#include "query/Specialize.h"
#include "verify/needs/SymbolicBounds.h"
#include "verify/witness/WitnessSearch.h"

namespace gpuproof::verify {

struct Assessment {
  /// If there is any, the other fields are empty, since a proof rested on a false premise.
  std::vector<ir::LocationId> wrapping;
  std::vector<Need> needs;
  /// Faults, and the warnings and notes that go with open or allowed obligations.
  std::vector<Finding> findings;
  /// Directives, and as warnings the faults that they excuse.
  std::vector<std::string> conditions;
  std::vector<Finding> excused;
  std::set<size_t> suppressions;
  /// Whether something was left open or unchecked for want of facts about a loop.
  bool wantsInvariants = false;
};

/// Something that may go wrong at an event.
struct Suspicion {
  ir::Check check;
  const prover::Event *event;
  prover::Counterexample candidate;
  /// The bounds of the buffer, where they are not the kernel's own.
  std::optional<interpreter::Allocation> allocation = {};
};

class Assessor {
public:
  /// `task` is as it was asked, and `query` the one that the facts and the trace are of.
  Assessor(const Task &task, const query::Query &query, const analysis::Facts &facts,
           prover::ObligationBuilder &builder);

  /// What is known where the guard holds, with the signs that are needed so far.
  smt::Term factsAt(smt::Term guard) const { return builder.setting() & signs & guard; }
  /// The result of `attempt`. If that fails as things are, it is made again with the open arguments
  /// of `term` not negative and its divisors positive, which on success become needs.
  bool withSigns(smt::Term term, smt::Term guard, llvm::function_ref<bool()> attempt);
  /// Whether a term of the event rests on what memory holds, be it through a loop's variable.
  bool isFromData(smt::Term term, const prover::Event &event) const;
  /// Null if none was found.
  smt::Term upperBound(smt::Term term, smt::Term guard);
  /// Whether `term` is never negative at the event, or that is reported or excused as a fault of
  /// this kind. A buffer is given if elements before its start would do as a condition.
  bool checkNotNegative(smt::Term term, const prover::Event &event, ir::Check check,
                        std::optional<ir::ObjectId> buffer = {});

  std::optional<Suspicion> suspect(ir::Check check, const prover::Event &event,
                                   smt::Term violation);
  /// The first approximation that the candidate rests on.
  std::optional<prover::Approximation> approximationOf(const Suspicion &suspicion);
  /// The fault as an error with its witness, or else the warning that it is not ruled out.
  Finding replay(const Suspicion &suspicion, WitnessBudget budget = WitnessBudget::Exhaustive);
  /// Whether a directive allows it, in which case it is noted.
  bool isAllowed(const Suspicion &suspicion);
  /// Adds the finding, unless its line has one of that kind.
  void report(Finding finding);
  bool hasFault(ir::Check check) const;
  /// Whether a closed formula may serve as a condition: it restricts an open input, and leaves the
  /// event reachable.
  bool isFairCondition(smt::Term condition, const prover::Event &event);
  /// Keeps the first fault of each kind as a warning.
  void excuse(const Suspicion &suspicion, llvm::function_ref<void(Finding &)> amend = {});
  Finding &addExcused(const Suspicion &suspicion);
  void require(smt::Term condition);
  /// Such as `extent x[n]`, for a closed number of bytes.
  std::string directiveFor(llvm::StringRef keyword, ir::ObjectId buffer, smt::Term bytes) const;
  smt::Integer elementBytesOf(ir::ObjectId buffer) const;

  Assessment finish() &&;

  const Task &task;
  const query::Query &query;
  const analysis::Facts &facts;
  const ir::Kernel &kernel;
  prover::ObligationBuilder &builder;
  const prover::Trace &trace;
  smt::TermPool &pool;
  CallerInputs inputs;
  SymbolicBounds bounds;
  Assessment result;
  /// Those whose extents are conditions, since spare threads access them.
  std::set<ir::ObjectId> paddedBuffers;
  /// The sizes in bytes that buffers have or need.
  smt::Terms extents;
  /// The largest magnitudes beyond its type that a value may have under a guard.
  std::map<std::tuple<smt::Term, smt::Term, smt::Integer>, smt::Terms> excesses;

private:
  smt::Term signsFor(smt::Term term, smt::Term guard);
  bool excuseNegative(smt::Term term, const Suspicion &suspicion,
                      std::optional<ir::ObjectId> buffer);

  const analysis::IndexArithmetic indices;
  smt::Term signs;
  /// The conditions that `require` has stated.
  smt::Term required;
  /// The bytes that conditions put before each buffer's start.
  llvm::MapVector<ir::ObjectId, smt::Term> halos;
};

/// Where arithmetic that the trace takes not to overflow does so at modest sizes.
std::vector<ir::LocationId> findWrapping(Assessor &assessor);

// The checks, each in a file of its own.
void assessFootprints(Assessor &assessor);
/// Comes after that, since an index within an extent is far from the end of 64 bits.
void assessOverflow(Assessor &assessor);
void assessAlignment(Assessor &assessor);

// Parts of `assessFootprints`, for the accesses to one buffer.
/// Takes out the accesses that stay within what is known of the buffer's allocation, and reports
/// those that leave it whatever the data and the lost values are.
void holdAgainstAllocation(Assessor &assessor, ir::ObjectId buffer,
                           std::vector<const prover::Event *> &accesses);
void findMissingGuard(Assessor &assessor, llvm::ArrayRef<const prover::Event *> accesses);

} // namespace gpuproof::verify
