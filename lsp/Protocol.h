// The protocol's types: LLVM's, and those that it lacks.
#pragma once

#include <llvm/Support/LSP/Protocol.h>

namespace gpuproof::lsp {

namespace json = llvm::json;
using llvm::lsp::CodeAction;
using llvm::lsp::ErrorCode;
using llvm::lsp::Hover;
using llvm::lsp::Location;
using llvm::lsp::Position;
using llvm::lsp::Range;
using llvm::lsp::TextEdit;
using llvm::lsp::URIForFile;

constexpr llvm::StringLiteral ServerName = "gpuproof";
/// Its argument is an edit, for the server to ask the client to make.
constexpr llvm::StringLiteral ApplyCommand = "gpuproof.applyEdit";

/// What the `character` of a position counts.
enum class Encoding : uint8_t { Utf8, Utf16 };

/// What the client said in `initialize` that it can do, and where it works.
struct Capabilities {
  Encoding encoding = Encoding::Utf16;
  bool showsRelatedInformation = false;
  bool showsMarkdown = false;
  bool refreshesLenses = false;
  bool watchesFiles = false;
  bool takesActionLiterals = false;
  bool appliesEdits = false;
  /// Then it refuses an edit for another version of a document than the one that it has.
  bool takesVersionedEdits = false;
  std::optional<std::string> rootFolder = {};

  bool takesActions() const { return takesActionLiterals || appliesEdits; }
};

struct Diagnostic {
  Range range;
  llvm::lsp::DiagnosticSeverity severity;
  /// The kind of a finding. Empty for an error in the input.
  std::string code;
  std::string message;
  std::vector<llvm::lsp::DiagnosticRelatedInformation> related = {};
};

/// One that informs, and runs no command.
struct CodeLens {
  Range range;
  std::string title;
  bool operator==(const CodeLens &) const = default;
};

struct DocumentParams {
  llvm::lsp::TextDocumentIdentifier textDocument;
};

struct WatchedFilesParams {
  std::vector<llvm::lsp::TextDocumentIdentifier> changes;
};

struct CommandParams {
  std::string command;
  json::Array arguments;
};

struct CancelParams {
  json::Value id = nullptr;
};

bool fromJSON(const json::Value &value, Capabilities &result, json::Path path);
bool fromJSON(const json::Value &value, DocumentParams &result, json::Path path);
bool fromJSON(const json::Value &value, WatchedFilesParams &result, json::Path path);
bool fromJSON(const json::Value &value, CommandParams &result, json::Path path);
bool fromJSON(const json::Value &value, CancelParams &result, json::Path path);
json::Value toJSON(const Diagnostic &diagnostic);
json::Value toJSON(const CodeLens &lens);

} // namespace gpuproof::lsp
