#include "project/CallGraph.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::project {
namespace {

using llvm::StringRef;

template <typename T, typename Successors>
llvm::SetVector<T> closureOf(llvm::SetVector<T> reached, Successors successorsOf) {
  for (size_t done = 0; done < reached.size(); ++done)
    reached.insert_range(successorsOf(T(reached[done])));
  return reached;
}

llvm::SetVector<const CallGraph::File *> only(const CallGraph::File &file) {
  return {llvm::from_range, std::array{&file}};
}

bool forcesInclude(const Source &source) {
  return llvm::any_of(source.configuration.settings().front().frontend.compilerArguments,
                      [](StringRef argument) { return argument.starts_with("-include"); });
}

} // namespace

const CallGraph::Unit &CallGraph::unitOf(const File &source) {
  const auto [entry, isNew] = units.try_emplace(&source);
  Unit &unit = entry->second;
  if (!isNew)
    return unit;
  const Source *listed = tree.sourceAt(source.path);
  unit.hidesDeclarations =
      frontend::isC(source.path) || (listed != nullptr && forcesInclude(*listed));
  unit.files = closureOf(only(source),
                         [&](const File *file) { return llvm::ArrayRef(tree.includesOf(*file)); });
  const auto isGlobal = [](const Signature &signature) {
    return signature.kind == Signature::Kind::Function && signature.scope.empty();
  };
  for (const auto &[file, main] : entitiesOf({&source, "main"}))
    if (llvm::any_of(main->exported, isGlobal))
      unit.main = std::max(unit.main, llvm::any_of(main->certain, isGlobal) ? Main::Certain
                                                                            : Main::Conditional);
  return unit;
}

const std::vector<const CallGraph::File *> &CallGraph::unitsWith(const File &file) {
  const auto [entry, isNew] = unitsByFile.try_emplace(&file);
  if (!isNew)
    return entry->second;
  const auto includersOf = [&](const File *each) -> auto & { return tree.includersOf(*each); };
  for (const File *each : closureOf(only(file), includersOf))
    // Host code that another source includes is a part of that one, unless the build compiles it.
    if (const Source *source = tree.sourceAt(each->path);
        source != nullptr && (source->role != engine::Job::Role::Host ||
                              !source->configuration.commands.empty() || includersOf(each).empty()))
      entry->second.push_back(each);
  return entry->second;
}

llvm::SmallVector<std::pair<const CallGraph::File *, const CallGraph::Entity *>>
CallGraph::entitiesOf(Node node) {
  llvm::SmallVector<std::pair<const File *, const Entity *>> entities;
  for (const File *file : unitOf(*node.first).files)
    if (const auto found = file->outline.entities.find(node.second);
        found != file->outline.entities.end())
      entities.emplace_back(file, &found->second);
  return entities;
}

bool CallGraph::launches(Node node) {
  return llvm::any_of(entitiesOf(node), [](const auto &each) { return each.second->launches; });
}

bool CallGraph::isRoot(Node node) {
  return llvm::any_of(entitiesOf(node), [&](const auto &each) {
    return each.second->isCode && (!isHeader(each.first->path) || node.second == "main");
  });
}

CallGraph::Nodes CallGraph::rootsOf(const File &source) {
  Nodes roots;
  for (const File *file : unitOf(source).files)
    if (!isHeader(file->path))
      for (const auto &[name, entity] : file->outline.entities)
        if (entity.isCode)
          roots.insert({&source, name});
  if (hasMain(source))
    roots.insert({&source, "main"});
  return roots;
}

CallGraph::Nodes CallGraph::launchesOf(const File &source) {
  Nodes nodes;
  for (const File *file : unitOf(source).files)
    for (const auto &[name, entity] : file->outline.entities)
      if (entity.launches)
        nodes.insert({&source, name});
  return nodes;
}

