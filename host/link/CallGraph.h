// What the functions of a program refer to, and what follows from that with no run.
#pragma once

#include "host/link/Program.h"

#include "llvm/ADT/DenseSet.h"

namespace gpuproof::host {

class CallGraph {
public:
  explicit CallGraph(const Program &program);

  /// What a call of a function may do besides writing through its arguments.
  struct Effects {
    /// The variables that it may change, and those that it only reads.
    llvm::SetVector<Entity> changed;
    llvm::SetVector<Entity> read;
    bool callsUnknownCode = false;
  };

  bool refersTo(Entity user, Entity used) const { return nodeOf(user).uses.contains(used); }
  llvm::ArrayRef<Entity> usesOf(Entity entity) const { return nodeOf(entity).uses.getArrayRef(); }
  llvm::ArrayRef<Entity> usersOf(Entity entity) const { return nodeOf(entity).users; }
  /// Whether it refers to a kernel, however indirectly.
  bool reachesKernel(Entity entity) const { return reaching.contains(entity); }
  /// Whether it does, or calls through a pointer while one may lead to a launch.
  bool mayLaunch(Entity entity) const { return launching.contains(entity); }
  /// Whether the program's host code does more with the variable than read it.
  bool isChanged(Entity variable) const { return changed.contains(variable); }
  bool isWrittenByDevice(Entity variable) const { return writtenByDevice.contains(variable); }
  /// The variables whose initial values lead to a launch.
  llvm::ArrayRef<Entity> tables() const { return launchingTables; }
  /// Those whose names the program holds as strings.
  llvm::ArrayRef<Entity> namedKernels() const { return named; }
  const Effects &effectsOf(Entity function);
  /// The constants that it uses which a function initialises, in the order of their units.
  std::vector<Entity> constantsUsedBy(Entity function);
  /// The instructions of the function and, as far as that stays a modest number, of its callees.
  uint64_t sizeOf(Entity function);

private:
  struct Node {
    llvm::SmallSetVector<Entity, 4> uses;
    llvm::SmallVector<Entity, 2> changes;
    /// The functions that it uses other than by calling them.
    llvm::SmallVector<Entity, 2> pointedTo;
    llvm::SmallVector<Entity, 2> users;
    bool callsThroughPointer = false;

    void expose(Entity used) {
      (used->variable() != nullptr ? changes : pointedTo).push_back(used);
    }
  };

  const Node &nodeOf(Entity entity) const { return nodes.find(entity)->second; }
  Node makeNode(Entity entity) const;
  void addCode(const Unit &unit, const Code &code, Node &node) const;
  llvm::DenseSet<Entity> withUsers(std::vector<Entity> found) const;

  const Program &program;
  llvm::DenseMap<Entity, Node> nodes;
  std::vector<Entity> launchingTables;
  std::vector<Entity> named;
  /// Those that a function initialises, and that launch nothing thereby.
  std::vector<Entity> computedConstants;
  llvm::DenseMap<Entity, uint64_t> sizes;
  llvm::DenseSet<Entity> reaching;
  llvm::DenseSet<Entity> launching;
  llvm::DenseSet<Entity> changed;
  llvm::DenseSet<Entity> writtenByDevice;
  llvm::DenseMap<Entity, std::unique_ptr<Effects>> effects;
};

} // namespace gpuproof::host
