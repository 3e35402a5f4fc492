// Writes the formats that are JSON.
#pragma once

#include "report/Report.h"
#include "support/Parsing.h"

namespace gpuproof::report {

/// Keys come in the order of writing. Strings that may not be UTF-8 must go through `text`.
class JsonWriter : public llvm::json::OStream {
public:
  using OStream::OStream;

  void text(llvm::StringRef key, llvm::StringRef value) { attribute(key, asUtf8(value)); }

  /// An array with a string for each item.
  void texts(llvm::StringRef key, const auto &items) {
    attributeArray(key, [&] {
      for (const auto &item : items)
        value(asUtf8(item));
    });
  }

  /// An array with an object for each item, whose attributes `write(*this, item)` gives.
  void objects(llvm::StringRef key, const auto &items, const auto &write) {
    attributeArray(key, [&] {
      for (const auto &item : items)
        object([&] { write(*this, item); });
    });
  }
};

/// Prints the one value that `write` gives, in ASCII so that no terminal acts on what it quotes.
void printDocument(llvm::raw_ostream &out, llvm::function_ref<void(JsonWriter &)> write);

/// The attributes that name an entry, in a baseline and in a report.
void writeEntry(JsonWriter &json, const BaselineEntry &entry);

} // namespace gpuproof::report
