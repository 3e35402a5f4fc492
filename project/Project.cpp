#include "project/Project.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::project {
namespace {

namespace fs = std::filesystem;
using Nodes = CallGraph::Nodes;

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

bool isOfDevice(const Source &source) { return source.role != engine::Job::Role::Host; }

/// The nodes that are run, of `used` and of the programs that these are in.
Nodes entriesOf(const Nodes &used, CallGraph &graph) {
  Nodes entries;
  SourceTree::Files programs;
  for (const CallGraph::Node &node : used) {
    if (!graph.isRoot(node))
      continue;
    entries.insert(node);
    if (graph.hasMain(*node.first) && programs.insert(node.first).second)
      entries.insert_range(graph.rootsOf(*node.first));
  }
  return entries;
}

} // namespace

std::optional<fs::path> projectRootOf(const fs::path &path) {
  const std::optional<fs::path> checkout = nearestFolderWith(path, ".git");
  return checkout ? checkout : nearestFolderWith(path, "gpuproof.toml");
}

std::vector<Source> Project::deviceSources() {
  std::vector<Source> sources;
  llvm::copy_if(tree.sources(), std::back_inserter(sources), isOfDevice);
  return sources;
}

std::vector<Source> Project::sourcesWith(const std::set<std::string> &headers,
                                         const std::set<std::string> &kernels) {
  if (headers.empty() && kernels.empty())
    return {};
  const auto isSought = [&](const frontend::SourceScan::Name &defined) {
    return llvm::any_of(
        kernels, [&](llvm::StringRef kernel) { return identifierOf(kernel) == defined.text; });
  };
  std::vector<Source> sources = deviceSources();
  llvm::SetVector<const SourceTree::File *> reached;
  for (const Source &source : sources)
    reached.insert(&tree.fileAt(canonicalPath(source.path)));
  std::map<const SourceTree::File *, std::vector<const SourceTree::File *>> includers;
  llvm::SetVector<const SourceTree::File *> found;
  for (size_t done = 0; done < reached.size(); ++done) {
    const SourceTree::File *file = reached[done];
    if (llvm::any_of(file->scan.kernels, isSought))
      found.insert(file);
    for (const std::string &path : tree.possibleIncludesOf(*file)) {
      reached.insert(&tree.fileAt(path));
      includers[&tree.fileAt(path)].push_back(file);
      if (headers.contains(path))
        found.insert(file);
    }
  }
  for (size_t done = 0; done < found.size(); ++done)
    found.insert_range(includers[found[done]]);
  std::erase_if(sources, [&](const Source &source) {
    return !found.contains(&tree.fileAt(canonicalPath(source.path)));
  });
  return sources;
}

std::vector<Source> Project::sourcesLinkedWith(const engine::NeighbourQuery &query) {
  if ((query.launchers.empty() && query.filesAndCallees.empty()) || tree.hasOnly(query.compiled))
    return {};
  CallGraph &graph = callGraph();
  Nodes launches;
  for (const std::string &path : query.launchers)
    launches.insert_range(graph.launchesOf(tree.fileAt(path)));
  const Nodes entries = entriesOf(graph.withCallers(std::move(launches)), graph);
  SourceTree::Files sought(llvm::from_range, llvm::make_first_range(entries));
  sought.insert_range(llvm::make_first_range(graph.launchingAmongCallees(entries)));

  Nodes callees;
  for (const auto &[path, callee] : query.filesAndCallees)
    for (const SourceTree::File *caller : graph.unitsWith(tree.fileAt(path)))
      if (query.compiled.contains(caller->path) || sought.contains(caller))
        callees.insert_range(graph.linkedTo(*caller, callee));
  sought.insert_range(llvm::make_first_range(graph.withCallees(std::move(callees))));

  for (const std::string &path : query.compiled)
    if (tree.sourceAt(path) != nullptr)
      sought.erase(&tree.fileAt(path));
  return sourcesAt(sought);
}

std::vector<Source> Project::launchersAffectedBy(const std::set<std::string> &files) {
  CallGraph &graph = callGraph();
  Nodes changed;
  Nodes passingOn;
  for (const std::string &path : files)
    for (const SourceTree::File *source : graph.unitsWith(tree.fileAt(path))) {
      const Nodes roots = graph.rootsOf(*source);
      changed.insert_range(roots);
      if (graph.launchesOf(*source).empty()) {
        passingOn.insert_range(roots);
        continue;
      }
      // An edit of a kernel or its launcher is not to cost the verdicts of the whole program.
      const Nodes launching = graph.launchingAmongCallees(roots);
      for (const CallGraph::Node &root : roots)
        if (!launching.contains(root))
          passingOn.insert_range(graph.externalCallersOf(root));
    }
  changed.insert_range(entriesOf(graph.withCallers(std::move(passingOn)), graph));
  const Nodes launching = graph.launchingAmongCallees(std::move(changed));
  std::vector<Source> sources = sourcesAt({llvm::from_range, llvm::make_first_range(launching)});
  std::erase_if(sources, std::not_fn(isOfDevice));
  return sources;
}

bool Project::update(const std::string &path, std::optional<std::string> text) {
  const bool hasChanged = tree.update(path, std::move(text));
  if (hasChanged)
    knownGraph.reset();
  return hasChanged;
}

void Project::relist(engine::Configurations configurations, Extent extent) {
  knownGraph.reset();
  tree.relist(std::move(configurations), std::move(extent));
}

std::vector<Source> Project::sourcesAt(const SourceTree::Files &files) {
  // Their addresses are in the order of the tree.
  std::set<const Source *> found;
  for (const SourceTree::File *file : files)
    if (const Source *source = tree.sourceAt(file->path))
      found.insert(source);
  std::vector<Source> sources;
  sources.reserve(found.size());
  for (const Source *source : found)
    sources.push_back(isOfDevice(*source) ? *source : tree.finder.completeHost(*source));
  return sources;
}

} // namespace gpuproof::project
