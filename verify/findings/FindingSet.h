// The findings about one kernel, one for each cause.
#pragma once

#include "verify/Task.h"
#include "verify/findings/FaultSite.h"
#include "verify/findings/Faults.h"
#include "verify/witness/WitnessSearch.h"

namespace gpuproof::verify {

/// Faults that are likely to have one remedy, so that one of them is enough to report.
struct Cause {
  ir::Check check;
  std::optional<prover::Pairing> pairing = {};
  std::optional<ir::ObjectId> object = {};
  /// As the check's grouping has it: how many barriers precede each access, or else a line and 0.
  std::pair<unsigned, unsigned> place = {};
  /// With `Options::listsEveryFault`: those of the instructions, and of the calls that lead there.
  std::vector<Position> lines = {};
  auto operator<=>(const Cause &) const = default;
};

Failure failureAt(const ir::Kernel &kernel, const FaultSite &site);

class FindingSet {
public:
  FindingSet(const analysis::Facts &facts, const Task &task);

  Cause causeOf(const FaultSite &site) const;
  bool hasFault(const Cause &cause) const { return shown.contains(cause); }
  bool hasFaults() const { return !faults.empty() || !incidental.empty(); }
  /// Once closed, the runs that showed the faults.
  std::vector<interpreter::Scenario> witnesses() const {
    auto runs = llvm::map_range(faults, std::mem_fn(&Evidence::scenario));
    return {runs.begin(), runs.end()};
  }

  /// Once closed, the faults.
  std::vector<Failure> failures() const;

  void addFault(Evidence evidence);
  /// A fault that turned up in the search for another. It is as real, but is reported only if its
  /// own kind has no witness, which would be smaller.
  void addIncidental(Evidence evidence) { incidental.push_back(std::move(evidence)); }
  /// Unless one that says the same is there already.
  void addNote(Finding note);

  /// The faults, then those `warnings` that they do not explain, then the notes.
  std::vector<Finding> close(std::vector<Finding> warnings);

private:
  Cause likelyCauseOf(const FaultSite &site) const;

  const analysis::Facts &facts;
  const query::Query &query;
  bool listsEveryFault;
  ir::Table<ir::ValueId, unsigned> barriersBefore;
  std::set<Cause> shown;
  std::vector<Evidence> faults;
  std::vector<Evidence> incidental;
  std::vector<Finding> notes;
};

} // namespace gpuproof::verify
