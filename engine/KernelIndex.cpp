#include "engine/KernelIndex.h"

#include "frontend/Language.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/ErrorHandling.h>

namespace gpuproof::engine {

bool isProvisional(const ir::Kernel &kernel, const query::KnownLaunches &launches) {
  return kernel.target.language == ir::Language::Cuda && launches.empty();
}

Position KernelIndex::canonicalAt(Position position) {
  position.file = canonical(position.file);
  return position;
}

KernelIndex::Site KernelIndex::siteOf(const ir::Kernel &kernel) {
  return {canonicalAt(kernel.locations[kernel.location].position), kernel.name};
}

bool KernelIndex::standsAlone(const Job &job, const ir::Kernel &kernel) {
  return frontend::isModuleByName(job.path) ||
         (job.role == Job::Role::Source && siteOf(kernel).first.file == canonical(job.path));
}

void KernelIndex::addIncludes(const Job &job, const frontend::Translation &translation) {
  // Headers that include each other must not each leave their kernels to the other.
  if (translation.errors.empty() && job.role != Job::Role::Header && job.role != Job::Role::Host)
    for (const std::string &file : translation.includedFiles)
      included.insert(canonical(file));
}

void KernelIndex::dropKernels() {
  launchSites.clear();
  launchers.clear();
  unlaunched.clear();
  checkedForAnyLaunch.clear();
}

void KernelIndex::addKernels(const Job &job, const frontend::Translation &translation) {
  for (const auto &[kernel, launches] :
       llvm::zip_equal(translation.kernels, translation.launches)) {
    if (kernel.definition != ir::Definition::Body)
      continue;
    const Site site = siteOf(kernel);
    positions.insert(site.first);
    if (!launches.specs.empty())
      launchers[site].insert(canonical(job.path));
    if (isProvisional(kernel, launches) && !standsAlone(job, kernel))
      unlaunched.emplace(Prototype(kernel.name, kernel.signature), site);
    else if (!launches.areComplete())
      checkedForAnyLaunch.emplace(kernel.name, kernel.signature);
  }
}

void KernelIndex::addLaunchSites(const frontend::Translation &translation) {
  for (const query::KnownLaunches &launches : translation.launches)
    for (const query::LaunchSpec &spec : launches.specs)
      for (const Position &site : spec.launch.sites)
        launchSites.insert(canonicalAt(site));
}

void KernelIndex::dropLaunchesOfOthers(frontend::Translation &translation) {
  const auto isKnown = [&](const Position &site) {
    return launchSites.contains(canonicalAt(site));
  };
  for (query::KnownLaunches &launches : translation.launches) {
    llvm::erase_if(launches.specs, [&](const query::LaunchSpec &spec) {
      return llvm::all_of(spec.launch.sites, isKnown);
    });
    launches.hasOthers &= !launches.specs.empty();
  }
}

bool KernelIndex::supersedes(const Job &job, const ir::Kernel &kernel,
                             const query::KnownLaunches &launches) {
  if (!isProvisional(kernel, launches) || launches.areOfOtherDefinition)
    return launches.areOfOtherDefinition;
  const Site site = siteOf(kernel);
  switch (kernel.definition) {
  case ir::Definition::Body:
    return !standsAlone(job, kernel) && launchers.contains(site) &&
           launchers[site] != std::set{canonical(job.path)};
  case ir::Definition::UninstantiatedTemplate:
    return positions.contains(site.first);
  case ir::Definition::Declaration: {
    // No definition is linked to it, so only a verdict for any launch covers it.
    const Prototype prototype(kernel.name, kernel.signature);
    return checkedForAnyLaunch.contains(prototype) ||
           llvm::any_of(llvm::make_range(unlaunched.equal_range(prototype)),
                        [&](const auto &each) { return !launchers.contains(each.second); });
  }
  }
  llvm_unreachable("invalid definition");
}

void KernelIndex::addToQuery(const Job &job, const ir::Kernel &kernel, NeighbourQuery &query) {
  if (kernel.definition == ir::Definition::Declaration)
    query.kernels.insert(kernel.name);
  else if (!standsAlone(job, kernel))
    query.files.insert(siteOf(kernel).first.file);
}

} // namespace gpuproof::engine
