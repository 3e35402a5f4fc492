// A file that is open in the editor.
#pragma once

#include "lsp/Text.h"
#include "lsp/Verification.h"

#include <set>

namespace gpuproof::lsp {

struct Document {
  URIForFile uri;
  std::string canonicalPath;
  int64_t version;
  Text text;
  std::shared_ptr<const DocumentSettings> settings = {};
  /// Of the present text and settings. Null unless the file is in a kernel language.
  std::unique_ptr<Verification> verification = {};
  /// Offsets of the kernels that earlier versions had, which keep their lenses in the meantime.
  std::set<size_t> knownKernels = {};
  /// What the editor was last told.
  json::Value diagnostics = json::Array();
  std::vector<std::string> lensTitles = {};
};

/// By path.
using Documents = std::map<std::string, Document, std::less<>>;

} // namespace gpuproof::lsp
