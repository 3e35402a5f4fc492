#include "host/link/Program.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace gpuproof::host {
namespace {

/// Beyond so many programs for one root, a symbol with several definitions stays undefined.
constexpr size_t MaxVariants = 8;

bool isExported(const Symbol &symbol) {
  return symbol.isDefined && symbol.linkage != Symbol::Linkage::Internal &&
         !symbol.linkName.empty();
}

bool canStandFor(const Symbol &definition, const Symbol &reference) {
  return reference.linkage != Symbol::Linkage::ByName || definition.is(Function::Kind::Kernel);
}

bool hasMain(const Unit &unit) {
  return llvm::any_of(unit.module.symbols, [](const Symbol &symbol) {
    return symbol.isDefined && symbol.is(Function::Kind::Main);
  });
}

size_t sharedFolders(const Unit &a, const Unit &b) {
  namespace path = llvm::sys::path;
  const llvm::StringRef first = path::parent_path(a.path);
  const llvm::StringRef second = path::parent_path(b.path);
  return std::distance(path::begin(first), std::mismatch(path::begin(first), path::end(first),
                                                         path::begin(second), path::end(second))
                                               .first);
}

class Linker {
public:
  explicit Linker(llvm::ArrayRef<Unit> units) {
    for (const Unit &unit : units)
      if (!hasMain(unit))
        for (const SymbolId id : unit.module.symbols.ids())
          if (isExported(unit.module.symbols[id]))
            definers[unit.module.symbols[id].linkName].push_back({&unit, id});
  }

  /// Whether another unit may be linked to something in `unit`.
  llvm::DenseSet<const Unit *> findUsed(llvm::ArrayRef<Unit> units) const {
    llvm::DenseSet<const Unit *> used;
    for (const Unit &unit : units)
      for (const Symbol &symbol : unit.module.symbols)
        if (isImported(symbol))
          used.insert_range(candidatesFor(unit, symbol));
    return used;
  }

  std::vector<Program> link(const Unit &root) const {
    std::vector<Program> variants(1);
    variants.front().add(root);
    for (size_t variant = 0; variant < variants.size(); ++variant)
      for (size_t next = 0; next < variants[variant].units().size(); ++next) {
        const Unit &unit = *variants[variant].units()[next];
        for (const Symbol &symbol : unit.module.symbols) {
          if (!isImported(symbol) || variants[variant].defines(symbol.linkName))
            continue;
          const auto candidates = candidatesFor(unit, symbol);
          if (candidates.empty() || variants.size() + candidates.size() - 1 > MaxVariants)
            continue;
          for (const Unit *other : llvm::drop_begin(candidates)) {
            variants.push_back(variants[variant]);
            variants.back().add(*other);
          }
          variants[variant].add(*candidates.front());
        }
      }
    return variants;
  }

private:
  llvm::SmallVector<const Unit *, 2> candidatesFor(const Unit &user, const Symbol &symbol) const {
    llvm::SmallVector<const Unit *, 2> best;
    const auto found = definers.find(symbol.linkName);
    if (found == definers.end())
      return best;
    const auto rankOf = [&](const Unit &unit) {
      return std::pair(sharedFolders(user, unit), unit.target == user.target);
    };
    for (const Entity &definition : found->second) {
      const Unit &unit = *definition.unit;
      if (unit.path == user.path || !canStandFor(*definition, symbol))
        continue;
      if (!best.empty() && rankOf(unit) > rankOf(*best.front()))
        best.clear();
      // The copies of an inline function are all the same.
      if (best.empty() || (rankOf(unit) == rankOf(*best.front()) &&
                           definition->linkage == Symbol::Linkage::External))
        best.push_back(&unit);
    }
    return best;
  }

  llvm::StringMap<llvm::SmallVector<Entity, 1>> definers;
};

} // namespace

bool isImported(const Symbol &symbol) { return !symbol.isDefined && !symbol.linkName.empty(); }

void Program::add(const Unit &unit) {
  members.insert(&unit);
  hasUnknownCalls |= unit.module.hasUnknownCalls;
  for (const SymbolId id : unit.module.symbols.ids()) {
    const Entity entity{&unit, id};
    if (isExported(*entity)) {
      definitions.try_emplace(entity->linkName, entity);
      undefined.erase(entity->linkName);
    } else if (isImported(*entity) && entity->library() == nullptr &&
               entity->linkage != Symbol::Linkage::ByName && !defines(entity->linkName)) {
      undefined.insert(entity->linkName);
    }
    if (entity->isDefined && entity->is(Function::Kind::Main))
      mainFunction = entity;
  }
}

Entity Program::resolve(Entity reference) const {
  // An inline variable is one object. Of a function or a device variable, each unit has its own.
  const Variable *variable = reference->variable();
  const bool isShared =
      variable != nullptr && !variable->isOnDevice && reference->linkage == Symbol::Linkage::Inline;
  if (reference->isDefined && !isShared)
    return reference;
  const auto found = definitions.find(reference->linkName);
  return found != definitions.end() && canStandFor(*found->second, *reference) ? found->second
                                                                               : reference;
}

std::vector<Program> linkPrograms(llvm::ArrayRef<Unit> units) {
  const Linker linker(units);
  std::vector<Program> programs;
  llvm::DenseSet<const Unit *> linked;
  const auto linkEach = [&](llvm::function_ref<bool(const Unit &)> isRoot) {
    for (const Unit &unit : units)
      if (!linked.contains(&unit) && isRoot(unit))
        for (Program &program : linker.link(unit)) {
          linked.insert_range(program.units());
          programs.push_back(std::move(program));
        }
  };
  const llvm::DenseSet<const Unit *> used = linker.findUsed(units);
  linkEach(hasMain);
  linkEach([&](const Unit &unit) { return !used.contains(&unit); });
  linkEach([](const Unit &) { return true; });
  return programs;
}

} // namespace gpuproof::host
