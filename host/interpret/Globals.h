// The regions of a program's functions and global variables, in one run.
#pragma once

#include "host/link/CallGraph.h"
#include "host/state/Memory.h"

namespace gpuproof::host {

class Globals {
public:
  /// `areNamesPrivate` says that no code outside the program can name one of its variables.
  Globals(const Program &program, const CallGraph &graph, Memory &memory, Terms &terms,
          bool areNamesPrivate)
      : program(program), graph(graph), memory(memory), terms(terms), start(memory.state),
        areNamesPrivate(areNamesPrivate) {}

  /// A variable gets its initial value when it is first asked for.
  Term addressOf(Entity reference);

  /// The addresses of the variables of which each device has its own.
  std::vector<Term> onDevice;

private:
  void initialize(Entity entity, Term address);

  const Program &program;
  const CallGraph &graph;
  Memory &memory;
  Terms &terms;
  const State start;
  bool areNamesPrivate;
  llvm::DenseMap<Entity, Term> addresses;
};

} // namespace gpuproof::host
