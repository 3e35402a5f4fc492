// Writes this process's part of the journal. What fails throws.
#pragma once

#include "layer/Files.h"
#include "recording/Encoding.h"
#include "recording/Journal.h"

#include <memory>

namespace gpuproof::layer {

namespace journal = recording::journal;

class Segment;

/// An entry whose launch is under way. It keeps its segment open.
class OpenEntry {
public:
  void setError(int32_t error) const;

private:
  friend class JournalWriter;
  OpenEntry(std::shared_ptr<Segment> segment, char *header)
      : segment(std::move(segment)), header(header) {}

  std::shared_ptr<Segment> segment;
  char *header;
};

/// Threads may share only its `const` members.
class JournalWriter {
public:
  explicit JournalWriter(std::string folder);

  journal::Status &status() const { return *shared; }

  static journal::Key keyOf(std::string_view bytes) { return std::hash<std::string_view>()(bytes); }

  /// Under a key that is made from the item itself.
  template <typename Item> journal::Key store(const Item &item) const {
    std::string bytes;
    recording::encode(item, bytes);
    const journal::Key key = keyOf(bytes);
    if (!exists(journal::itemName<Item>(key)))
      replace(journal::itemName<Item>(key), bytes);
    return key;
  }

  template <typename Item> void store(journal::Key key, const Item &item) const {
    std::string bytes;
    recording::encode(item, bytes);
    replace(journal::itemName<Item>(key), bytes);
  }

  template <typename Item> std::optional<Item> load(journal::Key key) const {
    const std::optional<std::string> bytes = readFile(folder + journal::itemName<Item>(key));
    return bytes ? recording::Decoder::decode<Item>(*bytes) : std::nullopt;
  }

  OpenEntry append(const journal::Entry &entry);

  /// The next entry starts another. This one is closed, unless it is that of the parent process.
  void leaveSegment() { segment.reset(); }

private:
  bool exists(const std::string &name) const;
  void replace(const std::string &name, std::string_view bytes) const;

  /// Ends in a slash.
  std::string folder;
  journal::Status *shared;
  std::shared_ptr<Segment> segment;
  std::string encoded;
};

} // namespace gpuproof::layer
