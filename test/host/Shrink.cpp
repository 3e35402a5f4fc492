#include "test/host/Shrink.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gpuproof::host_campaign {
namespace {

using llvm::StringRef;

/// The generator ends each of its names with a number, or with that and one letter.
std::vector<StringRef> namesIn(StringRef line) {
  const auto isInName = [](char letter) { return llvm::isAlnum(letter) || letter == '_'; };
  std::vector<StringRef> names;
  while (!(line = line.drop_until(isInName)).empty()) {
    const StringRef word = line.take_while(isInName);
    if (llvm::isAlpha(word[0]) && llvm::any_of(word, llvm::isDigit) && word != "dim3")
      names.push_back(word);
    line = line.drop_front(word.size());
  }
  return names;
}

/// The line at which each name of a file first occurs, which is its declaration.
std::map<StringRef, StringRef> declarationsOf(const Lines &lines) {
  std::map<StringRef, StringRef> declarations;
  for (const std::string &line : lines)
    for (const StringRef name : namesIn(line))
      declarations.emplace(name, line);
  return declarations;
}

/// This spares most of the compilations that would fail.
bool keepsDeclarations(const Lines &shorter, const Lines &lines) {
  return std::ranges::includes(declarationsOf(lines), declarationsOf(shorter));
}

/// A kernel's lines keep it within its buffers, and it has no inner blocks.
bool isInKernel(const Lines &lines, size_t index) {
  while (index-- > 0)
    if (nestingOf(lines[index]) != 0)
      return StringRef(lines[index]).contains("__global__");
  return false;
}

/// The ways to remove the line: with the block that it starts, or with just that block's end.
std::vector<Lines> cutsAt(const Lines &lines, size_t first) {
  if (lines[first].starts_with('}') || lines[first].starts_with('#'))
    return {};
  size_t last = first;
  for (int depth = nestingOf(lines[first]); depth > 0;)
    depth += nestingOf(lines[++last]);
  std::vector<Lines> cuts{lines};
  cuts[0].erase(cuts[0].begin() + first, cuts[0].begin() + last + 1);
  if (last > first + 1 && !StringRef(lines[first]).contains("void ")) {
    Lines &unwrapped = cuts.emplace_back(lines);
    unwrapped.erase(unwrapped.begin() + last);
    unwrapped.erase(unwrapped.begin() + first);
  }
  return cuts;
}

} // namespace

Program shrink(Program program, llvm::function_ref<bool(const Program &)> fails) {
  const auto tryCuts = [&](Lines &lines, size_t index) {
    for (Lines &other : cutsAt(lines, index))
      if (keepsDeclarations(other, lines)) {
        std::swap(lines, other);
        if (fails(program))
          return;
        std::swap(lines, other);
      }
  };
  // Uses come after declarations, so one pass from the end removes both.
  for (Lines &lines : llvm::make_second_range(llvm::reverse(program.files)))
    for (size_t index = lines.size(); index-- > 0;)
      if (!isInKernel(lines, index))
        tryCuts(lines, index);
  return program;
}

} // namespace gpuproof::host_campaign
