// What the model of a library's function works on.
#pragma once

#include "host/models/Tensors.h"
#include "host/state/Memory.h"

namespace gpuproof::host {

/// Along x, y and z, each 32 bits wide.
using Sizes = std::array<Term, 3>;

struct LaunchShape {
  Sizes grid;
  Sizes block;
  Sizes cluster;
  Term sharedBytes;
  bool mayBeCooperative = false;
  /// Such a module has variables of its own, which the host writes by their addresses.
  bool isOfLoadedModule = false;
};

/// The most that `cudaFuncSetAttribute` may grant a kernel, wherever it is called.
struct Attributes {
  uint64_t sharedBytes = 0;
  bool hasNonPortableClusters = false;
};

/// The arguments of a call, and where its result goes.
struct Invocation {
  /// As `op::Parameter` gives them.
  llvm::SmallVector<Term> values;
  /// One for each value, or none in a call that a model makes.
  llvm::ArrayRef<Argument> arguments = {};
  ScalarType result = {};
  std::optional<Term> resultAddress = {};
  uint64_t resultBytes = 0;
  /// That of the arguments' records.
  const Module *module = nullptr;
};

class Machine {
public:
  Machine(World &world, State start)
      : terms(world.terms), regions(world.regions), memory(world, std::move(start)),
        texts(world.texts) {}
  virtual ~Machine() = default;
  Machine(const Machine &) = delete;
  Machine &operator=(const Machine &) = delete;

  virtual Term addressOf(Entity entity) = 0;
  /// The addresses of those that the run has come to.
  virtual llvm::ArrayRef<Term> deviceVariables() const = 0;
  /// Calls each function that `callee` may point to.
  virtual Term invoke(Term callee, const Invocation &invocation) = 0;
  /// Lets a library do all that it can: write what has escaped, and call the functions that have.
  virtual void runUnknownLibrary(const LossSite &site) = 0;
  /// The function may be called once the run is over, with any arguments.
  virtual void callLater(Term function) = 0;
  /// `table` points to the addresses of the arguments.
  virtual void launch(Term kernel, const LaunchShape &shape, Term table) = 0;
  /// Those of the program that a string names.
  virtual llvm::ArrayRef<Entity> namedKernels() const = 0;
  virtual Attributes &attributesOf(Entity kernel) = 0;
  /// Where the program has called the library that is running now.
  virtual LossSite outermostLibraryCall() const = 0;
  /// A copy that outlasts the run.
  llvm::StringRef keep(llvm::StringRef text) { return texts.insert(text).first->getKey(); }

  Terms &terms;
  Regions &regions;
  Memory memory;
  /// By the start of the text, and the function that has parsed it.
  llvm::DenseMap<std::pair<Term, Entity>, Term> parsedNumbers;
  /// By the bytes of a row.
  llvm::DenseMap<Term, Term> pitches;
  /// Whether what is asked of a stream may be kept in a graph, and happen any number of times
  /// later.
  bool hasGraphs = false;
  /// Whether the program reads launches back from a graph, and so may repeat them in another way.
  bool editsLaunches = false;
  Tensors tensors;
  /// The functions that another language may call, with open arguments.
  std::vector<Entity> exported;

private:
  llvm::StringSet<> &texts;
};

} // namespace gpuproof::host
