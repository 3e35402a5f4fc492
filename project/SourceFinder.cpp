#include "project/SourceFinder.h"

#include "frontend/Language.h"
#include "frontend/SourceScan.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::project {
namespace {

namespace fs = std::filesystem;
using Role = engine::Job::Role;
using frontend::FileKind;

frontend::SourceScan scanOf(const fs::path &path) {
  const auto text = frontend::readSource(path, {});
  // Without its null bytes, ASCII in UTF-16 reads as it should, so that the file gets its error.
  std::string bytes = text ? *text : "";
  std::erase(bytes, '\0');
  return frontend::scanSource(bytes);
}

bool definesKernel(const fs::path &path) { return !scanOf(path).kernels.empty(); }

bool hasLanguage(const fs::path &path, const SourceFinder::Entry &entry) {
  return frontend::languageOf(path.native(), entry.settings().front().frontend.compilerArguments)
      .has_value();
}

} // namespace

std::vector<engine::Job> Source::jobs() const {
  std::vector<engine::Job> all;
  for (engine::Settings &settings :
       role == Role::Host ? configuration.hostSettings(path) : configuration.settings())
    all.push_back({.path = path, .settings = std::move(settings), .role = role});
  return all;
}

bool liesIn(const fs::path &path, const fs::path &folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

bool isHeader(llvm::StringRef path) {
  const FileKind kind = frontend::kindByName(path);
  return kind == FileKind::DeviceHeader || kind == FileKind::Header;
}

fs::path absolutePath(const fs::path &path) {
  std::error_code ignored;
  return fs::absolute(path, ignored).lexically_normal();
}

std::optional<SourceFinder::Entry> SourceFinder::lookUp(const fs::path &path) {
  auto found = configurations.lookUp(path);
  const auto *error = std::get_if<Diagnostic>(&found);
  if (error == nullptr)
    return std::get<Entry>(std::move(found));
  if (brokenConfigurations.insert(absolutePath(error->position.file)).second)
    errors.push_back(*error);
  return std::nullopt;
}

std::vector<fs::path> SourceFinder::filesIn(const fs::path &folder, Exclusions exclusions) {
  folders.push_back(folder);
  std::set<fs::directory_entry> children;
  std::error_code error;
  for (fs::directory_iterator child(folder, error), end; child != end; child.increment(error))
    children.insert(*child);
  if (error)
    errors.push_back({{folder}, "cannot read: " + error.message()});

  std::vector<fs::path> files;
  for (const fs::directory_entry &child : children) {
    const fs::path path = child.path().lexically_normal();
    if (path.filename().native().starts_with('.'))
      continue;
    // A file that cannot be examined is kept, for the front end to say what is wrong with it.
    if (!child.is_directory(error)) {
      files.push_back(path);
      continue;
    }
    if (const std::optional<Entry> entry = lookUp(path);
        !entry || (entry->isExcluded && exclusions == Exclusions::Apply))
      continue;
    if (child.is_symlink(error))
      links.push_back(path);
    else
      llvm::append_range(files, filesIn(path, exclusions));
  }
  return files;
}

const std::map<std::string, std::string> *SourceFinder::compiledFiles(const Entry &entry) {
  const engine::CompileCommands *commands = std::get<0>(configurations.commandsOf(entry));
  if (commands == nullptr)
    return nullptr;
  const auto [files, isNew] = compiled.try_emplace(commands);
  if (isNew)
    for (const std::string &file : commands->files())
      files->second.emplace(canonicalPath(file), file);
  return &files->second;
}

Role SourceFinder::roleOf(const fs::path &path, const Entry &entry) {
  if (const auto *files = compiledFiles(entry);
      files != nullptr && files->contains(canonicalPath(path)))
    return Role::Source;
  return isHeader(path.native()) ? Role::Header : Role::PossiblePart;
}

std::vector<fs::path> SourceFinder::builtFiles(const Entry &entry) {
  std::vector<fs::path> files;
  if (const engine::CompileCommands *commands = std::get<0>(configurations.commandsOf(entry))) {
    llvm::append_range(files, commands->files());
    llvm::append_range(files, commands->hostFiles());
  }
  return files;
}

std::optional<Source> SourceFinder::asSource(const fs::path &path, Exclusions exclusions) {
  const FileKind kind = frontend::kindByName(path.native());
  std::optional<Entry> entry =
      kind == FileKind::DeviceSource || kind == FileKind::HostSource ? lookUp(path) : std::nullopt;
  if (!entry || (entry->isExcluded && exclusions == Exclusions::Apply))
    return std::nullopt;
  const Role role = hasLanguage(path, *entry) ? roleOf(path, *entry) : Role::Host;
  if (role == Role::Host && !frontend::isCOrCpp(path.native()))
    return std::nullopt;
  return Source{path, std::move(*entry), /*isNamed=*/false, role};
}

Source SourceFinder::completeHost(Source source) {
  if (source.configuration.commands.empty())
    if (std::optional<Entry> borrowed = configurations.lookUpAsCuda(source.path))
      source.configuration = std::move(*borrowed);
  return source;
}

bool SourceFinder::isOnlyForHost(const fs::path &path, const Entry &entry) {
  if (!frontend::isCOrCpp(path.native()) || hasLanguage(path, entry))
    return false;
  const frontend::SourceScan scan = scanOf(path);
  return scan.kernels.empty() && scan.launches.empty();
}

std::optional<Source> SourceFinder::examine(const fs::path &path, Exclusions exclusions) {
  std::optional<Entry> entry = lookUp(path);
  if (!entry || (entry->isExcluded && exclusions == Exclusions::Apply))
    return std::nullopt;
  const Role role = roleOf(path, *entry);
  const auto as = [&](Role chosen) { return Source{path, std::move(*entry), false, chosen}; };
  switch (frontend::kindByName(path.native())) {
  case FileKind::DeviceSource:
  case FileKind::DeviceHeader:
    return as(role);
  case FileKind::HostSource:
    if (hasLanguage(path, *entry))
      return as(role);
    // Only a source that includes it can tell its language.
    [[fallthrough]];
  case FileKind::Header:
    return definesKernel(path) ? std::optional(as(Role::Header)) : std::nullopt;
  case FileKind::Other:
    return hasLanguage(path, *entry) && definesKernel(path) ? std::optional(as(role))
                                                            : std::nullopt;
  }
  llvm_unreachable("invalid kind of file");
}

} // namespace gpuproof::project
