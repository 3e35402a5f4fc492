// Puts the parts of a result into English.
#include "report/Wording.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/FormatVariadic.h>

#include <charconv>
#include <cmath>
#include <limits>

namespace gpuproof::report {
namespace {

using result::Triple;
using result::Verdict;

constexpr Triple Unit = {1, 1, 1};

/// "a, b and c".
std::string enumerate(llvm::ArrayRef<std::string> items) {
  if (items.size() < 2)
    return llvm::join(items, "");
  return llvm::join(items.drop_back(), ", ") + " and " + items.back();
}

std::string spellValue(std::nullptr_t) { return "null"; }
std::string spellValue(bool value) { return value ? "true" : "false"; }
std::string spellValue(int64_t value) { return std::to_string(value); }
std::string spellValue(uint64_t value) { return std::to_string(value); }

/// The fewest digits that read back as the same value, so that 0.1f is not 0.10000000149011612.
std::string spellValue(double value) {
  bool isFloat =
      std::abs(value) <= std::numeric_limits<float>::max() && static_cast<float>(value) == value;
  std::array<char, 32> digits = {};
  char *begin = digits.data();
  char *limit = begin + digits.size();
  char *end = isFloat ? std::to_chars(begin, limit, static_cast<float>(value)).ptr
                      : std::to_chars(begin, limit, value).ptr;
  return {begin, end};
}

std::string coordinates(const Triple &triple) {
  return llvm::formatv("({0},{1},{2})", triple[0], triple[1], triple[2]);
}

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
    launch += " at global offset " + coordinates(witness.globalOffset);
  return launch;
}

std::string describeInput(const result::Witness &witness) {
  std::vector<std::string> parts;
  for (const auto &[name, value] :
       llvm::concat<const result::NamedNumber>(witness.arguments, witness.memory))
    parts.push_back(name + " = " + spell(value));
  if (!witness.otherInput.empty())
    parts.push_back(witness.otherInput + (parts.empty() ? " as input" : " as all other input"));
  return llvm::join(parts, ", ");
}

std::string describeIterations(llvm::ArrayRef<result::Iteration> iterations, llvm::StringRef file) {
  std::vector<std::string> parts;
  for (const auto &[loop, number] : iterations) {
    std::string place = loop.file == file ? "on line " : "at " + loop.file + ":";
    parts.push_back(llvm::formatv("the {0} {1}of the loop {2}{3}", ordinal(number + 1),
                                  parts.empty() ? "iteration " : "", place, loop.line));
  }
  return enumerate(parts);
}

llvm::StringRef faultsOf(ir::Check check) {
  switch (check) {
  case ir::Check::Race:
    return "data races";
  case ir::Check::Divergence:
    return "barrier divergence";
  case ir::Check::Async:
    return "misused asynchronous copies";
  case ir::Check::Bounds:
    return "out-of-bounds accesses";
  case ir::Check::Assertion:
    return "failed assertions";
  case ir::Check::Coverage:
    return "gaps or overlaps in 'covers' buffers";
  }
  llvm_unreachable("invalid check");
}

std::string describeFaultCount(const result::Result &result) {
  size_t faults = 0;
  size_t known = 0;
  for (const result::Finding &finding : result.findings)
    if (finding.severity == result::Severity::Error) {
      ++faults;
      known += finding.isKnown ? 1 : 0;
    }
  if (known == 0)
    return counted(faults, "fault");
  if (known == faults)
    return counted(known, "known fault");
  return llvm::formatv("{0} and {1} known", counted(faults - known, "new fault"), known);
}

} // namespace

std::string counted(size_t count, llvm::StringRef noun) {
  return llvm::formatv("{0} {1}{2}", count, noun, count == 1 ? "" : "s");
}

std::string ordinal(uint64_t number) {
  constexpr std::array Suffixes = {"th", "st", "nd", "rd"};
  bool isRegular = number % 10 >= Suffixes.size() || number / 10 % 10 == 1;
  return std::to_string(number) + Suffixes[isRegular ? 0 : number % 10];
}

std::vector<llvm::StringRef> wrap(llvm::StringRef text, size_t width) {
  std::vector<llvm::StringRef> lines;
  while (!text.empty()) {
    size_t end = text.size() <= width ? text.size() : text.rfind(' ', width + 1);
    if (end == llvm::StringRef::npos)
      end = text.find(' ');
    // What stands in backquotes is there to be pasted, so it moves to the next line whole.
    if (llvm::StringRef line = text.substr(0, end); end < text.size() && line.count('`') % 2 == 1)
      if (size_t before = line.substr(0, line.rfind('`')).rfind(' ');
          before != llvm::StringRef::npos)
        end = before;
    lines.push_back(text.substr(0, end));
    text = text.substr(end).ltrim(' ');
  }
  return lines;
}

std::vector<std::string> textsOf(llvm::ArrayRef<result::Sentence> sentences) {
  auto texts = llvm::map_range(sentences, std::mem_fn(&result::Sentence::text));
  return {texts.begin(), texts.end()};
}

std::string spell(const result::Number &number) {
  return std::visit([](auto value) { return spellValue(value); }, number);
}

std::string spell(const Position &position) {
  std::string text = position.file.empty() ? "gpuproof" : position.file;
  if (position.line > 0)
    text += ":" + std::to_string(position.line);
  if (position.line > 0 && position.column > 0)
    text += ":" + std::to_string(position.column);
  return text;
}

std::string headlineOf(const result::Result &result) {
  std::string kernel = "kernel '" + result.name + "'";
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

std::string describeLaunchSites(const result::Result &result) {
  std::vector<std::string> sites;
  for (auto [index, site] : llvm::enumerate(result.launchedAt)) {
    const bool isInSameFile = index > 0 && site.file == result.launchedAt[index - 1].file;
    if (!isInSameFile)
      sites.push_back(spell(Position{site.file, site.line}));
    else if (site.line != result.launchedAt[index - 1].line)
      sites.push_back(std::to_string(site.line));
  }
  return sites.empty() ? "" : "as launched at " + enumerate(sites);
}

std::string describeTargets(const result::Result &result) { return enumerate(result.targets); }

std::string describeLaunches(const result::Result &result) {
  std::string text = result.launch;
  if (!result.targets.empty())
    text += (text.empty() ? "" : " on ") + describeTargets(result);
  if (!result.conditions.empty())
    text += ", as far as the above allows";
  const std::string sites = describeLaunchSites(result);
  return text + (text.empty() || sites.empty() ? "" : ", ") + sites;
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

std::string describeCall(const result::Call &call) {
  return "in '" + call.callee + "', called here";
}

std::string describeBlock(const result::Witness &witness, size_t thread) {
  return witness.grid == Unit ? "" : " of block " + coordinates(witness.threads[thread].block);
}

std::string describeThread(const result::Witness &witness, size_t thread) {
  return "thread " + coordinates(witness.threads[thread].thread) + describeBlock(witness, thread);
}

std::string describeFaults(llvm::ArrayRef<ir::Check> checks) {
  std::vector<std::string> faults;
  for (ir::Check check : checks)
    faults.push_back(faultsOf(check).str());
  return enumerate(faults);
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
