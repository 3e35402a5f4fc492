#include "lsp/Workspace.h"

#include "lsp/Actions.h"
#include "lsp/Diagnostics.h"
#include "lsp/Verdicts.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

namespace gpuproof::lsp {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// Lets the edits of one command arrive together. Work that a keystroke overtakes is just stopped.
constexpr auto EditDelay = 20ms;
/// For the files that the user is not typing in.
constexpr auto DependentDelay = 150ms;
/// How long requests wait for a slow kernel. Editors hold back the answers of other servers too.
constexpr auto LensTimeout = 2s;
constexpr auto CursorTimeout = 3s;
constexpr size_t MostFilesAtOnce = 2;
constexpr auto DiskInterval = 500ms;
/// For the files that no verdict rests on so far, which are many more.
constexpr auto ProjectInterval = 2s;

bool isOnDisk(const Document &document) { return llvm::sys::fs::exists(document.uri.file()); }

bool isRunning(const Document &document) {
  return document.verification && document.verification->hasStarted() &&
         !document.verification->isComplete();
}

bool differsFromDisk(const Document &document) {
  const auto onDisk = frontend::readSource(document.uri.file().str(), {});
  return !onDisk || *onDisk != document.text.content();
}

std::vector<std::string> titlesOf(llvm::ArrayRef<CodeLens> lenses) {
  auto titles = llvm::map_range(lenses, std::mem_fn(&CodeLens::title));
  return {titles.begin(), titles.end()};
}

} // namespace

Workspace::Workspace(EventLoop &loop, Connection &connection, Capabilities capabilities)
    : loop(loop), connection(connection), capabilities(std::move(capabilities)) {
  keepFollowingDisk();
  keepFollowingProjects();
}

void Workspace::open(const llvm::lsp::DidOpenTextDocumentParams &params) {
  const auto &[uri, language, text, version] = params.textDocument;
  // No file can have such a path, and its text would stand in the way of those that are open.
  if (uri.file().contains('\0') || llvm::sys::fs::is_directory(uri.file()))
    return;
  focus = uri.file();
  Document opened{uri, canonicalPath(focus), version, {text, capabilities.encoding}};
  // One that is opened twice may have had other text.
  const bool wasOpen = documents.contains(focus);
  Document &document = documents.insert_or_assign(focus, std::move(opened)).first->second;
  verify(document, EditDelay);
  if (!isOnDisk(document))
    verifyOthers(focus);
  else if (wasOpen || differsFromDisk(document))
    verifyDependents(focus);
  if (!document.verification)
    publish(nullptr);
}

void Workspace::change(const llvm::lsp::DidChangeTextDocumentParams &params) {
  auto found = documents.find(params.textDocument.uri.file());
  if (found == documents.end())
    return;
  Document &document = found->second;
  focus = found->first;
  flushRequests(document);
  document.version = params.textDocument.version;
  for (const auto &change : params.contentChanges) {
    Text later = document.text.edited(change);
    for (size_t offset : std::exchange(document.knownKernels, {}))
      if (std::optional<size_t> moved = document.text.follow(offset, later))
        document.knownKernels.insert(*moved);
    document.text = std::move(later);
  }
  verify(document, EditDelay);
  verifyDependents(focus);
}

void Workspace::save(const DocumentParams &params) { changeOnDisk({{params.textDocument}}); }

void Workspace::close(const llvm::lsp::DidCloseTextDocumentParams &params) {
  const URIForFile &uri = params.textDocument.uri;
  auto closed = documents.extract(uri.file().str());
  if (!closed)
    return;
  connection.notify("textDocument/publishDiagnostics",
                    json::Object{{"uri", uri.uri().str()}, {"diagnostics", json::Array()}});
  if (differsFromDisk(closed.mapped()))
    verifyDependents(uri.file().str());
  publish(nullptr);
  startWhatIsDue();
}

void Workspace::changeOnDisk(const WatchedFilesParams &params) {
  followDisk();
  followProjects([] {});
  // Two writes in quick succession may leave the same stamp.
  for (const auto &file : params.changes)
    if (!documents.contains(file.uri.file()))
      verifyDependents(file.uri.file().str());
}

void Workspace::reconfigure(const llvm::lsp::NoParams & /*params*/) {
  for (Document &document : llvm::make_second_range(documents)) {
    document.settings.reset();
    verify(document, DependentDelay);
  }
}

void Workspace::shutDown() {
  documents.clear();
  answerPending();
}

void Workspace::verify(Document &document, std::chrono::milliseconds delay) {
  std::string path = document.uri.file().str();
  if (!document.settings || document.settings->stamps.areStale())
    document.settings = std::make_shared<DocumentSettings>(path);
  due.erase(path);
  if (!document.settings->holdsKernels) {
    document.knownKernels.clear();
    if (std::exchange(document.verification, nullptr))
      publish(&document);
    return;
  }
  document.verification = std::make_unique<Verification>(
      loop, document.settings, projectOf(*document.settings),
      [this, &document](Verification::Event event) { onEvent(document, event); });
  document.verification->after(delay, [this, path] {
    due.insert(path);
    startWhatIsDue();
  });
}

