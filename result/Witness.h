// A run that showed a fault in the interpreter.
#pragma once

#include "result/Causes.h"
#include "support/Position.h"

#include <array>
#include <optional>
#include <variant>
#include <vector>

namespace gpuproof::result {

using Triple = std::array<uint64_t, 3>;

/// A number as the source's type reads it.
using Number = std::variant<int64_t, uint64_t, double, bool, std::nullptr_t>;

struct NamedNumber {
  /// An argument such as `n`, or an element such as `idx[3]`.
  std::string name;
  Number value;
};

struct Iteration {
  Position loop;
  /// Counts from 0.
  uint64_t number;
};

struct WitnessThread {
  Triple thread;
  Triple block;
  /// Outermost loop first.
  std::vector<Iteration> iterations;
};

struct Witness {
  Triple block;
  Triple grid;
  Triple globalOffset;
  std::vector<NamedNumber> arguments;
  /// The buffer elements that the fault needs.
  std::vector<NamedNumber> memory;
  /// What all other input held. Empty if the kernel reads none.
  std::optional<Fill> otherInput;
  std::vector<WitnessThread> threads;
  /// Where they matter. The first is in blocks.
  std::optional<Triple> cluster = {};
  std::optional<unsigned> subGroupSize = {};
};

} // namespace gpuproof::result
