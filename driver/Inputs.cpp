// Turns the files and folders of the command line into jobs.
#include "driver/Inputs.h"

#include <llvm/ADT/STLExtras.h>

#include <numeric>
#include <set>

namespace gpuproof::driver {
namespace {

namespace fs = std::filesystem;
using Entry = engine::Configurations::Entry;

fs::path absolutePath(const fs::path &path) {
  std::error_code ignored;
  return fs::absolute(path, ignored).lexically_normal();
}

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
  explicit Search(const Options &options)
      : options(options), configurations(options.configuration, options.choices) {}

  Inputs run() {
    const std::optional<Entry> whole =
        lookUp(options.inputs.empty() ? "." : commonAncestor(options.inputs));
    inputs.preferences = engine::resolve(whole ? whole->choices : options.choices);
    for (const std::string &input : options.inputs)
      addNamed(input);
    if (options.inputs.empty() && whole)
      addCompiled(*whole);
    for (Inputs::Source &source : inputs.sources)
      source.standsAlone = standalone.contains(frontend::canonicalPath(source.path));
    takeShard();
    return std::move(inputs);
  }

private:
  std::optional<Entry> lookUp(const fs::path &path) {
    auto found = configurations.lookUp(path);
    const auto *error = std::get_if<frontend::Diagnostic>(&found);
    if (error == nullptr)
      return std::get<Entry>(std::move(found));
    if (brokenConfigurations.insert(absolutePath(error->position.file)).second)
      inputs.errors.push_back(*error);
    return std::nullopt;
  }

  void addNamed(const fs::path &path) {
    std::optional<Entry> entry = lookUp(path);
    if (!entry || (entry->isExcluded && options.forceExclude))
      return;
    std::error_code error;
    if (fs::is_directory(path, error)) {
      inputs.folders.push_back(path);
      addFolder(path, /*excludes=*/!entry->isExcluded);
      if (!entry->isExcluded)
        addCompiled(*entry, frontend::canonicalPath(path));
    } else if (error) {
      inputs.errors.push_back({{path}, "cannot read: " + error.message()});
    } else {
      addFile(path, std::move(*entry), /*isNamed=*/true);
    }
  }

  /// Adds the files of the compile commands of `configuration` that lie below `folder`.
  void addCompiled(const Entry &configuration, const fs::path &folder = {}) {
    const engine::CompileCommands *commands = std::get<0>(configurations.commandsOf(configuration));
    if (commands == nullptr)
      return;
    const std::vector<std::string> files = commands->files();
    if (files.empty() && folder.empty())
      inputs.errors.push_back(
          {{*inputs.preferences.compileCommands}, "none of its compile commands is for CUDA"});
    for (const std::string &file : files) {
      const fs::path path = frontend::canonicalPath(file);
      standalone.insert(path);
      if (std::ranges::mismatch(folder, path).in1 != folder.end() || canonical.contains(path))
        continue;
      if (std::optional<Entry> entry = lookUp(file); entry && !entry->isExcluded)
        addFile(file, std::move(*entry));
    }
  }

  void addFolder(const fs::path &folder, bool excludes) {
    std::set<fs::directory_entry> children;
    std::error_code error;
    for (fs::directory_iterator child(folder, error), end; child != end; child.increment(error))
      children.insert(*child);
    if (error)
      inputs.errors.push_back({{folder}, "cannot read: " + error.message()});

    for (const fs::directory_entry &child : children) {
      const fs::path path = child.path().lexically_normal();
      const std::string extension = llvm::StringRef(path.extension().native()).lower();
      // A file that cannot be examined is kept, for the front end to say what is wrong with it.
      const bool isFolder = child.is_directory(error);
      if (path.filename().native().starts_with('.') ||
          (isFolder ? child.is_symlink(error) : extension != ".cl" && extension != ".cu"))
        continue;
      std::optional<Entry> entry = lookUp(path);
      if (!entry || (entry->isExcluded && excludes))
        continue;
      if (isFolder)
        addFolder(path, excludes);
      else
        addFile(path, std::move(*entry));
    }
  }

  void addFile(const fs::path &path, Entry entry, bool isNamed = false) {
    canonical.insert(frontend::canonicalPath(path));
    if (isNamed)
      standalone.insert(frontend::canonicalPath(path));
    if (seen.insert(absolutePath(path)).second)
      inputs.sources.push_back({path, std::move(entry), isNamed});
  }

  /// Files are dealt out in the order of their names, which all runners agree on.
  void takeShard() {
    std::set<fs::path> mine;
    for (auto [index, path] : llvm::enumerate(seen))
      if (index % options.shard.count == options.shard.number - 1)
        mine.insert(path);
    inputs.isPartial = std::erase_if(inputs.sources, [&](const Inputs::Source &source) {
                         return !mine.contains(absolutePath(source.path));
                       }) > 0;
  }

  const Options &options;
  engine::Configurations configurations;
  std::set<fs::path> seen;
  std::set<fs::path> canonical;
  std::set<fs::path> standalone;
  std::set<fs::path> brokenConfigurations;
  Inputs inputs;
};

} // namespace

std::vector<engine::Job> Inputs::jobs(const Options &options) const {
  std::vector<engine::Job> all;
  for (const auto &[path, configuration, isNamed, standsAlone] : sources)
    for (engine::Settings &settings : configuration.settings()) {
      settings.frontend.kernelNames = options.kernelNames;
      all.push_back({path, std::move(settings), options.allowEmpty, !isNamed, !standsAlone});
    }
  return all;
}

Inputs findInputs(const Options &options) { return Search(options).run(); }

} // namespace gpuproof::driver
