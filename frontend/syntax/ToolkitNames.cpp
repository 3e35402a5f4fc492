#include "frontend/syntax/ToolkitNames.h"

#include "frontend/invocation/BuiltinHeaders.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/GlobPattern.h"

namespace gpuproof::frontend {
namespace {

struct Scope {
  llvm::StringSet<> names;
  std::vector<llvm::GlobPattern> families;

  bool declares(llvm::StringRef name) const {
    return names.contains(name) ||
           llvm::any_of(families, [&](const auto &family) { return family.match(name); });
  }
};

/// After a line of comment, each `[SCOPE]` is followed by its names and patterns.
llvm::StringMap<Scope> readScopes() {
  const auto file = llvm::find_if(
      builtinHeaders(), [](const BuiltinHeader &each) { return each.path == "toolkit_names.txt"; });
  llvm::SmallVector<llvm::StringRef, 0> words;
  llvm::SplitString(llvm::StringRef(file->text).split('\n').second, words);
  llvm::StringMap<Scope> scopes;
  llvm::StringRef scope;
  for (const llvm::StringRef word : words)
    if (word.starts_with('['))
      scope = word.trim("[]");
    else if (word.contains('*'))
      scopes[scope].families.push_back(llvm::cantFail(llvm::GlobPattern::create(word)));
    else
      scopes[scope].names.insert(word);
  return scopes;
}

const llvm::StringMap<Scope> &scopes() {
  static const llvm::StringMap<Scope> all = readScopes();
  return all;
}

} // namespace

bool isToolkitLibrary(llvm::StringRef outermostNamespace) {
  return outermostNamespace != AnyClass && scopes().contains(outermostNamespace);
}

bool toolkitDeclares(llvm::StringRef scope, llvm::StringRef name) {
  const auto found = scopes().find(scope);
  return found != scopes().end() && found->second.declares(name);
}

bool toolkitDeclaresAnywhere(llvm::StringRef name) {
  return llvm::any_of(scopes(), [&](const auto &scope) { return scope.second.declares(name); });
}

} // namespace gpuproof::frontend
