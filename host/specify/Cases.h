// Gathers what is known of a launch, and splits it where the host chooses among alternatives.
#pragma once

#include "host/interpret/Launch.h"

namespace gpuproof::host {

/// A launch, or some of the ways in which it happens.
struct Case {
  struct Buffer {
    ir::ObjectId object;
    Term pointer;
    /// The size of the allocation that it points into.
    std::optional<Term> allocated = {};
    /// Set if the host may keep it from meeting another pointer, in a way that was not read.
    bool mayBeKeptApart = false;
  };

  /// What an object that steers the kernel holds.
  struct Held {
    ir::ObjectId object;
    /// As `query::InitialContents` has them, or none.
    std::vector<uint8_t> bytes = {};
    /// If there are none: the first scalars by their offsets, and where others were lost.
    std::vector<std::pair<uint64_t, Term>> scalars = {};
    std::optional<LossSite> loss = {};
  };

  LaunchShape shape;
  ir::Table<ir::ParameterId, Term> parameters;
  /// The pointer arguments.
  std::vector<Buffer> buffers = {};
  /// The variables in global memory that the kernel accesses by their names.
  std::vector<Launch::Buffer> variables = {};
  std::vector<Held> contents = {};
  /// What holds whenever the host comes to it, as far as that bears on its values.
  std::vector<Term> conditions = {};
  /// Those of the conditions that may contradict each other, so that it never happens.
  std::vector<Term> doubted = {};
  /// Set if a lost value chooses this case, so that the program may never come to it.
  std::optional<LossSite> lostChoice = {};
  /// Whether there were too many conditions to gather.
  bool hasMoreConditions = false;
};

Case wholeCase(World &world, const Launch &launch, const KernelLaunches &found);

/// Cases that together cover `whole`, each simplified by its own conditions. None if those
/// contradict each other.
std::vector<Case> casesOf(Terms &terms, const Case &whole);

/// The sizes, arguments and contents.
llvm::SmallVector<Term *> valuesOf(Case &launch);

} // namespace gpuproof::host
