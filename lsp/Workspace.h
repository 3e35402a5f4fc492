// The open documents: decides what to verify when, and tells the client what was found.
#pragma once

#include "lsp/Connection.h"
#include "lsp/DocumentView.h"

#include <list>

namespace gpuproof::lsp {

/// Lives on the event loop's thread, and must outlast the loop's run.
class Workspace {
public:
  Workspace(EventLoop &loop, Connection &connection, Capabilities capabilities);

  void open(const llvm::lsp::DidOpenTextDocumentParams &params);
  void change(const llvm::lsp::DidChangeTextDocumentParams &params);
  void save(const DocumentParams &params);
  void close(const llvm::lsp::DidCloseTextDocumentParams &params);
  void changeOnDisk(const WatchedFilesParams &params);
  void reconfigure(const llvm::lsp::NoParams &params);

  // Each of these replies once it can, which may be later.
  void codeLens(const DocumentParams &params, json::Value id);
  void hover(const llvm::lsp::TextDocumentPositionParams &params, json::Value id);
  void codeAction(const llvm::lsp::CodeActionParams &params, json::Value id);
  void executeCommand(const CommandParams &params, json::Value id);
  void cancel(const CancelParams &params);

  /// Stops all work, and answers the requests that wait for it.
  void shutDown();

private:
  /// A request that waits for verdicts or fixes.
  struct PendingRequest {
    json::Value id;
    std::string path;
    /// Gives nothing to wait on. `isOverdue` asks for what is known, though more may come.
    std::function<std::optional<json::Value>(DocumentView &view, bool isOverdue)> answer;
    std::chrono::steady_clock::time_point deadline = {};
  };

  /// Discards what is known of the document, and starts anew after the delay.
  void verify(Document &document, std::chrono::milliseconds delay);
  void verifyDependents(const std::string &path);
  /// For a buffer that has no file, which is found where the front end found nothing before.
  void verifyOthers(const std::string &path);
  /// For a change that may link a file with documents that have not read it.
  void relinkSoon();
  void followDisk();
  void keepFollowingDisk();
  /// Looks for changes on disk in the background, and then calls back.
  void followProjects(EventLoop::Callback whenDone);
  void keepFollowingProjects();
  std::shared_ptr<OpenProject> projectOf(const DocumentSettings &settings);
  Texts texts() const;
  void startWhatIsDue();
  void proposeFixes(Document &document);
  void onEvent(Document &document, Verification::Event event);
  void rememberKernels(Document &document);
  /// Tells the client what has changed in any document, and of `source` in any case.
  void publish(const Document *source);
  void refreshLenses();
  /// Whether all that concerns the document is known, but for fixes.
  bool isComplete(const Document &document) const;

  void defer(PendingRequest request, std::chrono::milliseconds timeout);
  void answerPending();
  /// Answers those about a document with what is known, since its text is about to change.
  void flushRequests(Document &document);

  EventLoop &loop;
  Connection &connection;
  Capabilities capabilities;
  Documents documents;
  /// The documents whose delay is over, and that wait for their turn.
  std::set<std::string> due;
  /// The one opened or edited last, which never waits for its turn.
  std::string focus;
  std::list<PendingRequest> pending;
  /// By their root and their compile commands.
  std::map<std::pair<std::optional<std::filesystem::path>, std::optional<std::string>>,
           std::shared_ptr<OpenProject>>
      projects;
  bool isRelinkDue = false;
};

} // namespace gpuproof::lsp
