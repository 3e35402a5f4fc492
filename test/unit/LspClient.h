// An editor for tests: talks over pipes to a server on another thread.
#pragma once

#include "lsp/Server.h"
#include "test/Support.h"
#include "test/unit/Catch.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/LSP/Transport.h>

#include <future>
#include <map>

#include <unistd.h>

namespace gpuproof::test {

using Json = nlohmann::json;

class LspClient {
public:
  /// With null for capabilities, `initialize` is left to the test.
  explicit LspClient(const Json &capabilities = fullCapabilities()) {
    setenv("XDG_CACHE_HOME", (folder.path() + "/cache").c_str(), 1);
    server = std::async(std::launch::async, [this] {
      llvm::raw_fd_ostream out(fileno(fromServer.writeEnd.get()), /*shouldClose=*/false);
      return lsp::serve(toServer.readEnd.get(), out);
    });
    if (capabilities.is_null())
      return;
    offer = request("initialize", {{"capabilities", capabilities}})["result"]["capabilities"];
    notify("initialized", Json::object());
  }

  ~LspClient() {
    if (server.valid())
      exit();
  }

  static Json fullCapabilities() {
    return Json::parse(R"({
      "textDocument": {"publishDiagnostics": {"relatedInformation": true},
                       "codeAction": {"codeActionLiteralSupport": {}},
                       "hover": {"contentFormat": ["markdown"]}},
      "workspace": {"codeLens": {"refreshSupport": true},
                    "didChangeWatchedFiles": {"dynamicRegistration": true}}})");
  }

