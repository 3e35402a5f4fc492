// Writes a recording as JSON.
#include "recording/RecordingFile.h"
#include "recording/Schema.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Base64.h>
#include <llvm/Support/JSON.h>

namespace gpuproof::recording {
namespace {

class Printer {
public:
  Printer(llvm::raw_ostream &out, unsigned indentation)
      : json(out, indentation), isOnOneLine(indentation == 0) {}

  void document(Recording &recording) {
    json.object([&] {
      json.attribute("format", schema::Format);
      json.attribute("version", schema::Version);
      schema::fields(*this, recording);
    });
  }

  template <typename T> void required(llvm::StringRef key, T &&field) {
    json.attributeBegin(key);
    item(field);
    json.attributeEnd();
  }

  template <typename T> void optional(llvm::StringRef key, T &field) {
    if (field != T())
      required(key, field);
  }

  template <typename... Types>
  void optional(llvm::StringRef key, schema::Entries<Types...> entries) {
    if (!entries.map.empty())
      required(key, entries);
  }

  void alternative(auto &variant) {
    json.attribute("kind", schema::namesOf(variant)[variant.index()]);
    std::visit([&](auto &held) { schema::fields(*this, held); }, variant);
  }

  void integerOrBytes(Bytes &bytes) {
    if (bytes.size() > sizeof(int64_t) || !std::has_single_bit(bytes.size()))
      return required("bytes", bytes);
    uint64_t bits = 0;
    for (const uint8_t byte : llvm::reverse(bytes))
      bits = bits << 8 | byte;
    json.attribute("size", bytes.size());
    json.attribute("integer", llvm::SignExtend64(bits, 8 * bytes.size()));
  }

private:
  template <typename T> void item(T &value) {
    if (schema::IsBrief<T> && !isOnOneLine)
      json.rawValue([&](llvm::raw_ostream &out) { Printer(out, 0).item(value); });
    else
      print(value);
  }

  template <typename T> void print(T &value) {
    if constexpr (std::is_integral_v<T>)
      json.value(value);
    else if constexpr (std::is_enum_v<T>)
      json.value(schema::namesOf(value)[static_cast<size_t>(value)]);
    else
      json.object([&] { schema::fields(*this, value); });
  }

  template <typename T> void print(std::vector<T> &values) {
    json.array([&] {
      for (T &value : values)
        item(value);
    });
  }

  template <typename Key, typename Mapped, typename Stored>
  void print(schema::Entries<Key, Mapped, Stored> &entries) {
    json.array([&] {
      for (auto &entry : entries.map)
        json.object([&] {
          Key key = entry.first;
          Stored stored{entry.second};
          required(entries.key, key);
          required(entries.mapped, stored);
        });
    });
  }

  void print(std::string &text) { printText(text); }

  void print(Bytes &bytes) { json.value(llvm::toHex(bytes, /*LowerCase=*/true)); }

  void print(Macros &macros) {
    json.object([&] {
      for (auto &[name, text] : macros)
        required(name, text);
    });
  }

  void print(schema::Lines &lines) {
    json.array([&] {
      for (const llvm::StringRef line : llvm::split(lines.text, '\n'))
        printText(line);
    });
  }

  void print(schema::Base64 &encoded) {
    constexpr size_t BytesPerLine = 57;
    json.array([&] {
      for (size_t start = 0; start < encoded.bytes.size(); start += BytesPerLine)
        json.value(
            llvm::encodeBase64(llvm::toStringRef(encoded.bytes).substr(start, BytesPerLine)));
    });
  }

  void printText(llvm::StringRef text) {
    if (llvm::json::isUTF8(text))
      json.value(text);
    else
      json.object([&] { json.attribute("bytes", llvm::toHex(text, /*LowerCase=*/true)); });
  }

  llvm::json::OStream json;
  bool isOnOneLine;
};

} // namespace

std::string printRecording(const Recording &recording) {
  std::string text;
  llvm::raw_string_ostream out(text);
  // The schema takes what it may change, for the sake of the parser.
  Printer(out, 1).document(const_cast<Recording &>(recording));
  return text + '\n';
}

} // namespace gpuproof::recording
