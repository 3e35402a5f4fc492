#include "lsp/Connection.h"

#include "support/Parsing.h"

#include <llvm/Support/FormatVariadic.h>

namespace gpuproof::lsp {
namespace {

Message malformed(json::Value id, ErrorCode code, std::string reason) {
  return {.id = std::optional(std::move(id)), .fault = std::pair(code, std::move(reason))};
}

/// Nothing for a reply.
std::optional<Message> decode(llvm::StringRef text) {
  // Editors pass on the stray bytes of a file that is not in UTF-8.
  llvm::Expected<json::Value> parsed = parseJson(text);
  if (!parsed)
    return malformed(nullptr, ErrorCode::ParseError, llvm::toString(parsed.takeError()));
  json::Object *object = parsed->getAsObject();
  if (object == nullptr)
    return malformed(nullptr, ErrorCode::InvalidRequest, "a message must be an object");

  Message message;
  if (json::Value *id = object->get("id"))
    message.id.emplace(std::move(*id));
  std::optional<llvm::StringRef> method = object->getString("method");
  if (!method && (object->get("result") != nullptr || object->get("error") != nullptr))
    return std::nullopt;
  if (message.id && !message.id->getAsString() && !message.id->getAsInteger())
    return malformed(nullptr, ErrorCode::InvalidRequest, "an id must be an integer or a string");
  if (!method || object->getString("jsonrpc") != "2.0")
    return malformed(message.id.value_or(nullptr), ErrorCode::InvalidRequest,
                     R"(a message needs "jsonrpc": "2.0" and a method)");
  message.method = *method;
  if (json::Value *params = object->get("params"))
    message.params = std::move(*params);
  return message;
}

} // namespace

std::optional<Message> Connection::receive() {
  while (const std::optional<std::string> text = input.read())
    if (std::optional<Message> message = decode(*text))
      return message;
  return std::nullopt;
}

void Connection::send(json::Object message) {
  message["jsonrpc"] = "2.0";
  const std::string body = llvm::formatv("{0}", json::Value(std::move(message)));
  out << "Content-Length: " << body.size() << "\r\n\r\n" << body;
  out.flush();
}

void Connection::notify(llvm::StringRef method, json::Value params) {
  send(json::Object{{"method", method}, {"params", std::move(params)}});
}

void Connection::call(llvm::StringRef method, std::optional<json::Object> params) {
  json::Object request{{"id", ++callCount}, {"method", method}};
  if (params)
    request["params"] = std::move(*params);
  send(std::move(request));
}

void Connection::reply(json::Value id, json::Value result) {
  send(json::Object{{"id", std::move(id)}, {"result", std::move(result)}});
}

void Connection::refuse(json::Value id, ErrorCode code, llvm::StringRef message) {
  send(json::Object{
      {"id", std::move(id)},
      {"error", json::Object{{"code", static_cast<int>(code)}, {"message", message}}}});
}

} // namespace gpuproof::lsp
