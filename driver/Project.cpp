#include "driver/Project.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace gpuproof::driver {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> nearestFolderWith(const fs::path &path, const char *name) {
  std::error_code ignored;
  for (fs::path above = absolutePath(path); above.has_relative_path(); above = above.parent_path())
    if (fs::exists(above / name, ignored))
      return above;
  return std::nullopt;
}

/// `scale` of `blas::scale<float>`.
llvm::StringRef identifierOf(llvm::StringRef kernel) {
  kernel = kernel.split('<').first.trim();
  return kernel.substr(kernel.rfind(':') + 1);
}

} // namespace

std::optional<fs::path> projectRootOf(const fs::path &path) {
  const std::optional<fs::path> checkout = nearestFolderWith(path, ".git");
  return checkout ? checkout : nearestFolderWith(path, "gpuproof.toml");
}

void Project::list() {
  if (std::exchange(isListed, true))
    return;
  for (const fs::path &root : roots)
    llvm::append_range(files, finder.filesIn(root.lexically_proximate(absolutePath(".")),
                                             SourceFinder::Exclusions::Apply));
  std::set<fs::path> seen;
  std::erase_if(files,
                [&](const fs::path &file) { return !seen.insert(absolutePath(file)).second; });
  for (const fs::path &file : files)
    if (frontend::kindByName(file.native()) != frontend::FileKind::Other)
      filesByName[file.filename()].insert(absolutePath(file));
  for (const fs::path &file : files)
    if (std::optional<Source> source = finder.asDeviceSource(file))
      sources.push_back(std::move(*source));
}

const frontend::SourceScan &Project::scanOf(const std::string &file) {
  const auto [entry, isNew] = scans.try_emplace(file);
  if (isNew)
    if (const auto text = frontend::readSource(file, {}))
      entry->second = frontend::scanSource(*text);
  return entry->second;
}

const std::vector<std::string> &Project::includesOf(const std::string &file) {
  const auto [entry, isNew] = includes.try_emplace(file);
  if (!isNew)
    return entry->second;
  for (const frontend::SourceScan::Name &include : scanOf(file).includes) {
    const fs::path name = fs::path(include.text).lexically_normal();
    std::error_code ignored;
    if (const fs::path beside = fs::path(file).parent_path() / name; fs::exists(beside, ignored)) {
      entry->second.push_back(canonicalPath(beside));
      continue;
    }
    llvm::StringRef tail = name.native();
    while (tail.consume_front("../")) {
    }
    for (const std::string &candidate : filesByName[name.filename()])
      if (candidate.ends_with("/" + tail.str()))
        entry->second.push_back(canonicalPath(candidate));
  }
  return entry->second;
}

const std::vector<Source> &Project::allSources() {
  list();
  return sources;
}

std::vector<Source> Project::sourcesWith(const std::set<std::string> &headers,
                                         const std::set<std::string> &kernels) {
  const auto isSought = [&](const frontend::SourceScan::Name &defined) {
    return llvm::any_of(
        kernels, [&](llvm::StringRef kernel) { return identifierOf(kernel) == defined.text; });
  };
  std::vector<Source> found;
  llvm::copy_if(allSources(), std::back_inserter(found), [&](const Source &each) {
    const std::string source = canonicalPath(each.path);
    llvm::SetVector<llvm::StringRef> reached;
    reached.insert(source);
    for (size_t done = 0; done < reached.size(); ++done) {
      const std::string file = reached[done].str();
      if ((done > 0 && headers.contains(file)) || llvm::any_of(scanOf(file).kernels, isSought))
        return true;
      reached.insert_range(includesOf(file));
    }
    return false;
  });
  return found;
}

} // namespace gpuproof::driver
