// All that a run found, as data, and the names that every output format gives to its parts.
#pragma once

#include "frontend/Frontend.h"
#include "result/Result.h"

#include <llvm/ADT/StringRef.h>

namespace gpuproof::report {

/// A fault of one kind, or `Unknown` or `Conditional` for all of a kernel's warnings.
using EntryKind = std::variant<ir::Check, result::Verdict>;

/// Where a baseline's entry holds, and what it excuses there of a kernel's warnings.
struct EntryDetails {
  /// The types of the kernel's parameters.
  std::string parameters = {};
  /// The sizes and arguments that are fixed, such as "block=64,1,1 n=1000".
  std::string launch = {};
  /// The host's call, if the verdict is about one: its file as `BaselineEntry::file`, and its line.
  std::string launchFile = {};
  std::string launchCode = {};
  std::vector<std::string> targets = {};
  std::vector<std::string> conditions = {};
  /// Of an `Unknown` entry.
  std::vector<result::FindingKind> open = {};
  /// As in `result::Result`.
  std::string digest = {};
  bool ranOutOfTime = false;
};

/// One thing that a baseline excuses.
struct BaselineEntry {
  /// The file that holds the kernel, relative to the baseline's folder.
  std::string file;
  std::string kernel;
  EntryKind kind;
  /// The lines of source that make up a fault.
  std::vector<std::string> code = {};
  /// Empty in an entry of version 1, which holds for every overload, launch, target and warning.
  std::optional<EntryDetails> details = {};
};

/// What came of comparing a run with a baseline.
struct BaselineUse {
  std::string path;
  bool wasWritten = false;
  size_t entries = 0;
  /// Those that the run would have met, and did not. Writing removes them.
  std::vector<BaselineEntry> obsolete = {};
};

struct Report {
  /// In the order of the inputs, and within a file in source order.
  std::vector<result::Result> kernels;
  /// An error about the run as a whole has no file.
  std::vector<Diagnostic> errors;
  std::vector<Diagnostic> warnings;
  /// What `--fix` changed. Positions are those before the change, and `cures` means nothing.
  std::vector<result::Fix> applied = {};
  std::optional<BaselineUse> baseline = {};
  /// The texts that were verified in place of what is on disk, by path.
  std::map<std::string, std::string> unsavedFiles = {};

  size_t count(result::Verdict verdict) const;
  size_t countKnown() const;
  size_t countAllowed() const;
};

/// The mildest outcome that fails the run.
enum class FailOn : uint8_t { Bug, Unproved };

enum class ExitStatus : uint8_t { Success = 0, Bug = 1, Error = 2, Unproved = 3 };

/// What a baseline lists fails no run.
ExitStatus exitStatusOf(const Report &report, FailOn failOn);

llvm::StringRef nameOf(result::Verdict verdict);
llvm::StringRef nameOf(result::Severity severity);
llvm::StringRef nameOf(result::Shortfall shortfall);
llvm::StringRef nameOf(ir::Check check);
llvm::StringRef nameOf(const result::FindingKind &kind);
llvm::StringRef nameOf(const EntryKind &kind);

/// The fixes of the kernel that cure one of its findings.
std::vector<const result::Fix *> fixesFor(const result::Result &kernel, size_t finding);

} // namespace gpuproof::report