void Workspace::verifyDependents(const std::string &path) {
  const std::string changed = canonicalPath(path);
  for (auto &[other, document] : documents)
    if (other != path && document.verification && document.verification->isOutdatedBy(changed))
      verify(document, DependentDelay);
  relinkSoon();
}

void Workspace::relinkSoon() {
  if (std::exchange(isRelinkDue, true))
    return;
  const auto relink = [this] {
    isRelinkDue = false;
    for (Document &document : llvm::make_second_range(documents))
      if (document.verification)
        document.verification->relink(texts());
  };
  loop.post(relink, DependentDelay);
}

void Workspace::verifyOthers(const std::string &path) {
  for (auto &[other, document] : documents)
    if (other != path && document.verification && document.verification->hasStarted())
      verify(document, DependentDelay);
}

void Workspace::followDisk() {
  for (Document &document : llvm::make_second_range(documents))
    if (document.settings->stamps.areStale() ||
        (document.verification && document.verification->isOutdatedOnDisk()))
      verify(document, DependentDelay);
}

void Workspace::keepFollowingDisk() {
  followDisk();
  loop.post([this] { keepFollowingDisk(); }, DiskInterval);
}

void Workspace::followProjects(EventLoop::Callback whenDone) {
  loop.spawn([this, &loop = loop, projects = projects, whenDone = std::move(whenDone)]() mutable {
    for (const auto &project : llvm::make_second_range(projects))
      if (project->followDisk())
        loop.post([this] { relinkSoon(); });
    loop.post(std::move(whenDone));
  });
}

void Workspace::keepFollowingProjects() {
  loop.post([this] { followProjects([this] { keepFollowingProjects(); }); }, ProjectInterval);
}

std::shared_ptr<OpenProject> Workspace::projectOf(const DocumentSettings &settings) {
  std::optional<std::filesystem::path> root = project::projectRootOf(settings.path);
  if (const std::filesystem::path folder = capabilities.rootFolder.value_or("/");
      !root && folder.has_relative_path() && project::liesIn(settings.path, folder))
    root = folder;
  std::shared_ptr<OpenProject> &project = projects[{root, settings.compileCommands}];
  if (!project)
    project = std::make_shared<OpenProject>(root, settings.path, settings.overrides);
  return project;
}

Texts Workspace::texts() const {
  Texts all;
  for (const auto &[path, document] : documents)
    all[path] = document.text.content();
  return all;
}

void Workspace::startWhatIsDue() {
  for (auto &[path, document] : documents) {
    if (!due.contains(path))
      continue;
    // A limit on the workers is for all documents together, so they take turns.
    const bool runsAlone = document.settings->limitsWorkers;
    const size_t running = llvm::count_if(llvm::make_second_range(documents), isRunning);
    if (path != focus && running >= (runsAlone ? 1 : MostFilesAtOnce))
      continue;
    due.erase(path);
    for (Document &open : llvm::make_second_range(documents))
      if (runsAlone && isRunning(open))
        verify(open, DependentDelay);
    document.verification->start(texts(), document.knownKernels.empty()
                                              ? engine::Job::IfNoKernel::Nothing
                                              : engine::Job::IfNoKernel::Errors);
  }
}

void Workspace::proposeFixes(Document &document) {
  std::vector<const Verification *> all;
  for (const Document &each : llvm::make_second_range(documents))
    if (each.verification)
      all.push_back(each.verification.get());
  document.verification->proposeFixes(all);
}

void Workspace::onEvent(Document &document, Verification::Event event) {
  switch (event) {
  case Verification::Event::Outdated:
    // Not from within the verification, which this replaces.
    return document.verification->after({}, [this, &document] { verify(document, EditDelay); });
  case Verification::Event::Fixes:
    proposeFixes(document);
    return answerPending();
  case Verification::Event::Verdicts:
    rememberKernels(document);
    publish(&document);
    if (document.verification->isComplete())
      proposeFixes(document);
    return startWhatIsDue();
  }
}

void Workspace::rememberKernels(Document &document) {
  const Verification &verification = *document.verification;
  if (verification.isComplete() && verification.errors.empty() &&
      (!verification.settings->error || !verification.settings->jobs.empty()))
    document.knownKernels.clear();
  DocumentView view(documents, document, capabilities);
  for (const Verification::Kernel &kernel : verification.kernels)
    document.knownKernels.insert(
        document.text.offsetOf(view.anchorOf(kernel.result.position).start));
}

void Workspace::publish(const Document *source) {
  for (Document &document : llvm::make_second_range(documents)) {
    if (document.verification && !document.verification->hasReported())
      continue;
    DocumentView view(documents, document, capabilities);
    json::Value diagnostics = diagnosticsOf(view);
    if (&document != source && diagnostics == document.diagnostics)
      continue;
    document.diagnostics = diagnostics;
    connection.notify("textDocument/publishDiagnostics",
                      json::Object{{"uri", document.uri},
                                   {"version", document.version},
                                   {"diagnostics", std::move(diagnostics)}});
  }
  answerPending();
  refreshLenses();
}

