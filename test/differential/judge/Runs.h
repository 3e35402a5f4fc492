// Runs a kernel in the interpreter, on launches and inputs that a verdict speaks of. The documented
// assumptions are applied here a second time, so that the verifier's reading of them is tested too.
#pragma once

#include "interpreter/Interpreter.h"
#include "test/differential/Random.h"
#include "test/differential/generate/Program.h"
#include "verify/Verify.h"

#include <llvm/ADT/ArrayRef.h>

namespace gpuproof::differential {

/// Draws scenarios whose launch the options and directives allow.
class Scenarios {
public:
  /// With `isModest`, arguments, data and grids are small, unless an assumption asks for more.
  Scenarios(const ir::Kernel &kernel, const query::Query &asked, Random &random, bool isModest);

  interpreter::Scenario draw(const Trial &trial = {});
  /// Draws anew some of what decides whether the assumption at `instruction` holds.
  void mend(interpreter::Scenario &scenario, ir::ValueId instruction);
  /// Whether the launch is one that the verdict is about.
  bool allows(const interpreter::Scenario &scenario) const;

private:
  std::optional<uint64_t> fixedSize(ir::LaunchQuery query, uint64_t blockSize) const;
  bool reads(std::initializer_list<ir::LaunchValue> values, uint8_t axis) const;
  bool usesClusters() const;
  uint64_t drawClusterSize(uint8_t axis);
  int64_t anyNumber(llvm::ArrayRef<int64_t> likely);
  void drawArgument(interpreter::Scenario &scenario, ir::ParameterId id,
                    llvm::ArrayRef<int64_t> likely);
  void drawLaunch(interpreter::Scenario &scenario, llvm::ArrayRef<int64_t> likely);
  void drawOrder(interpreter::Scenario &scenario);
  void drawMemory(interpreter::Scenario &scenario);

  const ir::Kernel &kernel;
  const query::Query &asked;
  Random &random;
  bool isModest;
  /// Those of the kernel, and the lengths of its arrays.
  std::vector<int64_t> constants;
  std::vector<ir::LaunchQuery> queries;
};

/// The kernel itself, and then with each set of its `alias` pairs made the same pointer.
std::vector<ir::Kernel> aliasings(const ir::Kernel &kernel);

/// With arithmetic that wraps, whatever its type.
ir::Kernel wrapping(ir::Kernel kernel);

ir::Check checkOf(const interpreter::Fault &fault);
std::vector<interpreter::Step> stepsOf(const interpreter::Fault &fault);
std::string describe(const ir::Kernel &kernel, const interpreter::Fault &fault);
std::string describe(const ir::Kernel &kernel, const interpreter::Scenario &scenario);

/// Whether the reported data of a finding, and nothing else, make a run that shows it.
bool reproduces(query::Query asked, const result::Finding &finding);

} // namespace gpuproof::differential
