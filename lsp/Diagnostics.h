// Findings and errors as the editor's diagnostics.
#pragma once

#include "lsp/DocumentView.h"

namespace gpuproof::lsp {

std::vector<Diagnostic> diagnosticsOf(DocumentView &view);

} // namespace gpuproof::lsp
