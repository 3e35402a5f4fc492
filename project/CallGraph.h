// Which definitions of a project may use which, going by the text and by how files are linked.
#pragma once

#include "project/SourceTree.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringSet.h>

namespace gpuproof::project {

/// A *unit* is a source with all that it includes. A name that a unit declares and does not define
/// is linked to the definitions in the units without `main` whose folders share the longest prefix
/// with its own, and to those in the unit with `main` of each program that it is part of.
///
/// Edges are found on demand, so a question costs what its answer does, beside the tree's index.
/// The tree must not change while this lives.
class CallGraph {
public:
  using File = SourceTree::File;
  /// All definitions of one name in the unit of a source.
  using Node = std::pair<const File *, llvm::StringRef>;
  using Nodes = llvm::SetVector<Node>;

  explicit CallGraph(SourceTree &tree) : tree(tree) {}

  /// The sources that are the file, or include it.
  const std::vector<const File *> &unitsWith(const File &file);
  /// Those for which `isRoot` holds.
  Nodes rootsOf(const File &source);
  /// The kernels of the unit, and what holds its launches.
  Nodes launchesOf(const File &source);
  bool hasMain(const File &source) { return unitOf(source).main != Main::None; }
  /// Whether a compiler would keep it though nothing uses it, as it would not a header's function.
  bool isRoot(Node node);

  /// What the unit's uses of a name mean in other units. The name need not be declared.
  Nodes linkedTo(const File &source, llvm::StringRef callee);

  /// These, and all that use them, however indirectly.
  Nodes withCallers(Nodes nodes);
  /// These, and all that they use.
  Nodes withCallees(Nodes nodes);
  /// Of those `withCallees`, the ones that can reach a launch or a kernel.
  Nodes launchingAmongCallees(Nodes nodes);
  /// Those in other units that use it directly.
  std::vector<Node> externalCallersOf(Node node);

private:
  using Entity = frontend::Outline::Entity;
  using Signature = frontend::Outline::Signature;

  enum class Main : uint8_t { None, Conditional, Certain };

  struct Unit {
    /// The source comes first.
    llvm::SetVector<const File *> files;
    Main main = Main::None;
    /// Whether it may call what no text in sight declares.
    bool hidesDeclarations = false;
  };

  struct Definition {
    const File *source;
    const File *file;
  };

  /// The units that export one name.
  struct Exporters {
    FolderIndex<Definition> libraries;
    std::map<std::string, FolderIndex<Definition>> librariesByScope;
    std::map<Signature, FolderIndex<Definition>> librariesBySignature;
    std::vector<const File *> programs;
  };

  const Unit &unitOf(const File &source);
  llvm::SmallVector<std::pair<const File *, const Entity *>> entitiesOf(Node node);
  bool launches(Node node);

  Exporters &exportersOf(llvm::StringRef name);
  /// The signatures for which the unit needs another's definition.
  std::set<Signature> undefinedSignaturesOf(Node node);
  void addLibraries(Node use, const Signature &signature, Nodes &found);
  /// Of the virtual functions that `base` declares by this name.
  const std::vector<Definition> &overridersOf(const File &base, llvm::StringRef name);
  /// The sources of those that the unit does not have itself.
  std::vector<const File *> overridersFor(Node use);
  /// What a use means in the unit and in libraries.
  const Nodes &targetsOf(Node use);
  Nodes targetsWithProgramsOf(Node use);
  /// The sources of the libraries that the unit's code comes to use.
  const SourceTree::Files &librariesOf(const File &program);

  Nodes calleesOf(Node node);
  void addUsers(const File &source, const File &file, llvm::StringRef name,
                std::vector<Node> &users) const;

  SourceTree &tree;
  /// Other names lie in the tree.
  llvm::StringSet<> askedNames;
  std::map<const File *, Unit> units;
  std::map<const File *, std::vector<const File *>> unitsByFile;
  llvm::StringMap<Exporters> exporters;
  std::map<std::pair<const File *, llvm::StringRef>, std::vector<Definition>> overriders;
  std::map<Node, Nodes> targets;
  std::map<const File *, SourceTree::Files> libraries;
  /// By name, and then by the source that defines it.
  llvm::StringMap<std::map<const File *, std::vector<Node>>> externalCallers;
};

} // namespace gpuproof::project
