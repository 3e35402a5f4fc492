#include "driver/Inputs.h"

#include "engine/RecordedJobs.h"

#include <llvm/ADT/STLExtras.h>

#include <numeric>

namespace gpuproof::driver {
namespace {

namespace fs = std::filesystem;
using project::absolutePath;
using project::liesIn;
using project::projectRootOf;
using project::SourceFinder;
using Entry = SourceFinder::Entry;
using Exclusions = SourceFinder::Exclusions;
using IfNoKernel = engine::Job::IfNoKernel;
using Role = engine::Job::Role;

constexpr const char *StandardInputName = "<stdin>";

fs::path commonAncestor(llvm::ArrayRef<std::string> paths) {
  fs::path common = absolutePath(paths.front());
  for (const std::string &each : paths) {
    const fs::path path = absolutePath(each);
    common = std::accumulate(common.begin(), std::ranges::mismatch(common, path).in1, fs::path(),
                             std::divides());
  }
  return fs::path(paths.front()).is_absolute() ? common
                                               : common.lexically_proximate(absolutePath("."));
}

class Search {
public:
  explicit Search(const Options &options) : options(options), finder(configurations()) {}

  Inputs run() {
    const std::optional<Entry> whole =
        finder.lookUp(options.inputs.empty() ? "." : commonAncestor(options.inputs));
    inputs.resolved = engine::resolve(whole ? whole->choices : options.choices);
    for (const std::string &input : options.inputs)
      if (llvm::StringRef(input) == StandardInput)
        addStandardInput();
      else
        addNamed(input);
    if (options.inputs.empty() && whole)
      addCompiled(*whole);
    // One file that a person names stands alone.
    if (options.inputs.size() != 1 && whole)
      noteBuildOf(*whole);
    warnOfLinks();
    makeProject();
    if (options.allowEmpty)
      addAffected();
    takeShard();
    inputs.errors = std::move(finder.errors);
    return std::move(inputs);
  }

private:
  engine::Configurations configurations() const {
    return engine::Configurations(options.configuration, options.choices);
  }

  void addStandardInput() {
    const auto text = frontend::readStandardInput();
    if (!text)
      return finder.errors.push_back(
          {{StandardInputName}, "cannot read: " + text.getError().message()});
    inputs.unsavedFiles.emplace(StandardInputName, *text);
    if (std::optional<Entry> entry = finder.lookUp(StandardInputName))
      add({StandardInputName, std::move(*entry), /*isNamed=*/true, Role::Source});
  }

  void addNamed(const fs::path &path) {
    std::optional<Entry> entry = finder.lookUp(path);
    if (!entry || (entry->isExcluded && options.forceExclude))
      return;
    std::error_code error;
    if (fs::is_directory(path, error))
      return addFolder(path, *entry);
    if (error)
      return finder.errors.push_back({{path}, "cannot read: " + error.message()});
    if (engine::isRecording(path.native()))
      return addRecording(path, *entry);
    if ((options.allowEmpty || options.inputs.size() > 1) &&
        SourceFinder::isOnlyForHost(path, *entry))
      return addHost(path, std::move(*entry));
    // A person names a file that compiles by itself, and a hook whatever has changed.
    Role role = finder.roleOf(path, *entry);
    if (role == Role::PossiblePart && !options.allowEmpty)
      role = Role::Source;
    if (role != Role::Source || options.allowEmpty)
      noteProjectOf(path, *entry);
    add({path, std::move(*entry), /*isNamed=*/true, role});
  }

  void addRecording(const fs::path &path, const Entry &entry) {
    if (!canonical.insert(canonicalPath(path)).second)
      return;
    const auto run = engine::RecordedRun::read(path);
    if (const auto *error = std::get_if<Diagnostic>(&run))
      return finder.errors.push_back(*error);
    engine::Settings settings = entry.settings().front();
    settings.frontend.kernelNames = options.kernelNames;
    engine::RecordedJobs made = engine::jobsOfRecording(std::get<0>(run), settings);
    llvm::append_range(finder.errors, made.errors);
    llvm::append_range(inputs.warnings, made.warnings);
    for (engine::Job &job : made.jobs)
      if (recordedJobCount++ % options.shard.count == options.shard.number - 1)
        inputs.recordedJobs.push_back(std::move(job));
      else
        inputs.hasRecordedJobsElsewhere = true;
  }

