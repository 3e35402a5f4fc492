#include "engine/LineDirectives.h"

#include "support/SourceText.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace gpuproof::engine {
namespace {

/// A text with a later line would only be large.
constexpr unsigned LastQuotedLine = 1'000'000;

} // namespace

void PresumedTexts::add(const std::string &path, const std::string &text) {
  const llvm::Regex directive(
      R"re(^[[:blank:]]*#[[:blank:]]*(line)?[[:blank:]]*([0-9]+)[[:blank:]]*("([^"]*)")?)re");
  const SourceText source(text);
  std::string file = path;
  unsigned presumed = 1;
  for (unsigned number = 1; number <= source.lineOf(text.size()); ++number, ++presumed) {
    const llvm::StringRef line = source.line(number);
    if (llvm::SmallVector<llvm::StringRef> parts; line.contains('#') &&
                                                  directive.match(line, &parts) &&
                                                  llvm::to_integer(parts[2], presumed, 10)) {
      --presumed;
      if (!parts[3].empty())
        file = parts[4];
    } else if (!line.trim().empty() && presumed <= LastQuotedLine) {
      if (const auto [entry, isNew] = files[file].try_emplace(presumed, line);
          entry->second != line)
        entry->second.reset();
    }
  }
}

std::map<std::string, std::string> PresumedTexts::finish() const {
  std::map<std::string, std::string> texts;
  for (const auto &[file, lines] : files) {
    std::string &text = texts[file];
    unsigned last = 1;
    for (const auto &[number, code] : lines)
      if (number >= last)
        text.append(number - std::exchange(last, number), '\n').append(code.value_or(""));
  }
  return texts;
}

} // namespace gpuproof::engine
