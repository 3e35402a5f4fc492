// JSON-RPC with the client.
#pragma once

#include "lsp/Framing.h"
#include "lsp/Protocol.h"

namespace gpuproof::lsp {

/// A request, or with no id a notification.
struct Message {
  std::optional<json::Value> id;
  std::string method;
  json::Value params = nullptr;
  /// Set, along with an id, for input that is neither.
  std::optional<std::pair<ErrorCode, std::string>> fault = {};
};

/// One thread may receive while another sends.
///
/// LLVM's own transport does not answer malformed JSON, takes any other malformed message for the
/// end of the session, and cannot send a request with no parameters.
class Connection {
public:
  Connection(std::FILE *in, llvm::raw_ostream &out) : input(in), out(out) {}

  /// Nothing once the input has ended. Passes over replies: we need none.
  std::optional<Message> receive();

  void notify(llvm::StringRef method, json::Value params);
  void call(llvm::StringRef method, std::optional<json::Object> params = {});
  void reply(json::Value id, json::Value result);
  void refuse(json::Value id, ErrorCode code, llvm::StringRef message);

private:
  void send(json::Object message);

  MessageReader input;
  llvm::raw_ostream &out;
  int64_t callCount = 0;
};

} // namespace gpuproof::lsp
