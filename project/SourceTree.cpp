#include "project/SourceTree.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::project {
namespace {

namespace fs = std::filesystem;

/// Those of the project's own headers, which `-isystem` is not for.
void addIncludePaths(llvm::ArrayRef<std::string> arguments, std::set<fs::path> &folders) {
  while (!arguments.empty()) {
    llvm::StringRef folder = arguments.consume_front();
    if (folder.consume_front("-I") || folder.consume_front("-iquote"))
      folders.insert(folder.empty() && !arguments.empty() ? arguments.consume_front()
                                                          : folder.str());
  }
}

std::optional<std::string> fileBeside(const std::string &includer, const std::string &include) {
  const fs::path beside = fs::path(includer).parent_path() / include;
  std::error_code ignored;
  return fs::is_regular_file(beside, ignored) ? std::optional(canonicalPath(beside)) : std::nullopt;
}

} // namespace

SourceTree::Listing &SourceTree::listing() {
  if (listed)
    return *listed;
  listed.emplace();
  std::set<fs::path> seen;
  const auto add = [&](llvm::ArrayRef<fs::path> paths, SourceFinder::Exclusions exclusions) {
    for (const fs::path &path : paths) {
      if (frontend::kindByName(path.native()) == frontend::FileKind::Other ||
          !seen.insert(absolutePath(path)).second)
        continue;
      listed->filesByName[path.filename().native()].push_back(absolutePath(path));
      if (std::optional<Source> source = finder.asSource(path, exclusions);
          source &&
          listed->placeOfSource.try_emplace(canonicalPath(path), listed->sources.size()).second)
        listed->sources.push_back(std::move(*source));
    }
  };
  add(extent.given, SourceFinder::Exclusions::Ignore);
  add(extent.known, SourceFinder::Exclusions::Apply);
  for (const fs::path &root : extent.roots)
    add(finder.filesIn(root, SourceFinder::Exclusions::Apply), SourceFinder::Exclusions::Apply);
  listIncludePaths();
  return *listed;
}

void SourceTree::listIncludePaths() {
  std::set<fs::path> folders;
  for (const Source &source : listed->sources)
    for (const engine::Settings &settings : source.configuration.settings())
      addIncludePaths(settings.frontend.compilerArguments, folders);
  for (const fs::path &folder : folders) {
    std::error_code ignored;
    // The built-in headers stand in for a toolkit's.
    if (fs::exists(folder / "cuda_runtime_api.h", ignored))
      continue;
    listed->foldersByEntry[".."].push_back(folder);
    for (fs::directory_iterator entry(folder, ignored), end; entry != end; entry.increment(ignored))
      listed->foldersByEntry[entry->path().filename().native()].push_back(folder);
  }
}

const std::vector<Source> &SourceTree::sources() { return listing().sources; }

const Source *SourceTree::sourceAt(const std::string &path) {
  const auto found = listing().placeOfSource.find(path);
  return found != listed->placeOfSource.end() ? &listed->sources[found->second] : nullptr;
}

bool SourceTree::hasOnly(const std::set<std::string> &paths) {
  return llvm::all_of(listing().placeOfSource.keys(),
                      [&](llvm::StringRef path) { return paths.contains(path.str()); });
}

SourceTree::File SourceTree::read(const std::string &path) const {
  const auto unsaved = unsavedFiles.find(path);
  const auto text =
      unsaved != unsavedFiles.end() ? unsaved->second : frontend::readSource(path, {});
  if (!text)
    return {path};
  File file{path, frontend::scanSource(*text), frontend::outlineOf(*text, isHeader(path))};
  for (const auto &[name, entity] : file.outline.entities)
    for (const std::string &mention : entity.mentions)
      file.users[mention].push_back(name);
  return file;
}

const SourceTree::File &SourceTree::fileAt(const std::string &path) {
  const auto found = files.find(path);
  return found != files.end() ? found->second : files.emplace(path, read(path)).first->second;
}