  void sendBytes(const std::string &bytes) const {
    std::fwrite(bytes.data(), 1, bytes.size(), toServer.writeEnd.get());
    std::fflush(toServer.writeEnd.get());
  }
  void sendBody(const std::string &body) const {
    sendBytes("Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body);
  }
  void notify(const std::string &method, const Json &params) const {
    sendBody(Json{{"jsonrpc", "2.0"}, {"method", method}, {"params", params}}.dump());
  }
  int send(const std::string &method, const Json &params) {
    sendBody(
        Json{{"jsonrpc", "2.0"}, {"id", ++lastId}, {"method", method}, {"params", params}}.dump());
    return lastId;
  }

  /// Takes the first message that matches. The others stay for later.
  Json await(llvm::function_ref<bool(Json &)> matches) {
    for (size_t index = 0;; ++index) {
      if (index == inbox.size())
        inbox.push_back(receive());
      if (Json message = inbox[index]; matches(message)) {
        message = inbox[index];
        inbox.erase(inbox.begin() + index);
        return message;
      }
    }
  }
  Json awaitReply(const Json &id) {
    return await([&](Json &each) { return !each.contains("method") && each["id"] == id; });
  }
  Json awaitCall(const std::string &method) {
    return await([&](Json &each) { return each["method"] == method; })["params"];
  }
  Json request(const std::string &method, const Json &params) {
    return awaitReply(send(method, params));
  }

  int exit() {
    notify("exit", nullptr);
    return server.get();
  }
  int hangUp() {
    toServer.writeEnd.reset();
    return server.get();
  }

  /// Files go by their names in the scratch folder.
  std::string uri(const std::string &name) const {
    std::string path = std::filesystem::weakly_canonical(folder.path()) / name;
    return llvm::cantFail(llvm::lsp::URIForFile::fromFile(path)).uri().str();
  }
  Json about(const std::string &name) const { return {{"textDocument", {{"uri", uri(name)}}}}; }

  /// Leaves the disk alone.
  void open(const std::string &name, const std::string &text) {
    buffers[name] = {text, 1};
    notify("textDocument/didOpen",
           {{"textDocument",
             {{"uri", uri(name)}, {"languageId", "c"}, {"version", 1}, {"text", text}}}});
  }
  void change(const std::string &name, const Json &changes) {
    notify("textDocument/didChange",
           {{"textDocument", {{"uri", uri(name)}, {"version", ++buffers[name].version}}},
            {"contentChanges", changes}});
  }
  void retype(const std::string &name, const std::string &text) {
    buffers[name].text = text;
    change(name, Json::array({{{"text", text}}}));
  }

  /// The next ones that are published for the buffer as it now is.
  Json diagnostics(const std::string &name) {
    return await([&](Json &each) {
      return each["method"] == "textDocument/publishDiagnostics" &&
             each["params"]["uri"] == uri(name) &&
             each["params"]["version"] == buffers[name].version;
    })["params"]["diagnostics"];
  }

  std::vector<std::string> lenses(const std::string &name) {
    std::vector<std::string> titles;
    Json reply = request("textDocument/codeLens", about(name));
    for (Json &lens : reply["result"])
      titles.push_back(lens["range"]["start"]["line"].dump() + " " +
                       lens["command"]["title"].get<std::string>());
    return titles;
  }

  Json hover(const std::string &name, int line) {
    Json params = about(name);
    params["position"] = {{"line", line}, {"character", 0}};
    return request("textDocument/hover", params)["result"];
  }

  /// As if a diagnostic of the server's were under the cursor.
  int askForActions(const std::string &name, int line) {
    Json params = about(name);
    params["range"] = range(line, 0, 0);
    params["context"]["diagnostics"] = {
        {{"range", params["range"]}, {"severity", 1}, {"source", "gpuproof"}, {"message", ""}}};
    return send("textDocument/codeAction", params);
  }
  Json actions(const std::string &name, int line) {
    return awaitReply(askForActions(name, line))["result"];
  }

  /// Makes the edit of the action whose title starts so, and returns the new text. The part of the
  /// line before the edit must be in ASCII, but for a byte order mark.
  std::string apply(const std::string &name, int line, const std::string &title) {
    Json offered = actions(name, line);
    INFO(offered.dump());
    auto action = llvm::find_if(offered, [&](const Json &each) {
      return each["title"].get<std::string>().starts_with(title);
    });
    REQUIRE(action != offered.end());
    Json edits = (*action)["edit"]["changes"][uri(name)];
    REQUIRE(edits.size() == 1);
    std::string text = buffers[name].text;
    auto offsetOf = [&](const Json &position) {
      size_t start = text.starts_with("\xEF\xBB\xBF") ? 2 : 0;
      for (int passed = 0; passed < position["line"]; ++passed)
        start = text.find('\n', start) + 1;
      return start + position["character"].get<size_t>();
    };
    size_t begin = offsetOf(edits[0]["range"]["start"]);
    text.replace(begin, offsetOf(edits[0]["range"]["end"]) - begin,
                 edits[0]["newText"].get<std::string>());
    retype(name, text);
    return text;
  }

  static Json range(int line, int begin, int end) {
    return {{"start", {{"line", line}, {"character", begin}}},
            {"end", {{"line", line}, {"character", end}}}};
  }

  ScratchFolder folder;
  /// The server's capabilities.
  Json offer;
  /// What has been received, and not yet awaited.
  std::vector<Json> inbox;

private:
  struct Pipe {
    Pipe() {
      std::array<int, 2> ends = {};
      REQUIRE(pipe(ends.data()) == 0);
      readEnd.reset(fdopen(ends[0], "r"));
      writeEnd.reset(fdopen(ends[1], "w"));
    }
    struct Close {
      void operator()(std::FILE *file) const { std::fclose(file); }
    };
    std::unique_ptr<std::FILE, Close> readEnd;
    std::unique_ptr<std::FILE, Close> writeEnd;
  };

  struct Buffer {
    std::string text;
    int version;
  };

  Json receive() const {
    std::string body;
    REQUIRE(llvm::lsp::JSONTransportInputOverFile(fromServer.readEnd.get())
                .readMessage(body)
                .succeeded());
    return Json::parse(body);
  }

  Pipe toServer;
  Pipe fromServer;
  std::future<int> server;
  std::map<std::string, Buffer> buffers;
  int lastId = 0;
};

} // namespace gpuproof::test
