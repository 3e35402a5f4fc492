#include "lsp/OpenProject.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::lsp {

OpenProject::Listing OpenProject::list() const {
  const auto start = engine::FileStamps::Time::clock::now();
  project::SourceFinder finder(engine::Configurations({}, overrides));
  Listing found;
  if (root)
    found.files = finder.filesIn(*root, project::SourceFinder::Exclusions::Apply);
  if (const auto entry = finder.lookUp(document))
    for (const std::filesystem::path &file : finder.builtFiles(*entry))
      found.files.push_back(project::absolutePath(file));
  std::erase_if(found.files, [](const std::filesystem::path &file) {
    return frontend::kindByName(file.native()) == frontend::FileKind::Other;
  });
  for (const std::filesystem::path &folder : finder.folders)
    found.folders.add(folder, start);
  for (const std::string &file : finder.configurations.consultedFiles())
    found.configuration.add(file, start);
  return found;
}

void OpenProject::relist() {
  project::Extent extent{.known = listing->files};
  llvm::append_range(extent.known, newFiles);
  project->relist(engine::Configurations({}, overrides), std::move(extent));
}

void OpenProject::takeTexts(const Texts &later) {
  Texts earlier = std::exchange(texts, {});
  std::set<std::string> withoutFile;
  for (const auto &[name, text] : later) {
    const std::string path = canonicalPath(name);
    if (const auto known = earlier.extract(path); !known || known.mapped() != text)
      project->update(path, text);
    texts.emplace(path, text);
    if (std::error_code ignored;
        root && project::liesIn(name, *root) && !std::filesystem::exists(name, ignored))
      withoutFile.insert(name);
  }
  for (const std::string &path : llvm::make_first_range(earlier))
    project->update(path, std::nullopt);
  if (std::exchange(newFiles, withoutFile) != withoutFile)
    relist();
}

std::vector<engine::Neighbour> OpenProject::neighboursFor(const engine::NeighbourQuery &query,
                                                          const Texts &unsavedFiles) {
  if (query.launchers.empty() && query.filesAndCallees.empty())
    return {};
  std::unique_lock lock(mutex);
  if (!project) {
    listing = std::make_shared<Listing>(list());
    project.emplace(engine::Configurations({}, overrides),
                    project::Extent{.known = listing->files});
  }
  takeTexts(unsavedFiles);
  const std::vector<project::Source> sources = project->sourcesLinkedWith(query);
  lock.unlock();

  std::vector<engine::Neighbour> neighbours;
  for (const project::Source &source : sources)
    for (engine::Job &job : source.jobs()) {
      job.settings.frontend.unsavedFiles = unsavedFiles;
      neighbours.push_back({std::move(job), /*isInOtherShard=*/true});
    }
  return neighbours;
}

bool OpenProject::followListing() {
  std::unique_lock lock(mutex);
  const std::shared_ptr<const Listing> earlier = listing;
  lock.unlock();
  const bool isReconfigured = earlier && earlier->configuration.areStale();
  if (!earlier || (!isReconfigured && !earlier->folders.areStale()))
    return false;
  const auto later = std::make_shared<const Listing>(list());
  lock.lock();
  listing = later;
  // Editors and builds make many files that do not count.
  if (!isReconfigured && later->files == earlier->files)
    return false;
  relist();
  return true;
}

bool OpenProject::followFiles() {
  std::unique_lock lock(mutex);
  std::vector<std::string> files = project ? project->filesRead() : std::vector<std::string>();
  const auto start = std::exchange(lastFollowed, engine::FileStamps::Time::clock::now());
  lock.unlock();
  std::erase_if(files, [&](const std::string &file) {
    const auto [stamp, isNew] = stamps.try_emplace(file);
    if (isNew)
      stamp->second.add(file, start);
    return !stamp->second.areStale();
  });
  lock.lock();
  bool hasChanged = false;
  for (const std::string &file : files) {
    (stamps[file] = {}).add(file, engine::FileStamps::Time::clock::now());
    if (!texts.contains(file))
      hasChanged |= project->update(file, std::nullopt);
  }
  return hasChanged;
}

bool OpenProject::followDisk() {
  const std::scoped_lock lock(following);
  const bool hasOtherFiles = followListing();
  return followFiles() || hasOtherFiles;
}

} // namespace gpuproof::lsp
