// Chooses where host code is started, and collects the launches of each kernel.
#include "frontend/launch/Read.h"

#include "frontend/launch/Evaluator.h"

namespace gpuproof::frontend::launch {
namespace {

/// A launch that the program does not come to still says how its kernel is meant to be launched.
/// The farthest users go first, since their tests choose among instances, as by a size.
void startUsers(Function kernel, const Survey &survey, Evaluator &evaluator) {
  const auto layers = survey.usersByDistance(kernel);
  for (const auto &layer : llvm::reverse(layers))
    for (Function user : layer)
      if (llvm::none_of(evaluator.launches, [&](const Evaluator::Launched &each) {
            return each.kernel == kernel && llvm::is_contained(each.callers, user);
          }))
        evaluator.start(user);
}

} // namespace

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
      for (const auto &[launched, launch, callers] : evaluator.launches)
        if (launched == own)
          found.launches.push_back(launch);
    }
  };
  for (Function entry : survey.entries())
    evaluator.start(entry);
  collect();

  for (const auto [kernel, found] : llvm::zip(kernels, host->kernels))
    if (kernel != nullptr && found.launches.empty() && !found.hasOthers)
      startUsers(representativeOf(kernel), survey, evaluator);
  collect();
  return host;
}

} // namespace gpuproof::frontend::launch
