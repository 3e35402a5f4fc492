#include "report/Occurrences.h"

namespace gpuproof::report {
namespace {

/// The elements and the witness are left out, since they vary with the sizes.
auto faultOf(const Occurrence &occurrence) {
  const auto &[kernel, finding] = occurrence;
  std::vector<Position> places{kernel->position};
  for (const result::Site &site : finding->sites()) {
    places.push_back(site.position);
    for (const result::Call &call : site.calls)
      places.push_back(call.position);
  }
  return std::tuple(finding->kind, finding->severity, finding->problem.index(),
                    kernel->knows(*finding), std::move(places));
}

} // namespace

std::vector<Occurrences> groupByFault(llvm::ArrayRef<Occurrence> occurrences) {
  using Fault = decltype(faultOf({}));
  std::vector<Occurrences> groups;
  // A macro can put several faults of one verdict in one place, so those are numbered.
  std::map<std::pair<const KernelReport *, Fault>, unsigned> counts;
  std::map<std::pair<Fault, unsigned>, size_t> indices;
  for (const Occurrence &each : occurrences) {
    const Fault fault = faultOf(each);
    const auto [entry, isNew] =
        indices.try_emplace({fault, counts[{each.kernel, fault}]++}, groups.size());
    (isNew ? groups.emplace_back() : groups[entry->second]).push_back(each);
  }
  return groups;
}

std::vector<Occurrences> groupByFault(const Report &report) {
  std::vector<Occurrence> all;
  for (const KernelReport &kernel : report.kernels)
    for (const result::Finding &finding : kernel.findings)
      all.push_back({&kernel, &finding});
  return groupByFault(all);
}

} // namespace gpuproof::report
