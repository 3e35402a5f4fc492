// A baseline on disk. Users commit these files, so every later release must read them.
#include "report/baseline/BaselineFile.h"

#include "report/JsonWriter.h"
#include "support/AtomicFile.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/FormatVariadic.h>

#include <filesystem>

namespace gpuproof::report {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

constexpr int BaselineVersion = 2;

std::optional<EntryKind> entryKindNamed(llvm::StringRef name) {
  if (const ir::CheckInfo *info = ir::findCheck(name))
    return info->check;
  for (const result::Verdict verdict : {result::Verdict::Unknown, result::Verdict::Conditional})
    if (nameOf(verdict) == name)
      return verdict;
  return std::nullopt;
}

std::optional<result::FindingKind> findingKindNamed(llvm::StringRef name) {
  for (const result::FindingKind &kind : allFindingKinds())
    if (nameOf(kind) == name)
      return kind;
  return std::nullopt;
}

Diagnostic damaged(const std::string &path, const std::string &cause) {
  return {{path},
          "this is no baseline, or a damaged one: " + cause,
          {{{path}, "restore it, or delete it and run with --write-baseline"}}};
}

bool reject(llvm::json::Path path, llvm::StringLiteral message) {
  path.report(message);
  return false;
}

bool readDetails(llvm::json::ObjectMapper &mapper, EntryDetails &details, llvm::json::Path path) {
  Names open;
  if (!mapper.map("parameters", details.parameters) ||
      !mapper.mapOptional("launch", details.launch) ||
      !mapper.mapOptional("launchFile", details.launchFile) ||
      !mapper.mapOptional("launchCode", details.launchCode) ||
      !mapper.mapOptional("targets", details.targets) ||
      !mapper.mapOptional("conditions", details.conditions) || !mapper.mapOptional("open", open) ||
      !mapper.mapOptional("digest", details.digest) ||
      !mapper.mapOptional("ranOutOfTime", details.ranOutOfTime))
    return false;
  for (const std::string &name : open) {
    const std::optional<result::FindingKind> kind = findingKindNamed(name);
    if (!kind)
      return reject(path.field("open"), "unknown kind of finding");
    details.open.push_back(*kind);
  }
  return true;
}

bool readEntry(const llvm::json::Value &value, BaselineEntry &entry, llvm::json::Path path) {
  llvm::json::ObjectMapper mapper(value, path);
  std::string name;
  if (!mapper || !mapper.map("kind", name))
    return false;
  const std::optional<EntryKind> kind = entryKindNamed(name);
  if (!kind)
    return reject(path.field("kind"), "unknown kind of entry");
  entry.kind = *kind;
  return mapper.map("file", entry.file) && mapper.map("kernel", entry.kernel) &&
         mapper.map("code", entry.code) &&
         (value.getAsObject()->get("parameters") == nullptr ||
          readDetails(mapper, entry.details.emplace(), path));
}

void writeStoredEntry(JsonWriter &json, const BaselineEntry &entry) {
  writeEntry(json, entry);
  if (!entry.details)
    return;
  const EntryDetails &details = *entry.details;
  const auto add = [&](const char *key, const auto &value) {
    if (!value.empty())
      json.attribute(key, value);
  };
  const auto name = [](const result::FindingKind &kind) { return nameOf(kind); };
  json.attribute("parameters", details.parameters);
  add("launch", details.launch);
  add("launchFile", details.launchFile);
  add("launchCode", details.launchCode);
  add("targets", details.targets);
  if (!details.conditions.empty())
    json.texts("conditions", details.conditions);
  if (!details.open.empty())
    json.texts("open", llvm::map_range(details.open, name));
  add("digest", details.digest);
  if (details.ranOutOfTime)
    json.attribute("ranOutOfTime", true);
}

void print(std::vector<BaselineEntry> entries, llvm::raw_ostream &out) {
  std::ranges::sort(entries, {}, [](const BaselineEntry &entry) {
    std::string whole;
    llvm::raw_string_ostream stream(whole);
    JsonWriter json(stream);
    json.object([&] { writeStoredEntry(json, entry); });
    return std::tuple(entry.file, entry.kernel, nameOf(entry.kind), entry.code, whole);
  });
  printDocument(out, [&](JsonWriter &json) {
    json.object([&] {
      json.attribute("version", BaselineVersion);
      json.objects("entries", entries, writeStoredEntry);
    });
  });
}

} // namespace

std::variant<Baseline, Diagnostic> readBaseline(const std::string &path) {
  llvm::Expected<std::string> text = readText(path);
  if (!text)
    return Diagnostic{{path}, "cannot read the baseline: " + llvm::toString(text.takeError())};
  llvm::Expected<llvm::json::Value> document = parseJson(*text);
  if (!document)
    return damaged(path, llvm::toString(document.takeError()));

  llvm::json::Path::Root root("baseline");
  llvm::json::ObjectMapper mapper(*document, root);
  int64_t version = 0;
  if (!mapper || !mapper.map("version", version) || version < 1)
    return damaged(path, "it has no 'version' that is a positive integer");
  if (version > BaselineVersion)
    return Diagnostic{{path},
                      llvm::formatv("this baseline has version {0}, and this gpuproof reads up to "
                                    "version {1}: use a newer gpuproof",
                                    version, BaselineVersion)};
  const llvm::json::Array *entries = document->getAsObject()->getArray("entries");
  if (entries == nullptr)
    return damaged(path, "it has no array of 'entries'");
  Baseline baseline{path};
  for (auto [index, entry] : llvm::enumerate(*entries))
    if (!readEntry(entry, baseline.entries.emplace_back(),
                   llvm::json::Path(root).field("entries").index(index)))
      return damaged(path, llvm::toString(root.getError()));
  return baseline;
}

std::optional<Diagnostic> updateBaseline(const std::string &path,
                                         llvm::function_ref<void(Baseline &)> change) {
  auto failure = [&](const std::string &cause) {
    return Diagnostic{{path}, "cannot write the baseline: " + cause};
  };
  std::error_code error;
  fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
  if (error)
    return failure(error.message());
  bool exists = fs::exists(target, error);
  if (exists && !fs::is_regular_file(target, error))
    return failure("it is no regular file");

  llvm::Expected<FolderLock> lock = FolderLock::acquire(target.parent_path());
  if (!lock)
    return failure(toString(lock.takeError()));

  Baseline baseline{path};
  if (fs::exists(target, error) && !fs::is_empty(target, error)) {
    std::variant<Baseline, Diagnostic> old = readBaseline(path);
    if (const auto *diagnostic = std::get_if<Diagnostic>(&old))
      return *diagnostic;
    baseline = std::get<Baseline>(std::move(old));
  }
  change(baseline);
  std::string text;
  llvm::raw_string_ostream out(text);
  print(baseline.entries, out);
  if (llvm::Error failed = writeAtomically(target, text))
    return failure(toString(std::move(failed)));
  return std::nullopt;
}

} // namespace gpuproof::report