const SourceTree::Candidates &SourceTree::candidatesFor(const std::string &include) {
  const auto [entry, isNew] = listing().candidates.try_emplace(include);
  Candidates &candidates = entry->second;
  const fs::path name = fs::path(include).lexically_normal();
  if (!isNew || name.empty())
    return candidates;
  const auto add = [&](const fs::path &path, bool isLikely) {
    if (const auto [place, isFirst] = candidates.all.insert(canonicalPath(path));
        isFirst && isLikely)
      candidates.likely.add(*place, *place);
  };
  std::error_code ignored;
  for (const fs::path &folder : listed->foldersByEntry[name.begin()->native()])
    if (fs::is_regular_file(folder / name, ignored))
      add(folder / name, /*isLikely=*/true);
  const bool isOnPath = !candidates.all.empty();
  llvm::StringRef tail = name.native();
  while (tail.consume_front("../")) {
  }
  for (const std::string &path : listed->filesByName[name.filename().native()])
    if (path.ends_with("/" + tail.str()))
      add(path, !isOnPath);
  return candidates;
}

const SourceTree::Includes &SourceTree::includesOf(const File &file) {
  const auto [entry, isNew] = listing().includes.try_emplace(&file);
  Includes &includes = entry->second;
  if (!isNew)
    return includes;
  for (const frontend::SourceScan::Name &include : file.scan.includes) {
    if (const std::optional<std::string> beside = fileBeside(file.path, include.text)) {
      includes.push_back(&fileAt(*beside));
      continue;
    }
    for (const std::string &path : candidatesFor(include.text).likely.nearestTo(file.path))
      includes.push_back(&fileAt(path));
  }
  return includes;
}

std::vector<std::string> SourceTree::possibleIncludesOf(const File &file) {
  std::vector<std::string> paths;
  for (const frontend::SourceScan::Name &include : file.scan.includes)
    if (std::optional<std::string> beside = fileBeside(file.path, include.text))
      paths.push_back(std::move(*beside));
    else
      llvm::append_range(paths, candidatesFor(include.text).all);
  return paths;
}

SourceTree::Index &SourceTree::index() {
  if (!indexed) {
    indexed.emplace();
    for (const llvm::StringRef path : listing().placeOfSource.keys())
      addToIndex(fileAt(path.str()));
  }
  return *indexed;
}

void SourceTree::addToIndex(const File &root) {
  for (llvm::SmallVector<const File *> work{&root}; !work.empty();) {
    const File *file = work.pop_back_val();
    if (!indexed->files.insert(file).second)
      continue;
    for (const auto &[name, entity] : file->outline.entities)
      if (!entity.exported.empty())
        indexed->exporters[name].insert(file);
    for (const llvm::StringRef name : file->users.keys())
      indexed->users[name].insert(file);
    for (const File *included : includesOf(*file)) {
      indexed->includers[included].insert(file);
      work.push_back(included);
    }
  }
}

void SourceTree::removeFromIndex(const File &file) {
  indexed->files.erase(&file);
  for (const std::string &name : llvm::make_first_range(file.outline.entities))
    indexed->exporters[name].erase(&file);
  for (const llvm::StringRef name : file.users.keys())
    indexed->users[name].erase(&file);
  for (const File *included : includesOf(file))
    indexed->includers[included].erase(&file);
}

bool SourceTree::update(const std::string &path, std::optional<std::string> text) {
  if (text)
    unsavedFiles[path] = std::move(*text);
  else
    unsavedFiles.erase(path);
  const auto found = files.find(path);
  if (found == files.end())
    return false;
  File &file = found->second;
  File later = read(path);
  const auto textOf = &frontend::SourceScan::Name::text;
  if (file.outline == later.outline &&
      std::ranges::equal(file.scan.includes, later.scan.includes, {}, textOf, textOf)) {
    file.scan = std::move(later.scan);
    return false;
  }
  const bool isIndexed = indexed && indexed->files.contains(&file);
  if (isIndexed)
    removeFromIndex(file);
  if (listed)
    listed->includes.erase(&file);
  file = std::move(later);
  if (isIndexed)
    addToIndex(file);
  return true;
}

void SourceTree::relist(engine::Configurations configurations, Extent newExtent) {
  finder = SourceFinder(std::move(configurations));
  extent = std::move(newExtent);
  listed.reset();
  indexed.reset();
}

std::vector<std::string> SourceTree::filesRead() const {
  const auto paths = llvm::make_first_range(files);
  return {paths.begin(), paths.end()};
}

} // namespace gpuproof::project
