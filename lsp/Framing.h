// Cuts the client's stream into messages.
#pragma once

#include <cstdio>
#include <optional>
#include <string>

namespace gpuproof::lsp {

/// A wrong or missing length costs one message and not the session. JSON has no line that ends as a
/// header of `Content-Length` does, so each such line starts a message, whatever came before it.
class MessageReader {
public:
  explicit MessageReader(std::FILE *in) : in(in) {}

  /// The next body, or as much of it as came. Nothing once the input has ended.
  std::optional<std::string> read();

private:
  enum class Place : uint8_t { BetweenMessages, InHeader, InBody };

  /// Returns the body that the end of this line cuts short, if it does.
  std::optional<std::string> endLine();

  std::FILE *in;
  Place place = Place::BetweenMessages;
  /// The end of the present line.
  std::string line;
  std::string body;
  size_t bytesLeft = 0;
};

} // namespace gpuproof::lsp
