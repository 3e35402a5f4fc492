// The launches that runs of host code come to.
#pragma once

#include "host/link/KernelUse.h"
#include "host/models/Machine.h"

#include "llvm/ADT/StringMap.h"

namespace gpuproof::host {

struct Launch {
  /// A pointer argument, a variable of the device, or a large structure that is passed by value.
  struct Buffer {
    ir::ObjectId object;
    Term pointer;
  };

  const Position *position;
  /// The unit whose code has that position.
  const Unit *unit;
  LaunchShape shape;
  ir::Table<ir::ParameterId, Term> parameters;
  std::vector<Buffer> buffers;
  State state;
  /// Whether a graph may repeat it when memory holds other values.
  bool mayBeRepeated;
  /// The functions that are running.
  llvm::SmallVector<Entity, 0> callers;
};

struct KernelLaunches {
  const ir::Kernel *kernel = nullptr;
  std::optional<KernelUse> use = {};
  std::vector<Launch> launches = {};
  /// Whether it may also be launched in a way that was not read.
  bool hasOthers = false;
  Attributes attributes = {};
};

/// What is known of the kernels of some units, by their symbols.
class LaunchLog {
public:
  explicit LaunchLog(llvm::ArrayRef<Unit> units);

  /// Its `kernel` is null unless the unit's front end has translated it.
  KernelLaunches &operator[](Entity kernel) { return kernels[{kernel.unit, kernel.id}]; }
  /// The kernel or variable of the unit that device code knows by this name.
  std::optional<Entity> find(const Unit &unit, llvm::StringRef linkName) const;

private:
  std::map<std::pair<const Unit *, SymbolId>, KernelLaunches> kernels;
  llvm::DenseMap<std::pair<const Unit *, llvm::StringRef>, SymbolId> symbols;
};

} // namespace gpuproof::host
