// The edits that answer a finding: a proved fix, a verdict's conditions, or an `allow`.
#pragma once

#include "lsp/DocumentView.h"

namespace gpuproof::lsp {

struct Actions {
  /// The best come first.
  std::vector<CodeAction> offered;
  /// A fix may yet be found for one of the findings.
  bool awaitsFixes = false;
};

/// For the findings and kernels on the lines that the range touches.
Actions actionsAt(DocumentView &view, Range range);

/// In the form that the client takes: as literals, or else as commands.
json::Value encode(llvm::ArrayRef<CodeAction> actions, const DocumentView &view);

} // namespace gpuproof::lsp