CallGraph::Exporters &CallGraph::exportersOf(StringRef name) {
  const auto [entry, isNew] = exporters.try_emplace(name);
  Exporters &all = entry->second;
  if (!isNew)
    return all;
  for (const File *file : tree.exportersOf(name))
    for (const File *source : unitsWith(*file)) {
      if (unitOf(*source).main == Main::Certain) {
        all.programs.push_back(source);
        continue;
      }
      const Entity &entity = file->outline.entities.find(name)->second;
      for (const Signature &signature : entity.exported)
        all.librariesBySignature[signature].add(source->path, {source, file});
      // Each includer has a copy of what a header defines, so only its very signature leads there.
      if (isHeader(file->path))
        continue;
      all.libraries.add(source->path, {source, file});
      for (const std::string &owner : entity.owners)
        all.librariesByScope[owner].add(source->path, {source, file});
    }
  return all;
}

std::set<CallGraph::Signature> CallGraph::undefinedSignaturesOf(Node node) {
  const auto entities = entitiesOf(node);
  if (entities.empty() && unitOf(*node.first).hidesDeclarations)
    return {Signature()};
  std::set<Signature> undefined;
  for (const auto &[file, entity] : entities)
    undefined.insert(entity->declared.begin(), entity->declared.end());
  for (const auto &[file, entity] : entities) {
    for (const Signature &signature : entity->certain)
      undefined.erase(signature);
    if (!entity->certain.empty() || (entity->isDefined && !entity->isCode))
      undefined.erase(Signature());
  }
  return undefined;
}

/// Two spellings may mean one type, so a nearer definition with another signature counts too.
void CallGraph::addLibraries(Node use, const Signature &signature, Nodes &found) {
  Exporters &all = exportersOf(use.second);
  // A macro may open a namespace, and `extern "C"` ignores one, but a class is always named.
  const bool isMember =
      !signature.scope.empty() && !entitiesOf({use.first, signature.scope}).empty();
  const FolderIndex<Definition> &similar =
      isMember ? all.librariesByScope[signature.scope] : all.libraries;
  const FolderIndex<Definition> &alike = all.librariesBySignature[signature];
  const auto addOthers = [&](llvm::ArrayRef<Definition> definitions) {
    bool hasAny = false;
    for (const auto &[source, file] : definitions)
      if (!unitOf(*use.first).files.contains(file)) {
        found.insert({source, use.second});
        hasAny = true;
      }
    return hasAny;
  };
  bool hasAny = false;
  for (const StringRef folder : foldersAbove(use.first->path)) {
    if (signature.kind != Signature::Kind::Unknown && addOthers(alike.below(folder)))
      return;
    hasAny = hasAny || addOthers(similar.below(folder));
  }
}

/// A class that overrides a function has its base in sight, wherever it lies.
const std::vector<CallGraph::Definition> &CallGraph::overridersOf(const File &base,
                                                                  StringRef name) {
  const auto [entry, isNew] = overriders.try_emplace({&base, name});
  if (!isNew)
    return entry->second;
  const std::set<std::string> &classes = base.outline.entities.find(name)->second.virtualIn;
  for (const File *source : unitsWith(base)) {
    const auto basesOf = [&](StringRef derived) {
      std::vector<StringRef> bases;
      for (const auto &[file, entity] : entitiesOf({source, derived}))
        llvm::append_range(bases, entity->bases);
      return bases;
    };
    for (const auto &[file, entity] : entitiesOf({source, name}))
      if (file != &base &&
          llvm::any_of(closureOf<StringRef>({llvm::from_range, entity->owners}, basesOf),
                       [&](StringRef each) { return classes.contains(each.str()); }))
        entry->second.push_back({source, file});
  }
  return entry->second;
}

std::vector<const CallGraph::File *> CallGraph::overridersFor(Node use) {
  std::vector<const File *> sources;
  for (const auto &[base, entity] : entitiesOf(use))
    if (!entity->virtualIn.empty())
      for (const auto &[source, file] : overridersOf(*base, use.second))
        if (!unitOf(*use.first).files.contains(file))
          sources.push_back(source);
  return sources;
}

const CallGraph::Nodes &CallGraph::targetsOf(Node use) {
  const auto [entry, isNew] = targets.try_emplace(use);
  Nodes &found = entry->second;
  if (!isNew)
    return found;
  if (llvm::any_of(entitiesOf(use), [](const auto &each) { return each.second->isDefined; }))
    found.insert(use);
  for (const Signature &signature : undefinedSignaturesOf(use))
    addLibraries(use, signature, found);
  for (const File *source : overridersFor(use))
    if (unitOf(*source).main != Main::Certain)
      found.insert({source, use.second});
  return found;
}

