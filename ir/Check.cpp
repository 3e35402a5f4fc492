#include "ir/Check.h"

#include "ir/Kernel.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::ir {
namespace {

bool hasAnyOf(const Kernel &kernel, llvm::ArrayRef<Opcode> opcodes) {
  return llvm::any_of(kernel.values, [&](const Instruction &each) {
    return llvm::is_contained(opcodes, each.opcode);
  });
}

bool always(const Kernel & /*kernel*/) { return true; }
bool hasAssertions(const Kernel &kernel) { return hasAnyOf(kernel, Opcode::Assert); }
bool hasCopies(const Kernel &kernel) {
  return hasAnyOf(kernel, {Opcode::WorkGroupCopy, Opcode::AsyncCopy, Opcode::MbarrierArrive});
}
bool hasCovers(const Kernel &kernel) {
  return llvm::any_of(kernel.objects, [](const Object &each) { return each.covers.has_value(); });
}

std::vector<Check> needs(auto... checks) { return {checks...}; }

} // namespace

llvm::ArrayRef<CheckInfo> allChecks() {
  using enum Check;
  using enum CheckInfo::Default;
  using enum CheckInfo::Grouping;
  static const std::vector<CheckInfo> table = {
#define GPUPROOF_CHECK(Name, Id, Description, Default, Needs, Applies, Grouping, Obligations)      \
  {Name, Id, Description, Default, Needs, Applies, Grouping},
#include "ir/Checks.def"
  };
  return table;
}

const CheckInfo &infoOf(Check check) { return allChecks()[llvm::to_underlying(check)]; }

const CheckInfo *findCheck(llvm::StringRef id) {
  for (const CheckInfo &info : allChecks())
    if (info.id == id)
      return &info;
  return nullptr;
}

std::vector<Check> defaultChecks() {
  std::vector<Check> checks;
  for (const CheckInfo &info : allChecks())
    if (info.byDefault == CheckInfo::Default::On)
      checks.push_back(info.check);
  return checks;
}

bool isNeeded(Check check, llvm::ArrayRef<Check> reported) {
  return llvm::any_of(reported, [&](Check each) {
    return each == check || llvm::is_contained(infoOf(each).prerequisites, check);
  });
}

} // namespace gpuproof::ir
