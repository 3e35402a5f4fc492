// Chooses where host code is started, and collects the launches of each kernel.
#include "frontend/host/Read.h"

#include "frontend/host/Evaluator.h"

namespace gpuproof::frontend::host {
namespace {

/// A launch that the program does not come to still says how its kernel is meant to be launched.
/// The farthest users go first, since their tests choose among instances, as by a size.
void startUsers(Function kernel, const CallGraph &callGraph, Evaluator &evaluator) {
  const auto layers = callGraph.usersByDistance(kernel);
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
  UnparsedCode unparsed(tokens, errors);
  CallGraph callGraph(*ast.getTranslationUnitDecl(), unparsed);
  Evaluator evaluator(ast, callGraph, *host);
  const auto collect = [&] {
    for (const auto [kernel, found] : llvm::zip(kernels, host->kernels)) {
      if (kernel == nullptr || !found.launches.empty())
        continue;
      Function own = representativeOf(kernel);
      found.hasOthers = evaluator.escaped.contains(own);
      found.isExported = own->isExternallyVisible() && !callGraph.definesMain();
      found.attributes = evaluator.attributes.lookup(own);
      for (const auto &[launched, launch, callers] : evaluator.launches)
        if (launched == own)
          found.launches.push_back(launch);
    }
  };
  for (Function entry : callGraph.entries())
    evaluator.start(entry);
  collect();

  for (const auto [kernel, found] : llvm::zip(kernels, host->kernels))
    if (kernel != nullptr && found.launches.empty() && !found.hasOthers)
      startUsers(representativeOf(kernel), callGraph, evaluator);
  collect();
  return host;
}

} // namespace gpuproof::frontend::host
