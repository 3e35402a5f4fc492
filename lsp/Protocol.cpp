#include "lsp/Protocol.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::lsp {
namespace {

const json::Value *find(const json::Value &root, llvm::ArrayRef<llvm::StringRef> keys) {
  const json::Value *value = &root;
  for (llvm::StringRef key : keys) {
    const json::Object *object = value->getAsObject();
    value = object != nullptr ? object->get(key) : nullptr;
    if (value == nullptr)
      break;
  }
  return value;
}

} // namespace

bool fromJSON(const json::Value &value, Capabilities &result, json::Path path) {
  const json::Value *capabilities = find(value, {"capabilities"});
  if (capabilities == nullptr)
    return static_cast<bool>(json::ObjectMapper(value, path));
  auto isTrue = [&](llvm::ArrayRef<llvm::StringRef> keys) {
    const json::Value *flag = find(*capabilities, keys);
    return flag != nullptr && flag->getAsBoolean().value_or(false);
  };
  auto lists = [&](llvm::ArrayRef<llvm::StringRef> keys, llvm::StringRef item) {
    const json::Value *list = find(*capabilities, keys);
    return list != nullptr && list->getAsArray() != nullptr &&
           llvm::is_contained(*list->getAsArray(), json::Value(item));
  };
  const json::Value *literals =
      find(*capabilities, {"textDocument", "codeAction", "codeActionLiteralSupport"});
  result = {.encoding =
                lists({"general", "positionEncodings"}, "utf-8") ? Encoding::Utf8 : Encoding::Utf16,
            .showsRelatedInformation =
                isTrue({"textDocument", "publishDiagnostics", "relatedInformation"}),
            .showsMarkdown = lists({"textDocument", "hover", "contentFormat"}, "markdown"),
            .refreshesLenses = isTrue({"workspace", "codeLens", "refreshSupport"}),
            .watchesFiles = isTrue({"workspace", "didChangeWatchedFiles", "dynamicRegistration"}),
            .takesActionLiterals = literals != nullptr && literals->getAsObject() != nullptr,
            .appliesEdits = isTrue({"workspace", "applyEdit"}),
            .takesVersionedEdits = isTrue({"workspace", "workspaceEdit", "documentChanges"})};
  if (const json::Value *root = find(value, {"rootUri"}); root != nullptr && root->getAsString())
    if (const auto uri = llvm::expectedToOptional(URIForFile::fromURI(*root->getAsString())))
      result.rootFolder = uri->file();
  return true;
}

bool fromJSON(const json::Value &value, DocumentParams &result, json::Path path) {
  json::ObjectMapper mapper(value, path);
  return mapper && mapper.map("textDocument", result.textDocument);
}

bool fromJSON(const json::Value &value, WatchedFilesParams &result, json::Path path) {
  json::ObjectMapper mapper(value, path);
  return mapper && mapper.map("changes", result.changes);
}

bool fromJSON(const json::Value &value, CommandParams &result, json::Path path) {
  if (const json::Value *given = find(value, {"arguments"}); given && given->getAsArray())
    result.arguments = *given->getAsArray();
  json::ObjectMapper mapper(value, path);
  return mapper && mapper.map("command", result.command);
}

bool fromJSON(const json::Value &value, CancelParams &result, json::Path path) {
  const json::Value *id = find(value, {"id"});
  if (id == nullptr) {
    path.report("expected an id");
    return false;
  }
  result.id = *id;
  return true;
}

json::Value toJSON(const Diagnostic &diagnostic) {
  json::Object object{{"range", diagnostic.range},
                      {"severity", static_cast<int>(diagnostic.severity)},
                      {"source", ServerName},
                      {"message", diagnostic.message}};
  if (!diagnostic.code.empty())
    object["code"] = diagnostic.code;
  // LLVM's conversion of a location would only borrow the URI, which the result must outlive.
  json::Array related;
  for (const auto &[location, message] : diagnostic.related)
    related.push_back(json::Object{
        {"location", json::Object{{"uri", location.uri.uri().str()}, {"range", location.range}}},
        {"message", message}});
  if (!related.empty())
    object["relatedInformation"] = std::move(related);
  return object;
}

json::Value toJSON(const CodeLens &lens) {
  return json::Object{{"range", lens.range},
                      {"command", json::Object{{"title", lens.title}, {"command", ""}}}};
}

} // namespace gpuproof::lsp
