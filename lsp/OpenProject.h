// The project around open documents, kept up to date with the editor and the disk.
#pragma once

#include "engine/TranslationMemo.h"
#include "project/Project.h"

namespace gpuproof::lsp {

/// What the editor holds, by path.
using Texts = std::map<std::string, std::string>;

/// Reads nothing until it is first asked, and then only what changes. Safe to use from several
/// threads at once.
class OpenProject {
public:
  /// Has the files below `root`, and those of the compile commands of `document`.
  OpenProject(std::optional<std::filesystem::path> root, std::string document,
              std::vector<engine::Choice> overrides)
      : root(std::move(root)), document(std::move(document)), overrides(std::move(overrides)) {}

  /// The files that are linked with the query's, on none of which there is to be a report.
  std::vector<engine::Neighbour> neighboursFor(const engine::NeighbourQuery &query,
                                               const Texts &unsavedFiles);
  /// Takes time in proportion to the project. Returns whether the answers may have changed.
  bool followDisk();

  engine::TranslationMemo translations;

private:
  struct Listing {
    std::vector<std::filesystem::path> files;
    engine::FileStamps folders;
    engine::FileStamps configuration;
  };

  Listing list() const;
  void relist();
  void takeTexts(const Texts &later);
  bool followListing();
  bool followFiles();

  const std::optional<std::filesystem::path> root;
  const std::string document;
  const std::vector<engine::Choice> overrides;

  /// Guards the next four.
  std::mutex mutex;
  std::optional<project::Project> project;
  std::shared_ptr<const Listing> listing;
  /// By canonical path.
  Texts texts;
  /// The documents below `root` that have no file.
  std::set<std::string> newFiles;

  /// Guards the next two. The disk is followed without `mutex`, so that no edit waits for it.
  std::mutex following;
  std::map<std::string, engine::FileStamps> stamps;
  engine::FileStamps::Time lastFollowed = engine::FileStamps::Time::clock::now();
};

} // namespace gpuproof::lsp
