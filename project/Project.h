// The sources around those of a run, and which of them bear on which kernels.
#pragma once

#include "engine/Pipeline.h"
#include "project/CallGraph.h"

namespace gpuproof::project {

/// The nearest folder above `path` that is a Git checkout, or else the nearest with a
/// gpuproof.toml.
std::optional<std::filesystem::path> projectRootOf(const std::filesystem::path &path);

/// Answers from the text alone, so it may give too many. Paths are canonical, and sources come in
/// the order of the tree.
class Project {
public:
  Project(engine::Configurations configurations, Extent extent)
      : tree(std::move(configurations), std::move(extent)) {}

  Project(const Project &) = delete;
  Project &operator=(const Project &) = delete;

  std::vector<Source> deviceSources();
  /// The device sources that may include one of the `headers` or define one of the `kernels`.
  std::vector<Source> sourcesWith(const std::set<std::string> &headers,
                                  const std::set<std::string> &kernels);
  /// Those that the query's `launchers` and `filesAndCallees` ask for, but for the `compiled` ones.
  std::vector<Source> sourcesLinkedWith(const engine::NeighbourQuery &query);
  /// The device sources with a launch or a kernel on which the host code of these files may bear,
  /// as a caller or as a callee.
  std::vector<Source> launchersAffectedBy(const std::set<std::string> &files);

  /// As those of `SourceTree`.
  bool update(const std::string &path, std::optional<std::string> text);
  void relist(engine::Configurations configurations, Extent extent);
  std::vector<std::string> filesRead() const { return tree.filesRead(); }

private:
  CallGraph &callGraph() { return knownGraph ? *knownGraph : knownGraph.emplace(tree); }
  std::vector<Source> sourcesAt(const SourceTree::Files &files);

  SourceTree tree;
  /// Kept for as long as no outline changes.
  std::optional<CallGraph> knownGraph;
};

} // namespace gpuproof::project