  /// A hook's is parsed only if a kernel turns out to need it.
  void addHost(const fs::path &path, Entry entry) {
    extent.given.push_back(path);
    if (options.allowEmpty) {
      noteProjectOf(path, entry);
      changed.insert(canonicalPath(path));
    } else {
      add(finder.completeHost({path, std::move(entry), /*isNamed=*/true, Role::Host}));
    }
  }

  void addFolder(const fs::path &folder, const Entry &entry) {
    inputs.folders.push_back(folder);
    noteProjectOf(folder, entry);
    const Exclusions exclusions = entry.isExcluded ? Exclusions::Ignore : Exclusions::Apply;
    for (const fs::path &file : finder.filesIn(folder, exclusions)) {
      (entry.isExcluded ? extent.given : extent.known).push_back(file);
      if (std::optional<Source> source = finder.examine(file, exclusions))
        add(std::move(*source));
    }
    if (!entry.isExcluded)
      addCompiled(entry, canonicalPath(folder));
  }

  /// Adds the files of the compile commands of `configuration` that lie below `folder`.
  void addCompiled(const Entry &configuration, const fs::path &folder = {}) {
    const auto *files = finder.compiledFiles(configuration);
    if (files == nullptr)
      return;
    if (files->empty() && folder.empty())
      finder.errors.push_back(
          {{*inputs.resolved.compileCommands}, "none of its compile commands is for CUDA"});
    for (const auto &[path, spelling] : *files) {
      if (!liesIn(path, folder) || canonical.contains(path))
        continue;
      if (std::optional<Entry> entry = finder.lookUp(spelling); entry && !entry->isExcluded)
        add({spelling, std::move(*entry), /*isNamed=*/false, Role::Source});
    }
  }

  void add(Source source) {
    canonical.insert(canonicalPath(source.path));
    const auto [place, isNew] = seen.try_emplace(absolutePath(source.path), inputs.sources.size());
    if (isNew)
      inputs.sources.push_back(std::move(source));
    else if (source.role == Role::Source)
      inputs.sources[place->second].role = Role::Source;
  }

  /// One that leads back among the inputs leaves nothing out.
  void warnOfLinks() {
    for (const fs::path &link : std::exchange(finder.links, {})) {
      const std::vector<fs::path> behind =
          SourceFinder(configurations()).filesIn(link, Exclusions::Apply);
      const auto missed = llvm::find_if(behind, [&](const fs::path &file) {
        return frontend::kindByName(file.native()) == frontend::FileKind::DeviceSource &&
               !canonical.contains(canonicalPath(file));
      });
      if (missed != behind.end())
        inputs.warnings.push_back({{link},
                                   "this link to a folder is not searched, which leaves out '" +
                                       missed->string() + "': name it too"});
    }
  }

  void noteProjectOf(const fs::path &path, const Entry &entry) {
    if (const std::optional<fs::path> root = projectRootOf(path))
      addRoot(*root);
    else if (const fs::path here = absolutePath(".").parent_path();
             options.allowEmpty && here.has_relative_path() && liesIn(absolutePath(path), here))
      addRoot(here);
    noteBuildOf(entry);
  }

  void addRoot(const fs::path &root) {
    extent.roots.insert(root.lexically_proximate(absolutePath(".")));
  }

  void noteBuildOf(const Entry &entry) {
    if (const auto *files = finder.compiledFiles(entry); files && builds.insert(files).second)
      llvm::append_range(extent.known, finder.builtFiles(entry));
  }

  void makeProject() {
    for (const Source &source : inputs.sources)
      extent.given.emplace_back(source.path);
    inputs.project = std::make_shared<project::Project>(configurations(), std::move(extent));
  }

