#include "fix/Patch.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

namespace gpuproof::fix {
namespace {

constexpr auto FlagNames = std::to_array<std::pair<ir::FenceFlag, llvm::StringLiteral>>({
    {ir::FenceShared, "CLK_LOCAL_MEM_FENCE"},
    {ir::FenceGlobal, "CLK_GLOBAL_MEM_FENCE"},
    {ir::FenceImage, "CLK_IMAGE_MEM_FENCE"},
});

std::string flagsAt(const Site &site, const Patch &patch) {
  llvm::SmallVector<llvm::StringRef> names;
  for (const auto &[flag, name] : FlagNames)
    if (llvm::is_contained(patch, Change{site, flag}))
      names.push_back(name);
  return llvm::join(names, " | ");
}

Edit addFlags(const frontend::FenceFlags &given, const std::string &flags) {
  const bool isPlainZero = given.value == 0U && given.end.line == given.position.line &&
                           given.end.column == given.position.column + 1;
  return isPlainZero ? Edit{given.position, 1, flags} : Edit{given.end, 0, " | " + flags};
}

} // namespace

const Position &positionOf(const Site &site) {
  return std::visit([](const auto *place) -> const Position & { return place->position; }, site);
}

Patch unite(Patch patch, llvm::ArrayRef<Change> more) {
  for (const Change &change : more)
    if (!llvm::is_contained(patch, change))
      patch.push_back(change);
  return patch;
}

report::Fix toFix(const Patch &patch, ir::Language language) {
  std::map<Position, Site> sites;
  for (const Change &change : patch)
    sites.emplace(positionOf(change.site), change.site);

  report::Fix fix;
  // What is done, and in how many places.
  std::map<std::string, unsigned> actions;
  for (const auto &[position, site] : sites) {
    const std::string flags = flagsAt(site, patch);
    if (const auto *const *gap = std::get_if<const frontend::Gap *>(&site)) {
      const std::string call =
          language == ir::Language::Cuda ? "__syncthreads()" : "barrier(" + flags + ")";
      fix.edits.push_back({position, 0, (*gap)->before + call + ";" + (*gap)->after});
      ++actions["insert " + call];
    } else {
      fix.edits.push_back(addFlags(*std::get<const frontend::FenceFlags *>(site), flags));
      ++actions["add " + flags + " to the barrier"];
    }
  }
  llvm::ListSeparator separator(" and ");
  for (const auto &[action, places] : actions)
    fix.title += llvm::StringRef(separator).str() + action +
                 (places > 1 ? " in " + std::to_string(places) + " places" : "");
  return fix;
}

} // namespace gpuproof::fix
