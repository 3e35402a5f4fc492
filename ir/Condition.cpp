#include "ir/Condition.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::ir {

Conditions operator+(Conditions a, const Conditions &b) {
  for (const Condition &condition : b)
    if (!llvm::is_contained(a, condition))
      a.push_back(condition);
  return a;
}

} // namespace gpuproof::ir
