// All that a run found, as data, and the names that every output format gives to its parts.
#pragma once

#include "result/Result.h"
#include "support/Diagnostic.h"
#include "support/SourceText.h"

#include <llvm/ADT/StringRef.h>

#include <map>
#include <set>

namespace gpuproof::report {

/// A change to the source that was verified to cure findings and to cause none.
struct Fix {
  /// Such as "insert barrier(CLK_LOCAL_MEM_FENCE)".
  std::string title;
  std::vector<Edit> edits;
  /// Indices into the kernel's findings.
  std::vector<size_t> cures;
};

/// The verifier's result, with what the rest of the run adds to it.
struct KernelReport : result::Result {
  /// The CUDA targets that have this verdict.
  std::vector<std::string> targets = {};
  /// A hash of all that the verdict depends on, but for the time that it was given.
  std::string digest = {};
  /// They may all be applied together.
  std::vector<Fix> fixes = {};
  /// The indices of the findings that a baseline lists.
  std::set<size_t> knownFindings = {};
  /// Whether a baseline lists all that keeps the kernel from being proved.
  bool isKnown = false;

  bool isProof() const {
    return verdict == result::Verdict::Proved || verdict == result::Verdict::Conditional;
  }
  /// The proof of each check leans on the others, so it is all of them or none.
  llvm::ArrayRef<ir::Check> provedChecks() const {
    return isProof() ? llvm::ArrayRef(checks) : llvm::ArrayRef<ir::Check>();
  }

  // These take one of the kernel's own findings, and no copy.
  size_t indexOf(const result::Finding &finding) const;
  bool knows(const result::Finding &finding) const {
    return knownFindings.contains(indexOf(finding));
  }
  std::vector<const Fix *> fixesFor(const result::Finding &finding) const;
};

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
  /// As in `KernelReport`.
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

/// What the instances that count as one kernel have in common. A template that runs the lambda it
/// is given is another kernel for each lambda.
struct TemplateId {
  TemplateId(Position position, llvm::StringRef instance);
  auto operator<=>(const TemplateId &) const = default;

  Position position;
  std::string lambdas;
};

struct Report {
  /// In the order of the inputs, and within a file in source order.
  std::vector<KernelReport> kernels;
  /// An error about the run as a whole has no file.
  std::vector<Diagnostic> errors;
  std::vector<Diagnostic> warnings;
  /// What `--fix` changed. Positions are those before the change, and `cures` means nothing.
  std::vector<Fix> applied = {};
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
llvm::StringRef nameOf(result::Incompleteness kind);
llvm::StringRef nameOf(result::Need::Kind kind);
inline llvm::StringRef nameOf(ir::Check check) { return ir::infoOf(check).id; }
llvm::StringRef nameOf(const result::FindingKind &kind);
llvm::StringRef nameOf(const EntryKind &kind);

/// The checks, then the kinds that are no faults.
std::vector<result::FindingKind> allFindingKinds();

} // namespace gpuproof::report
