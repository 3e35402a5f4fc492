#include "report/messages/Verdicts.h"

#include "report/messages/Needs.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/FormatVariadic.h>

namespace gpuproof::report {
namespace {

using result::Triple;
using result::Verdict;

/// "64 threads", "16x16 threads".
std::string describeSize(const Triple &size, llvm::StringRef noun) {
  if (size[2] != 1)
    return llvm::formatv("{0}x{1}x{2} {3}s", size[0], size[1], size[2], noun);
  if (size[1] != 1)
    return llvm::formatv("{0}x{1} {2}s", size[0], size[1], noun);
  return counted(size[0], noun);
}

std::string describeLaunch(const result::Witness &witness) {
  std::string launch =
      describeSize(witness.grid, "block") + " of " + describeSize(witness.block, "thread");
  if (witness.cluster)
    launch += " in clusters of " + describeSize(*witness.cluster, "block");
  if (witness.subGroupSize)
    launch += " in sub-groups of " + std::to_string(*witness.subGroupSize);
  if (witness.globalOffset != Triple{})
    launch += " at global offset " + toString(witness.globalOffset);
  return launch;
}

std::string describeInput(const result::Witness &witness) {
  std::vector<std::string> parts;
  for (const auto &[name, value] :
       llvm::concat<const result::NamedNumber>(witness.arguments, witness.memory))
    parts.push_back(name + " = " + toString(value));
  if (witness.otherInput)
    parts.push_back(describeFill(*witness.otherInput) +
                    (parts.empty() ? " as input" : " as all other input"));
  return llvm::join(parts, ", ");
}

std::string describeIterations(llvm::ArrayRef<result::Iteration> iterations, llvm::StringRef file) {
  std::vector<std::string> parts;
  for (const auto &[loop, number] : iterations) {
    std::string place = loop.file == file ? "on line " : "at " + loop.file + ":";
    parts.push_back(llvm::formatv("the {0} {1}of the loop {2}{3}", ordinal(number + 1),
                                  parts.empty() ? "iteration " : "", place, loop.line));
  }
  return listed(parts);
}

/// "64", "16 x any", "any number of".
std::string describeShape(llvm::ArrayRef<std::optional<uint64_t>> sizes) {
  while (sizes.size() > 1 && sizes.back() == 1)
    sizes = sizes.drop_back();
  if (llvm::none_of(sizes, std::mem_fn(&std::optional<uint64_t>::has_value)))
    return sizes.size() == 1 ? "any number of"
                             : "any " + std::to_string(sizes.size()) + "-D array of";
  return llvm::join(llvm::map_range(sizes, describeExtent), " x ");
}

std::string describeFaultCount(const KernelReport &result) {
  size_t faults = 0;
  size_t known = 0;
  for (const result::Finding &finding : result.findings)
    if (finding.severity == result::Severity::Error) {
      ++faults;
      known += result.knows(finding) ? 1 : 0;
    }
  if (known == 0)
    return counted(faults, "fault");
  if (known == faults)
    return counted(known, "known fault");
  return llvm::formatv("{0} and {1} known", counted(faults - known, "new fault"), known);
}

/// "as launched at a.cu:12", or nothing if the verdict is about any launch.
std::string describeLaunchSites(const KernelReport &result) {
  // A recorded run has no lines.
  if (result.launchedAt.size() == 1 && result.launchedAt.front().line == 0)
    return "as launched in " + result.launchedAt.front().file;
  std::vector<std::string> sites;
  for (auto [index, site] : llvm::enumerate(result.launchedAt)) {
    const bool isInSameFile = index > 0 && site.file == result.launchedAt[index - 1].file;
    if (!isInSameFile)
      sites.push_back(toString(Position{site.file, site.line}));
    else if (site.line != result.launchedAt[index - 1].line)
      sites.push_back(std::to_string(site.line));
  }
  return sites.empty() ? "" : "as launched at " + listed(sites);
}

std::string headlineAbout(const std::string &kernel, const KernelReport &result) {
  const char *known = result.isKnown ? " (known)" : "";
  switch (result.verdict) {
  case Verdict::Proved:
    return kernel;
  case Verdict::Bug:
    return kernel + " has " + describeFaultCount(result);
  case Verdict::Conditional:
    return kernel + " is proved once you state this above it" + known;
  case Verdict::Unknown:
    return kernel + " is neither proved nor shown to have a fault" + known;
  }
  llvm_unreachable("invalid verdict");
}

} // namespace

std::string describe(const result::InputError &error) {
  using enum result::InputError::Cause;
  switch (error.cause) {
  case PartialBlock:
    return "the global size is not a whole number of blocks";
  case PartialCluster:
    return "the grid is not a whole number of clusters";
  case TooManyThreads:
    return "the launch has 2^31 or more threads along one dimension";
  case NothingRuns:
    return "this launch of " + inQuotes(error.kernel) + " runs nothing, so it gets no verdict";
  case Preconditions:
    return "no launch and arguments satisfy the preconditions of " + inQuotes(error.kernel);
  case Crash:
    return "internal error while verifying " + inQuotes(error.kernel) + ": " + error.detail;
  }
  llvm_unreachable("invalid cause");
}

std::string headlineOf(const KernelReport &result) {
  return headlineAbout("kernel " + inQuotes(result.name), result);
}

std::string headlineOf(const KernelReport &result, size_t alike, size_t instances) {
  return headlineAbout(llvm::formatv("kernel '{0}' ({1}{2} instances)",
                                     llvm::StringRef(result.name).split('<').first,
                                     alike == instances ? "" : std::to_string(alike) + " of ",
                                     instances),
                       result);
}

std::string describeInstances(llvm::ArrayRef<std::string> names) {
  constexpr size_t MostNamed = 4;
  std::vector<std::string> items;
  for (const std::string &name : names.take_front(MostNamed))
    items.push_back(name.substr(std::min(name.find('<'), name.size())));
  if (names.size() > MostNamed)
    items.push_back(std::to_string(names.size() - MostNamed) + " more");
  return listed(items);
}

std::vector<std::string> describeNeeds(const result::Result &result) {
  auto sentences = llvm::map_range(result.needs, [](const auto &need) { return describe(need); });
  return {sentences.begin(), sentences.end()};
}

std::string describeExtent(std::optional<uint64_t> size) {
  return size ? std::to_string(*size) : "any";
}

std::string describeSizes(const result::Result &result) {
  if (!result.launch)
    return "";
  const std::string blocks = describeShape(result.launch->grid);
  const std::string threads = describeShape(result.launch->block);
  return blocks + (blocks == "1" ? " block of " : " blocks of ") + threads +
         (threads == "1" ? " thread" : " threads");
}

std::string describeTargets(const KernelReport &result) { return listed(result.targets); }

std::string describeLaunches(const KernelReport &result) {
  std::string text = describeSizes(result);
  if (!result.targets.empty())
    text += (text.empty() ? "" : " on ") + describeTargets(result);
  if (!result.conditions.empty())
    text += ", as far as the above allows";
  const std::string sites = describeLaunchSites(result);
  return text + (text.empty() || sites.empty() ? "" : ", ") + sites;
}

std::string describeBeside(const KernelReport &result, const KernelReport &first) {
  std::string launches = describeLaunches(result);
  if (result.name == first.name)
    return launches;
  return "kernel " + inQuotes(result.name) + (launches.empty() ? "" : ", for " + launches);
}

std::string describeCount(size_t count, Verdict verdict) {
  return llvm::formatv("{0} {1}{2}", count, verdict == Verdict::Bug ? "with a " : "",
                       nameOf(verdict));
}

std::vector<std::string> describeExcused(const Report &report) {
  std::vector<std::string> phrases;
  if (size_t known = report.countKnown())
    phrases.push_back(counted(known, "known finding"));
  if (size_t allowed = report.countAllowed())
    phrases.push_back(counted(allowed, "allowed finding"));
  return phrases;
}

std::vector<std::string> describeBaseline(const BaselineUse &baseline) {
  if (baseline.wasWritten) {
    std::string text = llvm::formatv("written with {0} entr{1}", baseline.entries,
                                     baseline.entries == 1 ? "y" : "ies");
    if (!baseline.obsolete.empty())
      text += llvm::formatv("; removed {0} that no longer occurred", baseline.obsolete.size());
    return {text};
  }
  auto sentences = llvm::map_range(baseline.obsolete, [](const BaselineEntry &entry) {
    return llvm::formatv("the '{0}' entry of kernel '{1}' in {2} no longer occurs; "
                         "--write-baseline removes it",
                         nameOf(entry.kind), entry.kernel, entry.file)
        .str();
  });
  return {sentences.begin(), sentences.end()};
}

std::string describeFill(result::Fill fill) {
  constexpr std::array Names = {"zeros", "ones", "ascending numbers", "small scattered numbers",
                                "scattered numbers"};
  return Names.at(llvm::to_underlying(fill));
}

std::string describeBlock(const result::Witness &witness, size_t thread) {
  return witness.grid == Triple{1, 1, 1} ? ""
                                         : " of block " + toString(witness.threads[thread].block);
}

std::string describeThread(const result::Witness &witness, size_t thread) {
  return "thread " + toString(witness.threads[thread].thread) + describeBlock(witness, thread);
}

std::string describeFaults(llvm::ArrayRef<ir::Check> checks) {
  using enum ir::Check;
  const bool joinsAccesses =
      llvm::is_contained(checks, Bounds) && llvm::is_contained(checks, Alignment);
  std::vector<std::string> faults;
  for (ir::Check check : checks)
    if (joinsAccesses && check == Bounds)
      faults.emplace_back("out-of-bounds and misaligned accesses");
    else if (!joinsAccesses || check != Alignment)
      faults.push_back(ir::infoOf(check).description.str());
  // A comma tells the list's own "and" from that within an item.
  if (joinsAccesses && faults.size() > 1)
    faults[faults.size() - 2] += ',';
  return listed(faults);
}

std::vector<std::string> describeWitness(const result::Witness &witness, llvm::StringRef file) {
  std::vector<std::string> phrases = {describeLaunch(witness)};
  if (std::string input = describeInput(witness); !input.empty())
    phrases.push_back(std::move(input));
  for (auto [index, thread] : llvm::enumerate(witness.threads))
    if (!thread.iterations.empty())
      phrases.push_back(describeThread(witness, index) + " in " +
                        describeIterations(thread.iterations, file));
  return phrases;
}

} // namespace gpuproof::report
