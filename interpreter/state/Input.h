// The data that a scenario gives a kernel: memory at launch, samples and arbitrary values.
#pragma once

#include "interpreter/Interpreter.h"
#include "interpreter/state/Storage.h"

#include "llvm/ADT/ArrayRef.h"

#include <map>

namespace gpuproof::interpreter {

struct Page {
  std::array<uint8_t, PageBytes> bytes;
  /// One bit for each byte.
  uint64_t unknown;
};

/// Scatters its arguments, in the same way in every process.
uint64_t mix(uint64_t a, uint64_t b);

class Input {
public:
  Input(const ir::Kernel &kernel, const Scenario &scenario);

  /// Fills the page at `start`. `instance` tells apart the blocks or threads that each have one.
  void fill(Page &page, Address start, uint64_t instance) const;
  /// An integer for a place that has no source type.
  uint64_t arbitrary(uint64_t place) const;
  bool fillsUnset() const { return scenario.fillsUnset; }
  uint64_t sample(const ir::Instruction &instruction, llvm::ArrayRef<Value> operands) const;

private:
  uint64_t scatter(uint64_t place) const { return mix(scenario.seed, place); }
  uint64_t integerAt(int64_t index, uint64_t place) const;
  double floatAt(int64_t index, uint64_t place) const;
  Value scalarAt(const ir::SourceType &type, Address address, uint64_t instance) const;

  const ir::Kernel &kernel;
  const Scenario &scenario;
  /// The bytes of the scenario's cells.
  std::map<Address, uint8_t> given;
};

} // namespace gpuproof::interpreter
