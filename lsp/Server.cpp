// The protocol's life cycle, and which method goes where.
#include "lsp/Server.h"

#include "lsp/Workspace.h"

#include <llvm/ADT/StringMap.h>

#include <thread>

namespace gpuproof::lsp {
namespace {

constexpr llvm::StringLiteral FilesToWatch =
    "**/{gpuproof.toml,compile_commands.json,*.cl,*.clh,*.cu,*.cuh,*.c,*.cc,*.cpp,*.cxx,*.h,*.hpp}";

class Server {
public:
  Server(EventLoop &loop, Connection &connection) : loop(loop), connection(connection) {}

  void handle(const Message &message) {
    if (message.fault)
      connection.refuse(*message.id, message.fault->first, message.fault->second);
    else if (message.id)
      handleRequest(message);
    else if (workspace && !hasShutDown)
      handleNotification(message);
  }

  int exitStatus() const { return hasShutDown ? 0 : 1; }

private:
  using Handler = void (Server::*)(const Message &);

  void handleRequest(const Message &request) {
    static const llvm::StringMap<Handler> handlers = {
        {"initialize", &Server::initialize},
        {"shutdown", &Server::shutDown},
        {"textDocument/codeLens", &Server::forwardTo<&Workspace::codeLens>},
        {"textDocument/hover", &Server::forwardTo<&Workspace::hover>},
        {"textDocument/codeAction", &Server::forwardTo<&Workspace::codeAction>},
        {"workspace/executeCommand", &Server::forwardTo<&Workspace::executeCommand>}};
    const Handler handler = handlers.lookup(request.method);
    const json::Value &id = *request.id;
    if (hasShutDown)
      connection.refuse(id, ErrorCode::InvalidRequest, "the server has shut down");
    else if (!workspace && handler != &Server::initialize)
      connection.refuse(id, ErrorCode::ServerNotInitialized, "'initialize' must come first");
    else if (handler == nullptr)
      connection.refuse(id, ErrorCode::MethodNotFound, "method not found: " + request.method);
    else
      (this->*handler)(request);
  }

  void handleNotification(const Message &notification) {
    static const llvm::StringMap<Handler> handlers = {
        {"initialized", &Server::watchFiles},
        {"textDocument/didOpen", &Server::forwardTo<&Workspace::open>},
        {"textDocument/didChange", &Server::forwardTo<&Workspace::change>},
        {"textDocument/didSave", &Server::forwardTo<&Workspace::save>},
        {"textDocument/didClose", &Server::forwardTo<&Workspace::close>},
        {"workspace/didChangeWatchedFiles", &Server::forwardTo<&Workspace::changeOnDisk>},
        {"workspace/didChangeConfiguration", &Server::forwardTo<&Workspace::reconfigure>},
        {"$/cancelRequest", &Server::forwardTo<&Workspace::cancel>}};
    if (const Handler handler = handlers.lookup(notification.method))
      (this->*handler)(notification);
  }

  template <auto Method> void forwardTo(const Message &message) { forward(message, Method); }

  /// Tells the client what is wrong with parameters that do not decode.
  template <typename Params> std::optional<Params> decode(const Message &message) {
    Params params;
    json::Path::Root root("params");
    if (fromJSON(message.params, params, root))
      return params;
    std::string reason = message.method + ": " + llvm::toString(root.getError());
    if (message.id)
      connection.refuse(*message.id, ErrorCode::InvalidParams, reason);
    else
      connection.notify("window/logMessage",
                        json::Object{{"type", static_cast<int>(llvm::lsp::MessageType::Warning)},
                                     {"message", reason}});
    return std::nullopt;
  }

  template <typename Params>
  void forward(const Message &notification, void (Workspace::*handler)(const Params &)) {
    if (std::optional<Params> params = decode<Params>(notification))
      (*workspace.*handler)(*params);
  }

  template <typename Params>
  void forward(const Message &request, void (Workspace::*handler)(const Params &, json::Value)) {
    // Some clients also ask about buffers that are no files. Nothing is known of those.
    if (isAboutOtherScheme(request.params))
      connection.reply(*request.id, nullptr);
    else if (std::optional<Params> params = decode<Params>(request))
      (*workspace.*handler)(*params, *request.id);
  }

  static bool isAboutOtherScheme(const json::Value &params) {
    const json::Object *object = params.getAsObject();
    const json::Object *document = object != nullptr ? object->getObject("textDocument") : nullptr;
    return document != nullptr &&
           !document->getString("uri").value_or("file:").starts_with("file:");
  }

  void initialize(const Message &request) {
    if (workspace)
      return connection.refuse(*request.id, ErrorCode::InvalidRequest,
                               "the server is initialized already");
    std::optional<Capabilities> capabilities = decode<Capabilities>(request);
    if (!capabilities)
      return;
    clientWatchesFiles = capabilities->watchesFiles;
    workspace.emplace(loop, connection, *capabilities);
    json::Object offer{
        {"positionEncoding", capabilities->encoding == Encoding::Utf8 ? "utf-8" : "utf-16"},
        {"textDocumentSync",
         json::Object{{"openClose", true},
                      {"change", static_cast<int>(llvm::lsp::TextDocumentSyncKind::Incremental)},
                      {"save", true}}},
        {"hoverProvider", true},
        {"codeLensProvider", json::Object{{"resolveProvider", false}}}};
    if (capabilities->takesActionLiterals) {
      offer["codeActionProvider"] =
          json::Object{{"codeActionKinds", json::Array{CodeAction::kQuickFix}}};
    } else if (capabilities->appliesEdits) {
      offer["codeActionProvider"] = true;
      offer["executeCommandProvider"] = json::Object{{"commands", json::Array{ApplyCommand}}};
    }
    connection.reply(*request.id,
                     json::Object{{"capabilities", std::move(offer)},
                                  {"serverInfo", json::Object{{"name", ServerName},
                                                              {"version", GPUPROOF_VERSION}}}});
  }

  /// The workspace looks at its files by itself, so this only brings the news sooner.
  void watchFiles(const Message & /*notification*/) {
    if (!clientWatchesFiles)
      return;
    json::Object watcher{{"globPattern", FilesToWatch}};
    json::Object registration{
        {"id", "files"},
        {"method", "workspace/didChangeWatchedFiles"},
        {"registerOptions", json::Object{{"watchers", json::Array{std::move(watcher)}}}}};
    connection.call("client/registerCapability",
                    json::Object{{"registrations", json::Array{std::move(registration)}}});
  }

  void shutDown(const Message &request) {
    workspace->shutDown();
    hasShutDown = true;
    connection.reply(*request.id, nullptr);
  }

  EventLoop &loop;
  Connection &connection;
  /// From `initialize` on.
  std::optional<Workspace> workspace;
  bool clientWatchesFiles = false;
  bool hasShutDown = false;
};

} // namespace

int serve(std::FILE *in, llvm::raw_ostream &out) {
  EventLoop loop;
  Connection connection(in, out);
  Server server(loop, connection);
  // Reading never waits for writing, so a client that is slow to read cannot cause a deadlock.
  std::jthread reader([&] {
    while (std::optional<Message> message = connection.receive()) {
      if (message->method == "exit")
        break;
      loop.post([&server, message = std::move(*message)] { server.handle(message); });
    }
    loop.post([&] { loop.quit(); });
  });
  loop.run();
  return server.exitStatus();
}

} // namespace gpuproof::lsp
