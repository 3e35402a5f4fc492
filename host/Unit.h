// What the reader of host code is given of one compiled file.
#pragma once

#include "host/Module.h"
#include "query/Query.h"

namespace gpuproof::host {

struct Unit {
  /// Canonical. One file may be several units, as for several targets.
  std::string path;
  std::string target;
  const Module &module;
  llvm::ArrayRef<ir::Kernel> kernels;
  /// The sizes that options give.
  query::LaunchSizes options = {};
};

/// A function or variable of a unit.
struct Entity {
  const Unit *unit = nullptr;
  SymbolId id = {};

  const Symbol &operator*() const { return unit->module.symbols[id]; }
  const Symbol *operator->() const { return &**this; }
  const Position &position() const { return unit->module.positions[(*this)->position]; }
  bool operator==(const Entity &) const = default;
};

} // namespace gpuproof::host

template <> struct llvm::DenseMapInfo<gpuproof::host::Entity> {
  using Entity = gpuproof::host::Entity;
  static Entity getEmptyKey() { return {nullptr, gpuproof::host::SymbolId{1}}; }
  static Entity getTombstoneKey() { return {nullptr, gpuproof::host::SymbolId{2}}; }
  static unsigned getHashValue(Entity entity) { return hash_combine(entity.unit, entity.id); }
  static bool isEqual(Entity a, Entity b) { return a == b; }
};
