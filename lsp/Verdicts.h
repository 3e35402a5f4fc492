// Each kernel's verdict, in brief as a code lens and in full on hover.
#pragma once

#include "lsp/DocumentView.h"

namespace gpuproof::lsp {

std::vector<CodeLens> lensesOf(DocumentView &view);

/// Of the kernels whose names are on the position's line.
std::optional<Hover> hoverAt(DocumentView &view, Position position);

} // namespace gpuproof::lsp
