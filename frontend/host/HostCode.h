// The launches that the host code of one file makes, as plain data.
#pragma once

#include "frontend/host/Terms.h"
#include "ir/Source.h"

#include <array>

namespace gpuproof::frontend::host {

/// What a pointer of the host may point to.
struct Region {
  enum class Kind : uint8_t {
    Local,
    Global,
    Allocation,
    /// What an unknown pointer points to. It may be any region whose address has escaped.
    Foreign,
    Function,
  };
  Kind kind;
  std::string name = {};
  /// Of an allocation.
  std::optional<Term> bytes = {};
  /// Nothing changes it once it is initialised.
  bool isConstant = false;
  /// It may change at any time.
  bool isVolatile = false;
};

using Regions = ir::Table<RegionId, Region>;

/// Along x, y and z, each 32 bits wide.
using Sizes = std::array<Term, 3>;

/// A scalar or a pointer that is passed, alone or as part of a structure.
struct Argument {
  /// That of the kernel's parameter or object.
  std::string name;
  Term value;
  /// The size of the allocation that it points into.
  std::optional<Term> allocated = {};
  /// The 32-bit words that a small allocation is known to start with.
  std::vector<Term> contents = {};
  bool isPointer = false;
  /// The host may keep it from meeting another pointer, in a way that was not read.
  bool mayBeKeptApart = false;
};

struct Launch {
  Position position;
  Sizes grid;
  Sizes block;
  Sizes cluster;
  Term sharedBytes;
  bool mayBeCooperative = false;
  std::vector<Argument> arguments = {};
  /// What holds whenever the host comes to the launch.
  std::vector<Term> conditions = {};
  /// Those of the conditions that may contradict each other, so that the launch never happens.
  std::vector<Term> doubted = {};
};

/// The most that `cudaFuncSetAttribute` may grant a kernel, wherever it is called.
struct Attributes {
  uint64_t sharedBytes = 0;
  bool hasNonPortableClusters = false;
};

struct KernelLaunches {
  std::vector<Launch> launches;
  /// Whether the file may also launch the kernel in a way that was not read.
  bool hasOthers = false;
  /// Whether other files can name the kernel, and this one has no `main`.
  bool isExported = true;
  Attributes attributes = {};
};

struct HostCode {
  Terms terms;
  Regions regions;
  /// In the order in which the kernels were listed.
  std::vector<KernelLaunches> kernels;
};

} // namespace gpuproof::frontend::host
