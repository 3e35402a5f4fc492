// A baseline on disk. Users commit these files, so every later release must read them.
#include "report/baseline/BaselineFile.h"

#include "report/formats/Json.h"
#include "support/AtomicFile.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>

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

/// Throws what the JSON library does.
std::variant<Baseline, Diagnostic> parse(const std::string &path, llvm::StringRef text) {
  Json document = Json::parse(text.begin(), text.end());
  const Json &version = document.at("version");
  if (!version.is_number_unsigned() || version == 0)
    return damaged(path, "its 'version' is no positive integer");
  if (version > BaselineVersion)
    return Diagnostic{{path},
                      llvm::formatv("this baseline has version {0}, and this gpuproof reads up to "
                                    "version {1}: use a newer gpuproof",
                                    version.dump(), BaselineVersion)};
  if (!document.at("entries").is_array())
    return damaged(path, "its 'entries' are no array");

  Baseline baseline{path};
  for (const Json &entry : document.at("entries")) {
    auto name = entry.at("kind").get<std::string>();
    const std::optional<EntryKind> kind = entryKindNamed(name);
    if (!kind)
      return damaged(path, "'" + name + "' is no kind of entry");
    baseline.entries.push_back({entry.at("file").get<std::string>(),
                                entry.at("kernel").get<std::string>(), *kind,
                                entry.at("code").get<Names>()});
    if (!entry.contains("parameters"))
      continue;
    EntryDetails &details = baseline.entries.back().details.emplace(
        EntryDetails{.parameters = entry.at("parameters").get<std::string>(),
                     .launch = entry.value("launch", ""),
                     .launchFile = entry.value("launchFile", ""),
                     .launchCode = entry.value("launchCode", ""),
                     .targets = entry.value("targets", Names()),
                     .conditions = entry.value("conditions", Names()),
                     .digest = entry.value("digest", ""),
                     .ranOutOfTime = entry.value("ranOutOfTime", false)});
    for (const std::string &open : entry.value("open", Names())) {
      const std::optional<result::FindingKind> found = findingKindNamed(open);
      if (!found)
        return damaged(path, "'" + open + "' is no kind of finding");
      details.open.push_back(*found);
    }
  }
  return baseline;
}

Json storedJson(const BaselineEntry &entry) {
  Json object = entryJson(entry);
  if (!entry.details)
    return object;
  const EntryDetails &details = *entry.details;
  const auto add = [&](const char *key, const auto &value) {
    if (!value.empty())
      object[key] = value;
  };
  object["parameters"] = details.parameters;
  add("launch", details.launch);
  add("launchFile", details.launchFile);
  add("launchCode", details.launchCode);
  add("targets", details.targets);
  add("conditions", details.conditions);
  add("open",
      arrayOf(details.open, [](const result::FindingKind &kind) { return nameOf(kind).str(); }));
  add("digest", details.digest);
  if (details.ranOutOfTime)
    object["ranOutOfTime"] = true;
  return object;
}

void print(std::vector<BaselineEntry> entries, llvm::raw_ostream &out) {
  std::ranges::sort(entries, {}, [](const BaselineEntry &entry) {
    return std::tuple(entry.file, entry.kernel, nameOf(entry.kind), entry.code,
                      storedJson(entry).dump(-1, ' ', false, Json::error_handler_t::replace));
  });
  printDocument({{"version", BaselineVersion}, {"entries", arrayOf(entries, storedJson)}}, out);
}

} // namespace

std::variant<Baseline, Diagnostic> readBaseline(const std::string &path) {
  auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer)
    return Diagnostic{{path}, "cannot read the baseline: " + buffer.getError().message()};
  try {
    return parse(path, (*buffer)->getBuffer());
  } catch (const Json::exception &exception) {
    // The library's messages start with an identifier in brackets.
    return damaged(path, llvm::StringRef(exception.what()).split("] ").second.str());
  }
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
