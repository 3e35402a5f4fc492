#include "query/QuerySet.h"

namespace gpuproof::query {
namespace {

Query atLaunch(Query query, const LaunchSpec &spec) {
  const Launch stated = std::exchange(query.launch, spec.launch);
  Launch &launch = query.launch;
  llvm::append_range(query.assumptions, spec.assumptions);
  // A recorded launch has all its sizes, those that the user asks about included.
  if (launch.sizes.dimensions)
    return query;
  launch.sizes = stated.sizes;
  if (spec.launch.sizes.block && spec.launch.sizes.block != stated.sizes.block)
    launch.sizes.block = spec.launch.sizes.block;
  else
    launch.blockOrigin = stated.blockOrigin;
  if (spec.launch.sizes.grid && spec.launch.sizes.grid != stated.sizes.grid)
    launch.sizes.grid = spec.launch.sizes.grid;
  else
    launch.gridOrigin = stated.gridOrigin;
  if (!stated.sizes.cluster)
    launch.sizes.cluster = spec.launch.sizes.cluster;
  launch.hasDefaultAxes |=
      llvm::is_contained({launch.blockOrigin, launch.gridOrigin}, Origin::Default);
  return query;
}

} // namespace

QuerySet::QuerySet(Query anyLaunch, KnownLaunches launches)
    : anyLaunch(std::move(anyLaunch)), known(std::move(launches)) {}

std::vector<Query> QuerySet::queries() const {
  std::vector<Query> all;
  all.reserve(size());
  for (const LaunchSpec &spec : known.specs)
    all.push_back(atLaunch(anyLaunch, spec));
  if (!known.areComplete())
    all.push_back(anyLaunch);
  return all;
}

std::vector<Query> QuerySet::samplesOf(size_t index) const {
  std::vector<Query> all;
  if (index < known.specs.size())
    for (const LaunchSpec &sample : known.specs[index].samples)
      all.push_back(atLaunch(anyLaunch, sample));
  return all;
}

bool QuerySet::isOnlyCaseAt(const Position &site) const {
  return llvm::count_if(known.specs, [&](const LaunchSpec &spec) {
           return llvm::is_contained(spec.launch.sites, site);
         }) == 1;
}

QuerySet::Retraction QuerySet::retract(const Position &site) {
  assert(retracted < known.specs.size() && "only a known launch is retracted, and only once");
  ++retracted;
  Retraction retraction;
  if (!known.areComplete())
    return retraction;
  if (llvm::any_of(kernel().values, std::mem_fn(&ir::Instruction::has<ir::Precondition>)))
    retraction.warning = {site,
                          "this launch does not meet the preconditions of '" + kernel().name + "'"};
  if (retracted == known.specs.size())
    retraction.replacement = anyLaunch;
  return retraction;
}

} // namespace gpuproof::query
