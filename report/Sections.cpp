#include "report/Sections.h"

#include "report/Occurrences.h"

namespace gpuproof::report {
namespace {

constexpr size_t LeastCountedInstances = 3;

} // namespace

FirstOccurrences firstOccurrencesIn(const Report &report) {
  FirstOccurrences first;
  for (const Occurrences &fault : groupByFault(report))
    for (const Occurrence &each : fault)
      first[each.finding] = fault.front().finding;
  return first;
}

std::vector<Section> sectionsOf(const Report &report, const FirstOccurrences &first) {
  using Faults = std::set<const result::Finding *>;
  std::map<TemplateId, std::set<llvm::StringRef>> instances;
  for (const KernelReport &result : report.kernels)
    if (result.name.ends_with('>'))
      instances[{result.position, result.name}].insert(result.name);

  std::vector<Section> sections;
  std::map<std::tuple<TemplateId, result::Verdict, bool, Faults>, size_t> indices;
  for (const KernelReport &result : report.kernels) {
    Faults faults;
    for (const result::Finding &finding : result.findings)
      faults.insert(first.at(&finding));
    const size_t count = instances[{result.position, result.name}].size();
    const bool isCounted = count >= LeastCountedInstances;
    const size_t index =
        isCounted || result.verdict == result::Verdict::Bug
            ? indices
                  .try_emplace(
                      {{result.position, result.name}, result.verdict, result.isKnown, faults},
                      sections.size())
                  .first->second
            : sections.size();
    if (index == sections.size())
      sections.push_back({{}, isCounted ? std::optional(count) : std::nullopt});
    sections[index].results.push_back(&result);
  }
  return sections;
}

} // namespace gpuproof::report
