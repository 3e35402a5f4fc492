// What concerns one open document, and where in it that is shown.
#pragma once

#include "lsp/Document.h"
#include "lsp/Syntax.h"

namespace gpuproof::lsp {

/// A document shows all that its own verification found, and whatever that of another found in it.
/// A view is short-lived: it refers to the documents as they are.
class DocumentView {
public:
  class File {
  public:
    File(URIForFile uri, Text text) : uri(std::move(uri)), text(std::move(text)) {}
    File(const File &) = delete;
    File &operator=(const File &) = delete;

    size_t offsetOf(const gpuproof::Position &position) const {
      return text.offsetOf(position.line, position.column);
    }
    const Syntax &syntax() const { return lexed ? *lexed : lexed.emplace(text); }

    const URIForFile uri;
    const Text text;

  private:
    mutable std::optional<Syntax> lexed;
  };

  /// A verdict or finding, with its place in the document.
  struct Verdict {
    const report::KernelReport &result;
    Range range;
  };
  struct Finding {
    const Verification::Kernel &kernel;
    const result::Finding &finding;
    Range range;
  };

  DocumentView(const Documents &documents, const Document &document,
               const Capabilities &capabilities)
      : documents(documents), document(document), capabilities(capabilities) {}

  const Documents &documents;
  const Document &document;
  const Capabilities &capabilities;

  /// Both go by the order of the kernels in their files.
  std::vector<Verdict> verdicts();
  std::vector<Finding> findings();

  /// As the editor has it, or else from disk. Null if there is none, as for a built-in header.
  const File *fileAt(const std::string &path);
  bool holds(const gpuproof::Position &position) {
    return canonicalPathOf(position.file) == document.canonicalPath;
  }
  std::optional<Location> locate(const gpuproof::Position &position);
  /// The position itself if the document holds it, and otherwise the `#include` that leads there.
  Range anchorOf(const gpuproof::Position &position);
  /// The remark's position, or the innermost call on the way there, that the document holds.
  const gpuproof::Position *siteOf(const result::Site &remark);

private:
  const std::string &canonicalPathOf(const std::string &path);
  std::unique_ptr<File> load(const std::string &path) const;
  /// Those that the client has been told of, each with whether it is this document's.
  std::vector<std::pair<const Verification::Kernel *, bool>> kernels() const;

  /// By canonical path.
  std::map<std::string, std::unique_ptr<File>> files;
  CanonicalPaths canonical;
};

} // namespace gpuproof::lsp
