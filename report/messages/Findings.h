// Puts a finding into words.
#pragma once

#include "result/Finding.h"
#include <llvm/ADT/STLExtras.h>

namespace gpuproof::report {

/// A site, with what happens there.
struct Remark : result::Site {
  std::string message;
};

struct Description {
  /// Such as "read-write race on 'tile[1]'".
  std::string message;
  /// Its message, which may be empty, is the label of the source excerpt.
  Remark primary;
  std::vector<Remark> related = {};
  /// May be empty.
  std::string help = {};

  auto remarks() const { return llvm::concat<const Remark>(llvm::ArrayRef(primary), related); }
};

Description describe(const result::Finding &finding);

/// "in 'load', called here".
std::string describe(const result::Call &call);

} // namespace gpuproof::report