  /// What a hook names has changed, and with it all that includes it, and the launches that its
  /// host code bears on.
  void addAffected() {
    for (const Source &source : inputs.sources)
      if (source.isNamed)
        changed.insert(canonicalPath(source.path));
    for (std::vector<Source> affected :
         {inputs.project->sourcesWith(changed, {}), inputs.project->launchersAffectedBy(changed)})
      for (Source &source : affected)
        if (!canonical.contains(canonicalPath(source.path)))
          add(std::move(source));
  }

  /// Files are dealt out in the order of their names, which all runners agree on, and headers last.
  void takeShard() {
    auto order = llvm::to_vector_of<size_t>(llvm::make_second_range(seen));
    std::ranges::stable_partition(
        order, [&](size_t index) { return inputs.sources[index].role != Role::Header; });
    std::set<size_t> mine;
    llvm::erase_if(order, [&](size_t index) {
      return inputs.sources[index].role == Role::Host && mine.insert(index).second;
    });
    for (size_t place = options.shard.number - 1; place < order.size();
         place += options.shard.count)
      mine.insert(order[place]);
    std::vector<Source> all = std::exchange(inputs.sources, {});
    for (auto [index, source] : llvm::enumerate(all))
      (mine.contains(index) ? inputs.sources : inputs.otherShards).push_back(std::move(source));
  }

  const Options &options;
  SourceFinder finder;
  /// The place of each source among the inputs.
  std::map<fs::path, size_t> seen;
  std::set<fs::path> canonical;
  project::Extent extent;
  /// The canonical paths of the files that a hook names.
  std::set<std::string> changed;
  std::set<const std::map<std::string, std::string> *> builds;
  size_t recordedJobCount = 0;
  Inputs inputs;
};

} // namespace

std::vector<engine::Job> Inputs::jobs(const Options &options) const {
  std::vector<engine::Job> all = jobsOf(sources, options);
  llvm::append_range(all, recordedJobs);
  return all;
}

std::vector<engine::Job> Inputs::jobsOf(llvm::ArrayRef<Source> chosen,
                                        const Options &options) const {
  std::vector<engine::Job> all;
  for (const Source &source : chosen)
    for (engine::Job &job : source.jobs()) {
      job.settings.frontend.kernelNames = options.kernelNames;
      if (unsavedFiles.contains(source.path))
        job.settings.frontend.unsavedFiles = unsavedFiles;
      job.ifNoKernel = options.allowEmpty || job.role == Role::Host ? IfNoKernel::Nothing
                       : source.isNamed                             ? IfNoKernel::Errors
                                                                    : IfNoKernel::Warning;
      all.push_back(std::move(job));
    }
  return all;
}

bool Inputs::isNamed(const engine::Job &job) const {
  return llvm::any_of(sources,
                      [&](const Source &each) { return each.isNamed && each.path == job.path; });
}

std::vector<engine::Neighbour> Inputs::findNeighbours(const engine::NeighbourQuery &query,
                                                      const Options &options) const {
  std::map<std::string, const Source *> sharded;
  for (const Source &source : otherShards)
    sharded.emplace(canonicalPath(source.path), &source);
  const auto isSharded = [&](const Source &source) {
    return sharded.contains(canonicalPath(source.path));
  };
  std::vector<Source> found = project->sourcesWith(query.files, query.kernels);
  std::erase_if(found, [&](const Source &source) {
    return query.compiled.contains(canonicalPath(source.path));
  });
  if (llvm::any_of(found, isSharded))
    std::erase_if(found, std::not_fn(isSharded));
  llvm::append_range(found, project->sourcesLinkedWith(query));

  std::set<std::string> seen;
  std::vector<engine::Neighbour> neighbours;
  for (const Source &source : found) {
    const std::string path = canonicalPath(source.path);
    // A C++ file with a kernel is an input only for the warning that nothing includes it.
    const bool isInOtherShard = source.role != Role::Host && sharded.contains(path);
    if (seen.insert(path).second)
      for (engine::Job &job : jobsOf(isInOtherShard ? *sharded[path] : source, options))
        neighbours.push_back({std::move(job), isInOtherShard});
  }
  return neighbours;
}

Inputs findInputs(const Options &options) { return Search(options).run(); }

} // namespace gpuproof::driver
