// What the files of a run define, launch and instantiate, as far as that bears on each other.
#pragma once

#include "engine/Pipeline.h"

namespace gpuproof::engine {

/// Whether another file may know more of this kernel than its own does.
bool isProvisional(const ir::Kernel &kernel, const query::KnownLaunches &launches);

class KernelIndex {
public:
  void addIncludes(const Job &job, const frontend::Translation &translation);
  /// Each time that launches have been read, all kernels are dropped and added again.
  void dropKernels();
  void addPosition(const ir::Kernel &kernel) { positions.insert(siteOf(kernel).first); }
  void addKernels(const Job &job, const frontend::Translation &translation);
  void addLaunchSites(const frontend::Translation &translation);
  /// Drops the launches at the sites that were added.
  void dropLaunchesOfOthers(frontend::Translation &translation);

  /// Whether another file has the launches, instances or body that this provisional kernel lacks.
  bool supersedes(const Job &job, const ir::Kernel &kernel, const query::KnownLaunches &launches);
  /// Whether some source that compiles includes this one.
  bool isIncluded(const Job &job) { return included.contains(canonical(job.path)); }
  bool hasKernelAt(const Position &position) { return positions.contains(canonicalAt(position)); }

  /// Asks for the files that could supersede it.
  void addToQuery(const Job &job, const ir::Kernel &kernel, NeighbourQuery &query);

  CanonicalPaths canonical;

private:
  using Site = std::pair<Position, std::string>;
  using Prototype = std::pair<std::string, std::string>;

  Position canonicalAt(Position position);
  Site siteOf(const ir::Kernel &kernel);
  bool standsAlone(const Job &job, const ir::Kernel &kernel);

  std::set<std::string> included;
  /// Of every kernel with a body, and so of every template with an instance.
  std::set<Position> positions;
  std::set<Position> launchSites;
  /// The files that launch each kernel.
  std::map<Site, std::set<std::string>> launchers;
  /// The kernels that some file holds with no launch, or also for launches that it cannot read.
  std::multimap<Prototype, Site> unlaunched;
  std::set<Prototype> checkedForAnyLaunch;
};

} // namespace gpuproof::engine
