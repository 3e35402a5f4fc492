#include "report/JsonWriter.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Format.h>

namespace gpuproof::report {

void printDocument(llvm::raw_ostream &out, llvm::function_ref<void(JsonWriter &)> write) {
  std::string document;
  llvm::raw_string_ostream stream(document);
  JsonWriter json(stream, /*IndentSize=*/2);
  write(json);
  // Only strings hold other characters than ASCII, and there an escape means the same.
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(document, units);
  document.clear();
  for (const llvm::UTF16 unit : units)
    if (unit <= '~')
      document += static_cast<char>(unit);
    else
      stream << "\\u" << llvm::format_hex_no_prefix(unit, 4);
  out << document << '\n';
}

void writeEntry(JsonWriter &json, const BaselineEntry &entry) {
  json.text("file", entry.file);
  json.text("kernel", entry.kernel);
  json.text("kind", nameOf(entry.kind));
  json.texts("code", entry.code);
}

} // namespace gpuproof::report