CallGraph::Nodes CallGraph::targetsWithProgramsOf(Node use) {
  Nodes found = targetsOf(use);
  if (unitOf(*use.first).main == Main::Certain)
    return found;
  std::vector<const File *> definers = overridersFor(use);
  if (!undefinedSignaturesOf(use).empty())
    llvm::append_range(definers, exportersOf(use.second).programs);
  for (const File *source : definers)
    if (unitOf(*source).main == Main::Certain && librariesOf(*source).contains(use.first))
      found.insert({source, use.second});
  return found;
}

const SourceTree::Files &CallGraph::librariesOf(const File &program) {
  const auto [entry, isNew] = libraries.try_emplace(&program);
  if (isNew)
    entry->second.insert_range(llvm::make_first_range(closureOf(rootsOf(program), [&](Node node) {
      Nodes callees;
      for (const auto &[file, entity] : entitiesOf(node))
        for (const std::string &mention : entity->mentions)
          callees.insert_range(targetsOf({node.first, mention}));
      return callees;
    })));
  return entry->second;
}

CallGraph::Nodes CallGraph::linkedTo(const File &source, StringRef callee) {
  const StringRef name = askedNames.insert(callee).first->first();
  Nodes found = targetsWithProgramsOf({&source, name});
  found.remove({&source, name});
  if (found.empty())
    addLibraries({&source, name}, Signature(), found);
  return found;
}

CallGraph::Nodes CallGraph::calleesOf(Node node) {
  Nodes callees;
  for (const auto &[file, entity] : entitiesOf(node))
    for (const std::string &mention : entity->mentions)
      callees.insert_range(targetsWithProgramsOf({node.first, mention}));
  return callees;
}

void CallGraph::addUsers(const File &source, const File &file, StringRef name,
                         std::vector<Node> &users) const {
  if (const auto found = file.users.find(name); found != file.users.end())
    for (const StringRef user : found->second)
      users.emplace_back(&source, user);
}

std::vector<CallGraph::Node> CallGraph::externalCallersOf(Node node) {
  const auto &[source, name] = node;
  if (llvm::all_of(entitiesOf(node), [](const auto &each) {
        return each.second->exported.empty() && each.second->virtualIn.empty();
      }))
    return {};
  std::vector<Node> callers;
  // This spares a program of one file the index, and any program the uses of its names in others.
  if (unitOf(*source).main == Main::Certain) {
    for (const File *library : librariesOf(*source))
      for (const File *file : unitOf(*library).files)
        if (library != source && file->users.contains(name) &&
            targetsWithProgramsOf({library, name}).contains(node))
          addUsers(*library, *file, name, callers);
    return callers;
  }
  const auto [entry, isNew] = externalCallers.try_emplace(name);
  if (isNew)
    for (const File *file : tree.usersOf(name))
      for (const File *user : unitsWith(*file))
        for (const File *target : llvm::make_first_range(targetsOf({user, name})))
          if (target != user)
            addUsers(*user, *file, name, entry->second[target]);
  return entry->second[source];
}

CallGraph::Nodes CallGraph::withCallers(Nodes nodes) {
  return closureOf(std::move(nodes), [&](Node node) {
    std::vector<Node> callers = externalCallersOf(node);
    for (const File *file : unitOf(*node.first).files)
      addUsers(*node.first, *file, node.second, callers);
    return callers;
  });
}

CallGraph::Nodes CallGraph::withCallees(Nodes nodes) {
  return closureOf(std::move(nodes), [&](Node node) { return calleesOf(node); });
}

CallGraph::Nodes CallGraph::launchingAmongCallees(Nodes nodes) {
  llvm::DenseMap<Node, std::vector<Node>> callers;
  Nodes launching = closureOf(std::move(nodes), [&](Node node) {
    Nodes callees = calleesOf(node);
    for (const Node &callee : callees)
      callers[callee].push_back(node);
    return callees;
  });
  launching.remove_if([&](Node node) { return !launches(node); });
  return closureOf(std::move(launching), [&](Node node) { return callers.lookup(node); });
}

} // namespace gpuproof::project
