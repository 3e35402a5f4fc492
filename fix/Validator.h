// Decides whether edits are proved to cure faults and to do no harm.
#pragma once

#include "fix/EditVerifier.h"

namespace gpuproof::fix {

using Findings = std::vector<const result::Finding *>;

/// Validates edits for one kernel, whose result without them is `before`.
class Validator {
public:
  Validator(EditVerifier &verifier, const ir::Kernel &kernel, const report::KernelReport &before)
      : verifier(verifier), kernel(kernel), before(before) {}

  /// The findings of the edited kernel that are new, or are what has become of the `faults`.
  Findings remainingFindings(const report::KernelReport &after, const Findings &faults) const;

  /// Whether the edits cure the `faults`, and no other kernel that runs the edited code may diverge
  /// or gets worse. The first `validated` edits have passed already.
  bool accepts(const Edits &edits, const Findings &faults, size_t validated = 0);

  /// Whether no finding remains, the `faults` are proved to be gone, and the kernel cannot diverge.
  bool cures(const Edits &edits, const Findings &faults);

private:
  bool provesGone(Edits edits, const Findings &races);

  EditVerifier &verifier;
  const ir::Kernel &kernel;
  const report::KernelReport &before;
};

struct EditedFunction {
  frontend::TextRange body;
  bool isKernel;
};
using Functions = std::vector<EditedFunction>;

/// Those that hold the edits, as far as the translation describes them.
Functions functionsOf(llvm::ArrayRef<Edit> edits, const frontend::Translation &translation);

/// Whether no kernel that runs one of the `edited` functions may diverge or gets worse. One that
/// is `skipped` has been validated already.
bool causesNoRegression(EditVerifier &verifier, const Edits &edits, const Functions &edited,
                        const ir::Kernel *skipped = nullptr);

/// Whether each kernel that runs one of the `edited` functions is rid of those `faults` it had.
bool curesAlike(EditVerifier &verifier, const Edits &edits, const Functions &edited,
                llvm::ArrayRef<result::Finding> faults);

} // namespace gpuproof::fix
