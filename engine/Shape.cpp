#include "engine/Shape.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::engine {

std::optional<ListedShape> parseShape(llvm::StringRef text, uint64_t least) {
  if (text.consume_front("[") && !text.consume_back("]"))
    return std::nullopt;
  llvm::SmallVector<llvm::StringRef, 3> entries;
  text.split(entries, ',');
  ir::Shape shape = {least, least, least};
  if (entries.size() > shape.size())
    return std::nullopt;

  for (auto [spaced, size] : llvm::zip(entries, shape)) {
    llvm::StringRef entry = spaced.trim();
    if (entry == "any" || entry == "*")
      size.reset();
    else if (entry.getAsInteger(10, *size) || *size < least)
      return std::nullopt;
  }
  return ListedShape{shape, static_cast<unsigned>(entries.size())};
}

} // namespace gpuproof::engine
