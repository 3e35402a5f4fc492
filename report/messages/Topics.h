// What each kind of finding and each verdict means, for `gpuproof explain` and SARIF's rules.
#pragma once

#include "report/Report.h"

#include <llvm/ADT/ArrayRef.h>

namespace gpuproof::report {

struct Topic {
  std::variant<result::FindingKind, result::Verdict> subject;
  /// A few words.
  llvm::StringRef title;
  /// Of a check: what a warning says cannot be ruled out, such as "a race".
  llvm::StringRef oneFault = "";
  /// One paragraph, with which its section of the manual opens. As in all the prose here, code
  /// stands in backquotes.
  llvm::StringRef meaning;
  /// Of both kernels below.
  ir::Language language;
  /// A kernel that gets this finding or verdict.
  llvm::StringRef example;
  /// What is wrong with it, and the same kernel such that it is proved. Empty if it is already.
  llvm::StringRef remedy;
  llvm::StringRef corrected;
  /// How to live with such a finding.
  llvm::StringRef acceptance;

  llvm::StringRef name() const;
};

/// The kinds of finding, then the verdicts.
llvm::ArrayRef<Topic> topics();
const Topic &topicOf(const result::FindingKind &kind);

/// For a terminal. Nothing if no topic has that name.
std::optional<std::string> explain(llvm::StringRef name);

/// Each topic's name and title, one to a line.
std::string listTopics();

std::string asMarkdown(const Topic &topic);

} // namespace gpuproof::report