/// Editors ask again after an edit, so lenses that have only moved need no refresh.
void Workspace::refreshLenses() {
  bool hasChanged = false;
  for (Document &document : llvm::make_second_range(documents)) {
    if (document.verification && !document.verification->hasReported())
      continue;
    DocumentView view(documents, document, capabilities);
    std::vector<std::string> titles = titlesOf(lensesOf(view));
    hasChanged |= std::exchange(document.lensTitles, titles) != titles;
  }
  if (hasChanged && capabilities.refreshesLenses)
    connection.call("workspace/codeLens/refresh");
}

bool Workspace::isComplete(const Document &document) const {
  if (document.verification)
    return document.verification->isComplete();
  return llvm::all_of(llvm::make_second_range(documents), [](const Document &each) {
    return !each.verification || each.verification->isComplete();
  });
}

void Workspace::codeLens(const DocumentParams &params, json::Value id) {
  auto answer = [this](DocumentView &view, bool isOverdue) -> std::optional<json::Value> {
    // A client that cannot be told to ask again would keep a partial answer.
    if (!isComplete(view.document) && !(isOverdue && capabilities.refreshesLenses))
      return std::nullopt;
    std::vector<CodeLens> lenses = lensesOf(view);
    documents.find(view.document.uri.file())->second.lensTitles = titlesOf(lenses);
    return json::Value(lenses);
  };
  defer({std::move(id), params.textDocument.uri.file().str(), answer}, LensTimeout);
}

void Workspace::hover(const llvm::lsp::TextDocumentPositionParams &params, json::Value id) {
  auto answer = [this, position = params.position](DocumentView &view,
                                                   bool isOverdue) -> std::optional<json::Value> {
    std::optional<Hover> found = hoverAt(view, position);
    if (found || isOverdue || isComplete(view.document))
      return json::Value(found);
    return std::nullopt;
  };
  defer({std::move(id), params.textDocument.uri.file().str(), answer}, CursorTimeout);
}

void Workspace::codeAction(const llvm::lsp::CodeActionParams &params, json::Value id) {
  const auto &[shown, kinds] = params.context;
  if (!capabilities.takesActions() ||
      (!kinds.empty() && !llvm::is_contained(kinds, CodeAction::kQuickFix)))
    return connection.reply(std::move(id), json::Array());
  // An edit must not be made from a text that is gone.
  followDisk();
  // One who asks about a finding of ours is willing to wait.
  bool waitsForFixes =
      llvm::any_of(shown, [](const auto &each) { return each.source == ServerName; });
  auto answer = [this, range = params.range,
                 waitsForFixes](DocumentView &view, bool isOverdue) -> std::optional<json::Value> {
    Actions actions = actionsAt(view, range);
    if (actions.awaitsFixes) {
      for (Document &document : llvm::make_second_range(documents))
        if (document.verification)
          proposeFixes(document);
    } else if (!actions.offered.empty() || isComplete(view.document) ||
               (isOverdue && !waitsForFixes)) {
      return encode(actions.offered, view);
    }
    return std::nullopt;
  };
  defer({std::move(id), params.textDocument.uri.file().str(), answer}, CursorTimeout);
}

void Workspace::executeCommand(const CommandParams &params, json::Value id) {
  if (params.command != ApplyCommand || params.arguments.size() != 1 || !capabilities.appliesEdits)
    return connection.refuse(std::move(id), ErrorCode::InvalidParams, "there is no such command");
  connection.call("workspace/applyEdit", json::Object{{"edit", params.arguments.front()}});
  connection.reply(std::move(id), nullptr);
}

void Workspace::cancel(const CancelParams &params) {
  pending.remove_if([&](const PendingRequest &request) {
    if (request.id == params.id)
      connection.refuse(request.id, ErrorCode::RequestCancelled, "the request was cancelled");
    return request.id == params.id;
  });
}

void Workspace::defer(PendingRequest request, std::chrono::milliseconds timeout) {
  request.deadline = Clock::now() + timeout;
  pending.push_back(std::move(request));
  answerPending();
  if (!pending.empty())
    loop.post([this] { answerPending(); }, timeout);
}

void Workspace::answerPending() {
  pending.remove_if([&](const PendingRequest &request) {
    std::optional<json::Value> result(std::in_place, nullptr);
    if (auto found = documents.find(request.path); found != documents.end()) {
      DocumentView view(documents, found->second, capabilities);
      result = request.answer(view, Clock::now() >= request.deadline);
    }
    if (result)
      connection.reply(request.id, *result);
    return result.has_value();
  });
}

void Workspace::flushRequests(Document &document) {
  pending.remove_if([&](const PendingRequest &request) {
    if (request.path != document.uri.file())
      return false;
    DocumentView view(documents, document, capabilities);
    connection.reply(request.id, request.answer(view, /*isOverdue=*/true).value_or(nullptr));
    return true;
  });
}

} // namespace gpuproof::lsp
