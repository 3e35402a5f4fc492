// The kinds of fault that gpuproof checks for. Checks.def has a row for each.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <vector>

namespace gpuproof::ir {

struct Kernel;

enum class Check : uint8_t {
#define GPUPROOF_CHECK(Name, ...) Name,
#include "ir/Checks.def"
};

struct CheckInfo {
  enum class Default : uint8_t { Off, On };

  /// Which faults likely have one cause, so that one of them is reported for all.
  enum class Grouping : uint8_t {
    ByLine,
    /// Those on one object, and all that are on none.
    ByObject,
    /// Those whose pointer surely leads into one object, and others by line.
    ByArray,
    /// Those on one object between the same barriers.
    ByBarrierInterval,
    /// All of a kernel's mbarriers and per-thread copies, and work-group copies by line.
    ByCopy,
  };

  Check check;
  /// Its name in options, directives, reports and baselines.
  llvm::StringRef id;
  /// What a kernel that passes it is free of.
  llvm::StringRef description;
  /// Whether it is made when `--checks` is not given.
  Default byDefault;
  /// The checks that its proof relies on, directly or not. They are proved even if not reported.
  std::vector<Check> prerequisites;
  /// Whether a kernel has anything for it to check. A verdict names only the checks that apply.
  bool (*applies)(const Kernel &);
  Grouping grouping;
};

llvm::ArrayRef<CheckInfo> allChecks();
const CheckInfo &infoOf(Check check);
/// Null if no check has that id.
const CheckInfo *findCheck(llvm::StringRef id);

std::vector<Check> defaultChecks();

/// Whether `check` must be proved for a verdict on the `reported` ones.
bool isNeeded(Check check, llvm::ArrayRef<Check> reported);

} // namespace gpuproof::ir
