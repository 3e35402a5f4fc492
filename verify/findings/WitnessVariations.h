// Finds out what a fault needs of its witness, by running that again with one input changed.
#pragma once

#include "analysis/Facts.h"
#include "query/Query.h"
#include "verify/findings/FaultSite.h"

namespace gpuproof::verify {

class WitnessVariations {
public:
  WitnessVariations(const analysis::Facts &facts, const query::Query &query,
                    const interpreter::Scenario &scenario, const interpreter::Fault &fault)
      : facts(facts), fault(fault), query(query), scenario(scenario), site(siteOf(fault)) {}

  /// False if the fault also shows where the argument is far from its value.
  bool needsValueOf(ir::ParameterId argument) const;
  /// Whether the same threads run without the fault once the argument is large.
  bool isCuredByLarge(ir::ParameterId argument) const;
  /// Whether the run ends without the fault once the argument is some times as large.
  bool isCuredByMultiple(ir::ParameterId argument) const;
  /// Whether the fault goes away if the variable holds zeros, or other small numbers.
  bool isCuredByOther(ir::ObjectId variable) const;
  /// False if the fault also shows where the buffers hold scattered numbers, or if something is
  /// required of them that those do not meet.
  bool needsContentsOf(llvm::ArrayRef<ir::ObjectId> buffers) const;
  /// Whether the run ends without the fault once the buffers are filled so.
  bool isCuredBy(interpreter::Fill fill, llvm::ArrayRef<ir::ObjectId> buffers) const;
  /// Whether the fault goes away with another value of the float.
  bool isCuredByOther(ir::ParameterId argument) const;
  /// Whether the witness chooses a negative element for the buffer.
  bool holdsNegative(ir::ObjectId buffer) const;

  const analysis::Facts &facts;
  const interpreter::Fault &fault;
  const query::Query &query;

private:
  /// Between which a race counts as the same.
  enum class Threads : uint8_t { Any, Same };

  bool isSameFault(const interpreter::Fault &other) const;
  interpreter::Scenario with(ir::ParameterId argument, uint64_t value) const;
  interpreter::Scenario with(interpreter::Fill fill, llvm::ArrayRef<ir::ObjectId> buffers) const;
  interpreter::Scenario focused(interpreter::Scenario variation) const;
  interpreter::Outcome run(const interpreter::Scenario &variation,
                           Threads threads = Threads::Any) const;
  bool shows(const interpreter::Outcome &outcome) const;

  const interpreter::Scenario &scenario;
  FaultSite site;
};

} // namespace gpuproof::verify
