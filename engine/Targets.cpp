#include "engine/Targets.h"

#include <clang/Basic/OffloadArch.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gpuproof::engine {
namespace {

using llvm::StringRef;

// As NVCC 13.0 has them.
constexpr std::array All = {"sm_75", "sm_80",  "sm_86",  "sm_87",  "sm_88",  "sm_89",
                            "sm_90", "sm_100", "sm_103", "sm_110", "sm_120", "sm_121"};
constexpr std::array AllMajor = {"sm_75", "sm_80", "sm_90", "sm_100", "sm_110", "sm_120"};

void insert(Targets &targets, const std::string &target) {
  const auto place = llvm::lower_bound(
      targets, target, [](StringRef a, StringRef b) { return a.compare_numeric(b) < 0; });
  if (place == targets.end() || *place != target)
    targets.insert(place, target);
}

bool isKnown(StringRef target) {
  // A family's target, such as `sm_100f`, exists from there on wherever `sm_100a` does.
  const bool isFamily = target.compare_numeric("sm_100") > 0 && target.consume_back("f");
  return clang::StringToOffloadArch(target.str() + (isFamily ? "a" : "")) !=
         clang::OffloadArch::UNKNOWN;
}

} // namespace

llvm::Error addTargets(Targets &targets, StringRef name) {
  if (name == "all" || name == "all-major") {
    for (const char *target : name == "all" ? llvm::ArrayRef(All) : llvm::ArrayRef(AllMajor))
      insert(targets, target);
    return llvm::Error::success();
  }
  const auto [kind, version] = name.split('_');
  const std::string target = ("sm_" + version).str();
  if (!llvm::is_contained({"sm", "compute", "lto"}, kind) || !isKnown(target))
    return llvm::createStringError("'" + name + "' is no CUDA target that gpuproof knows");
  insert(targets, target);
  return llvm::Error::success();
}

std::string archListOf(const Targets &targets) {
  std::vector<std::string> versions;
  for (const StringRef target : targets)
    versions.push_back(target.split('_').second.take_while(llvm::isDigit).str() + "0");
  versions.erase(llvm::unique(versions), versions.end());
  return "-D__CUDA_ARCH_LIST__=" + llvm::join(versions, ",");
}

} // namespace gpuproof::engine
