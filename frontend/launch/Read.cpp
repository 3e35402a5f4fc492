// Chooses where host code is started, and collects the launches of each kernel.
#include "frontend/launch/Read.h"

#include "frontend/launch/Evaluator.h"

namespace gpuproof::frontend::launch {

std::shared_ptr<HostCode> readHostCode(clang::ASTContext &ast, const TokenLog &tokens,
                                       llvm::ArrayRef<CompileError> errors,
                                       llvm::ArrayRef<const clang::FunctionDecl *> kernels) {
  auto host = std::make_shared<HostCode>();
  host->kernels.resize(kernels.size());
  Lapses lapses(tokens, errors);
  Survey survey(*ast.getTranslationUnitDecl(), lapses);
  Evaluator evaluator(ast, survey, *host);
  const auto collect = [&] {
    for (const auto [kernel, found] : llvm::zip(kernels, host->kernels)) {
      if (kernel == nullptr || !found.launches.empty())
        continue;
      Function own = representativeOf(kernel);
      found.hasOthers = evaluator.escaped.contains(own);
      for (const auto &[launched, launch] : evaluator.launches)
        if (launched == own)
          found.launches.push_back(launch);
    }
  };
  for (Function entry : survey.entries())
    evaluator.start(entry);
  collect();

  // A launch that the program does not come to still says how its kernel is meant to be launched.
  // The farthest callers go first, since their tests choose among instances, as by a size.
  for (const auto [kernel, found] : llvm::zip(kernels, host->kernels)) {
    if (kernel == nullptr)
      continue;
    for (auto layers = survey.usersByDistance(representativeOf(kernel));
         !layers.empty() && found.launches.empty() && !found.hasOthers; layers.pop_back()) {
      for (Function user : layers.back())
        evaluator.start(user);
      collect();
    }
  }
  return host;
}

} // namespace gpuproof::frontend::launch
