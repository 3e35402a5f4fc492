#include "support/Limits.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace gpuproof {
namespace {

struct LimitRow {
  llvm::StringRef name;
  llvm::StringRef description;
};

constexpr auto LimitRows = std::to_array<LimitRow>({
#define LIMIT(Name, Default, Description) {#Name, Description},
#include "support/Limits.def"
});

constexpr auto SwitchRows = std::to_array<LimitRow>({
#define SWITCH(Name, Default, Description) {#Name, Description},
#include "support/Limits.def"
});

} // namespace

llvm::Error Limits::set(llvm::StringRef assignment) {
  llvm::StringRef name;
  llvm::StringRef text;
  std::tie(name, text) = assignment.split('=');
  const auto assign = [&](uint32_t &target, uint32_t most) -> llvm::Error {
    uint32_t value = 0;
    if (!llvm::to_integer(text, value, 10) || value > most)
      return llvm::createStringError(name + " takes a number from 0 to " + llvm::Twine(most));
    target = value;
    return llvm::Error::success();
  };
  for (auto [row, value] : llvm::zip_equal(LimitRows, values))
    if (row.name == name)
      return assign(value, UINT32_MAX);
  for (auto [row, value] : llvm::zip_equal(SwitchRows, switches))
    if (row.name == name)
      return assign(value, 1);
  return llvm::createStringError("no limit or switch is called '" + name + "'");
}

llvm::StringRef nameOf(Limit limit) { return LimitRows[static_cast<size_t>(limit)].name; }

llvm::StringRef descriptionOf(Limit limit) {
  return LimitRows[static_cast<size_t>(limit)].description;
}

} // namespace gpuproof
