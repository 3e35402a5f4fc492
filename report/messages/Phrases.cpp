#include "report/messages/Phrases.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <charconv>
#include <cmath>
#include <limits>

namespace gpuproof::report {
namespace {

std::string valueToString(std::nullptr_t) { return "null"; }
std::string valueToString(bool value) { return value ? "true" : "false"; }
std::string valueToString(int64_t value) { return std::to_string(value); }
std::string valueToString(uint64_t value) { return std::to_string(value); }

/// The fewest digits that read back as the same value, so that 0.1f is not 0.10000000149011612.
std::string valueToString(double value) {
  bool isFloat =
      std::abs(value) <= std::numeric_limits<float>::max() && static_cast<float>(value) == value;
  std::array<char, 32> digits = {};
  char *begin = digits.data();
  char *limit = begin + digits.size();
  char *end = isFloat ? std::to_chars(begin, limit, static_cast<float>(value)).ptr
                      : std::to_chars(begin, limit, value).ptr;
  return {begin, end};
}

} // namespace

std::string counted(uint64_t count, llvm::StringRef noun) {
  return llvm::formatv("{0} {1}{2}", count, noun, count == 1 ? "" : "s");
}

std::string ordinal(uint64_t number) {
  constexpr std::array Suffixes = {"th", "st", "nd", "rd"};
  bool isRegular = number % 10 >= Suffixes.size() || number / 10 % 10 == 1;
  return std::to_string(number) + Suffixes[isRegular ? 0 : number % 10];
}

std::vector<llvm::StringRef> wrap(llvm::StringRef text, size_t width) {
  std::vector<llvm::StringRef> lines;
  while (!text.empty()) {
    size_t end = text.size() <= width ? text.size() : text.rfind(' ', width + 1);
    if (end == llvm::StringRef::npos)
      end = text.find(' ');
    // What stands in backquotes is there to be pasted, so it moves to the next line whole.
    if (llvm::StringRef line = text.substr(0, end); end < text.size() && line.count('`') % 2 == 1)
      if (size_t before = line.substr(0, line.rfind('`')).rfind(' ');
          before != llvm::StringRef::npos)
        end = before;
    lines.push_back(text.substr(0, end));
    text = text.substr(end).ltrim(' ');
  }
  return lines;
}

std::string listed(llvm::ArrayRef<std::string> items) {
  if (items.size() < 2)
    return llvm::join(items, "");
  return llvm::join(items.drop_back(), ", ") + " and " + items.back();
}

std::string toString(const result::Number &number) {
  return std::visit([](auto value) { return valueToString(value); }, number);
}

std::string toString(const Position &position) {
  std::string text = position.file.empty() ? "gpuproof" : position.file;
  if (position.line > 0)
    text += ":" + std::to_string(position.line);
  if (position.line > 0 && position.column > 0)
    text += ":" + std::to_string(position.column);
  return text;
}

std::string toString(const result::Triple &ids) {
  return llvm::formatv("({0},{1},{2})", ids[0], ids[1], ids[2]);
}

} // namespace gpuproof::report
