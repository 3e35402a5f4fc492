// Joins units into programs by their symbols, as a linker would.
//
// No link commands are known, so a program is what a `main` or a library draws in. Of several
// definitions the nearest in the tree of folders is taken, and a tie makes a program for each.
#pragma once

#include "host/Unit.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

namespace gpuproof::host {

class Program {
public:
  void add(const Unit &unit);

  /// The one that drew in the others comes first.
  llvm::ArrayRef<const Unit *> units() const { return members.getArrayRef(); }
  const std::optional<Entity> &main() const { return mainFunction; }
  bool defines(llvm::StringRef linkName) const { return definitions.contains(linkName); }
  /// The definition that a unit's symbol stands for, or else the symbol itself.
  Entity resolve(Entity reference) const;
  /// Whether it has a `main`, and all of its own code is in its units.
  bool isWhole() const { return mainFunction && undefined.empty() && !hasUnknownCalls; }

private:
  llvm::SetVector<const Unit *> members;
  llvm::StringMap<Entity> definitions;
  llvm::StringSet<> undefined;
  std::optional<Entity> mainFunction;
  bool hasUnknownCalls = false;
};

/// Those with a `main` come first. Each unit is in at least one.
std::vector<Program> linkPrograms(llvm::ArrayRef<Unit> units);

/// Whether the symbol is the program's, and its unit leaves the definition to another.
bool isImported(const Symbol &symbol);

} // namespace gpuproof::host
