#include "fix/Candidates.h"

#include "analysis/PointsTo.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace gpuproof::fix {
namespace {

constexpr size_t MaxCandidates = 10;

/// The kinds of memory that the accesses at a position may touch.
std::set<ir::FenceFlag> flagsAt(const Position &position, const ir::Kernel &kernel,
                                const analysis::PointsTo &pointsTo) {
  std::set<ir::FenceFlag> flags;
  for (const ir::ValueId id : kernel.values.ids()) {
    if (!isEffect(kernel[id].opcode) || kernel.positionOf(id) != position)
      continue;
    for (const ir::ValueId operand : kernel[id].operands)
      for (const ir::ObjectId object : pointsTo.targets(operand))
        if (const ir::Space space = kernel.objects[object].space; space == ir::Space::Shared)
          flags.insert(ir::FenceShared);
        else if (space == ir::Space::Global)
          flags.insert(ir::FenceGlobal);
        else if (space == ir::Space::Image)
          flags.insert(ir::FenceImage);
  }
  return flags;
}

std::vector<ir::FenceFlag> flagsFor(const Race &race, const ir::Kernel &kernel) {
  if (kernel.target.language == ir::Language::Cuda)
    return {ir::FenceAll};
  const analysis::PointsTo pointsTo(kernel);
  std::vector<ir::FenceFlag> flags;
  std::ranges::set_intersection(flagsAt(race.earlier.back(), kernel, pointsTo),
                                flagsAt(race.later.back(), kernel, pointsTo),
                                std::back_inserter(flags));
  return flags;
}

/// Where a site is, as seen from the two accesses.
enum class Region : uint8_t { Before, Between, After };

Path pathTo(llvm::ArrayRef<Position> calls, const Position &position) {
  Path path = calls.vec();
  path.push_back(position);
  return path;
}

class SiteFinder {
public:
  SiteFinder(const Race &race, const frontend::Translation &translation, std::string path)
      : race(race), translation(translation), file(std::move(path)) {
    findLoop();
    addSitesAlong(race.later);
    addSitesAlong(race.earlier);
    // A flag is the smaller change, and an outer block the likelier to be reached by all threads.
    std::ranges::stable_sort(found, {}, [](const Found &each) {
      return std::tuple(std::holds_alternative<const frontend::Gap *>(each.site), each.preference,
                        each.depth);
    });
  }

  std::vector<Site> sites() const {
    std::vector<Site> distinct;
    for (const Found &each : found)
      if (!llvm::is_contained(distinct, each.site))
        distinct.push_back(each.site);
    return distinct;
  }

private:
  struct Found {
    Site site;
    /// Of its region; lower is better.
    size_t preference;
    /// How many blocks and calls are around it.
    size_t depth;
  };

  void findLoop() {
    if (!race.loop)
      return;
    // A loop of `goto`s has no statement, so all of its function stands in for it.
    for (const auto [frame, position] : llvm::enumerate(race.later)) {
      const frontend::FunctionStructure *function = functionAt(translation, position);
      if (function == nullptr || !function->body.contains(*race.loop))
        continue;
      const auto statement =
          std::ranges::find(function->loops, *race.loop, &frontend::TextRange::first);
      const frontend::TextRange &range =
          statement != function->loops.end() ? *statement : function->body;
      const auto calls = llvm::ArrayRef(race.later).take_front(frame);
      loop.emplace(pathTo(calls, range.first), pathTo(calls, range.last));
      return;
    }
  }

  /// Empty where no barrier can help.
  std::optional<Region> regionOf(const Path &site) const {
    if (race.earlier < site && site <= race.later)
      return race.goesRoundLoop ? std::nullopt : std::optional(Region::Between);
    if (!loop || site <= loop->first || loop->second < site)
      return std::nullopt;
    return site <= race.earlier ? Region::Before : Region::After;
  }

  void add(Site site, Region region, size_t depth) {
    constexpr std::array Preferred{Region::Between, Region::After, Region::Before};
    found.push_back(
        {site, static_cast<size_t>(llvm::find(Preferred, region) - Preferred.begin()), depth});
  }

  void addSitesAlong(const Path &access) {
    size_t depth = 0;
    for (const auto [frame, position] : llvm::enumerate(access)) {
      const frontend::FunctionStructure *function = editableFunctionAt(translation, position, file);
      if (function == nullptr)
        continue;
      const auto calls = llvm::ArrayRef(access).take_front(frame);
      for (const frontend::FenceFlags &barrier : function->barriers)
        if (const auto region = regionOf(pathTo(calls, barrier.position)))
          add(&barrier, *region, depth);
      for (const frontend::Braces &block : function->blocks)
        if (block.range.contains(position))
          addGaps(block, calls, depth++);
    }
  }

  /// Of a region, the last gap also serves the writes that follow the first access, and the first
  /// comes before any `return`. Those between have neither merit.
  void addGaps(const frontend::Braces &block, llvm::ArrayRef<Position> calls, size_t depth) {
    std::map<Region, std::vector<const frontend::Gap *>> regions;
    for (const frontend::Gap &gap : block.gaps)
      if (const auto region = regionOf(pathTo(calls, gap.position)))
        regions[*region].push_back(&gap);
    for (const auto &[region, gaps] : regions) {
      add(gaps.back(), region, depth);
      add(gaps.front(), region, depth);
    }
  }

  const Race &race;
  const frontend::Translation &translation;
  std::string file;
  /// The two ends of the race's loop.
  std::optional<std::pair<Path, Path>> loop;
  std::vector<Found> found;
};

} // namespace

const frontend::FunctionStructure *functionAt(const frontend::Translation &translation,
                                              const Position &position) {
  const frontend::FunctionStructure *innermost = nullptr;
  for (const frontend::FunctionStructure &function : translation.functions)
    if (function.body.contains(position) &&
        (innermost == nullptr || innermost->body.first < function.body.first))
      innermost = &function;
  return innermost;
}

const frontend::FunctionStructure *editableFunctionAt(const frontend::Translation &translation,
                                                      const Position &position,
                                                      const std::string &path) {
  const frontend::FunctionStructure *function = functionAt(translation, position);
  return function != nullptr &&
                 (function->isKernel || canonicalPath(position.file) == canonicalPath(path))
             ? function
             : nullptr;
}

std::vector<Patch> candidatesFor(const Race &race, const ir::Kernel &kernel,
                                 const frontend::Translation &translation,
                                 const std::string &path) {
  const std::vector<ir::FenceFlag> flags = flagsFor(race, kernel);
  std::vector<Patch> candidates;
  for (const Site &site : SiteFinder(race, translation, path).sites()) {
    const auto *const *barrier = std::get_if<const frontend::FenceFlags *>(&site);
    const uint64_t present = barrier != nullptr ? (*barrier)->value.value_or(0) : 0;
    Patch patch;
    for (const ir::FenceFlag flag : flags)
      if ((present & flag) == 0)
        patch.push_back({site, flag});
    if (!patch.empty() && candidates.size() < MaxCandidates)
      candidates.push_back(std::move(patch));
  }
  return candidates;
}

} // namespace gpuproof::fix
