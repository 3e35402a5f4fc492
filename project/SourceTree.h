// The files of a project, and what their text shows of includes and names.
#pragma once

#include "frontend/Outline.h"
#include "frontend/SourceScan.h"
#include "project/FolderIndex.h"
#include "project/SourceFinder.h"

#include <llvm/ADT/DenseSet.h>

namespace gpuproof::project {

/// Which files a project has.
struct Extent {
  /// All below these, as spelled here, less what is excluded.
  std::set<std::filesystem::path> roots = {};
  /// These wherever they lie, unless they are excluded.
  std::vector<std::filesystem::path> known = {};
  /// These in any case.
  std::vector<std::filesystem::path> given = {};
};

/// Reads no file until it is asked. It knows no macros, and takes the include paths of all sources
/// for those of each, so it leaves the last word to the compiler.
class SourceTree {
public:
  struct File {
    /// Canonical.
    std::string path;
    frontend::SourceScan scan = {};
    frontend::Outline outline = {};
    /// For each name, the entities of the outline that mention it.
    llvm::StringMap<llvm::SmallVector<llvm::StringRef, 1>> users = {};
  };
  using Files = llvm::DenseSet<const File *>;

  using Includes = std::vector<const File *>;

  SourceTree(engine::Configurations configurations, Extent extent)
      : finder(std::move(configurations)), extent(std::move(extent)) {}

  /// Those of device code and those of host code, in the order of the listing.
  const std::vector<Source> &sources();
  /// Null unless the file at this canonical path is one of the `sources`.
  const Source *sourceAt(const std::string &path);
  /// Whether all `sources` are at these canonical paths.
  bool hasOnly(const std::set<std::string> &paths);
  /// The path is canonical. A file that cannot be read is empty.
  const File &fileAt(const std::string &path);

  /// Where several files fit an `#include`, the nearest.
  const Includes &includesOf(const File &file);
  /// The canonical paths of all that fit one of its `#include`s.
  std::vector<std::string> possibleIncludesOf(const File &file);

  // These read all sources, and all that they include.
  const Files &includersOf(const File &file) { return index().includers[&file]; }
  const Files &exportersOf(llvm::StringRef name) { return index().exporters[name]; }
  const Files &usersOf(llvm::StringRef name) { return index().users[name]; }

  /// Reads the file at this canonical path again: as `text`, or with none from the disk. Returns
  /// whether its includes or its outline have changed. If not, references into it stay valid.
  bool update(const std::string &path, std::optional<std::string> text);
  /// Lists the files again, and keeps what was read of them.
  void relist(engine::Configurations configurations, Extent newExtent);
  /// The files that have been read.
  std::vector<std::string> filesRead() const;

  SourceFinder finder;

private:
  /// The files that one spelling in an `#include` may mean, if none lies beside the includer.
  struct Candidates {
    std::set<std::string> all;
    FolderIndex<std::string> likely;
  };

  struct Listing {
    std::vector<Source> sources;
    llvm::StringMap<size_t> placeOfSource;
    /// Absolute paths, by their last part.
    llvm::StringMap<std::vector<std::string>> filesByName;
    /// The folders of the include paths, by the name of each thing in them.
    llvm::StringMap<std::vector<std::filesystem::path>> foldersByEntry;
    llvm::StringMap<Candidates> candidates;
    std::map<const File *, Includes> includes;
  };

  struct Index {
    Files files;
    std::map<const File *, Files> includers;
    llvm::StringMap<Files> exporters;
    llvm::StringMap<Files> users;
  };

  Listing &listing();
  void listIncludePaths();
  const Candidates &candidatesFor(const std::string &include);
  File read(const std::string &path) const;

  Index &index();
  /// With all that it includes.
  void addToIndex(const File &root);
  void removeFromIndex(const File &file);

  Extent extent;
  std::map<std::string, std::string> unsavedFiles;
  std::map<std::string, File> files;
  std::optional<Listing> listed;
  std::optional<Index> indexed;
};

} // namespace gpuproof::project
