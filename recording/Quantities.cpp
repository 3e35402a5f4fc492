#include "recording/Quantities.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace gpuproof::recording {
namespace {

using Kind = Quantity::Kind;

/// Calls `visit(kind, field)` for each size and offset of the argument.
void forEachSize(auto &argument, const auto &visit) {
  std::visit(
      [&](auto &held) {
        using Held = std::remove_cvref_t<decltype(held)>;
        if constexpr (std::is_same_v<Held, Local>)
          visit(Kind::Size, held.size);
        if constexpr (requires { held.region; }) {
          visit(Kind::Size, held.region.size);
          visit(Kind::Offset, held.region.offset);
        }
        if constexpr (std::is_same_v<Held, Image>) {
          visit(Kind::Width, held.width);
          visit(Kind::Height, held.height);
          visit(Kind::Depth, held.depth);
          visit(Kind::Layers, held.layers);
          visit(Kind::RowPitch, held.rowPitch);
        }
      },
      argument);
}

/// Where the launch keeps a quantity that is not part of a value.
auto &fieldOf(auto &launch, const Quantity &quantity) {
  if (quantity.kind == Kind::GlobalSize)
    return launch.globalSize[quantity.index];
  if (quantity.kind == Kind::GlobalOffset)
    return launch.globalOffset[quantity.index];
  decltype(launch.globalSize.data()) found = nullptr;
  forEachSize(launch.arguments[quantity.index], [&](Kind kind, auto &field) {
    if (kind == quantity.kind)
      found = &field;
  });
  assert(found && "the launch has no such quantity");
  return *found;
}

auto wordOf(auto &launch, const Quantity &quantity) {
  auto &value = std::get<Value>(launch.arguments[quantity.index]);
  const std::span rest = std::span(value.bytes).subspan(quantity.byte);
  return rest.first(std::min(wordSizeOf(value), rest.size()));
}

} // namespace

std::vector<Quantity> quantitiesOf(const Launch &launch) {
  std::vector<Quantity> quantities;
  for (const Kind kind : {Kind::GlobalSize, Kind::GlobalOffset})
    for (uint32_t dimension = 0; dimension < launch.globalSize.size(); ++dimension)
      quantities.push_back({kind, dimension});
  for (uint32_t index = 0; index < launch.arguments.size(); ++index) {
    const Argument &argument = launch.arguments[index];
    if (const auto *value = std::get_if<Value>(&argument))
      for (uint32_t byte = 0; byte < value->bytes.size(); byte += wordSizeOf(*value))
        quantities.push_back({Kind::Value, index, byte});
    forEachSize(argument, [&](Kind kind, uint64_t) { quantities.push_back({kind, index}); });
  }
  return quantities;
}

size_t wordSizeOf(const Value &value) { return value.bytes.size() == 8 ? 8 : 4; }

int64_t get(const Launch &launch, const Quantity &quantity) {
  if (quantity.kind != Kind::Value)
    return static_cast<int64_t>(fieldOf(launch, quantity));
  const std::span word = wordOf(launch, quantity);
  uint64_t bits = 0;
  for (const uint8_t byte : llvm::reverse(word))
    bits = bits << 8 | byte;
  return llvm::SignExtend64(bits, 8 * word.size());
}

void set(Launch &launch, const Quantity &quantity, int64_t number) {
  if (quantity.kind != Kind::Value) {
    fieldOf(launch, quantity) = static_cast<uint64_t>(number);
    return;
  }
  for (uint8_t &byte : wordOf(launch, quantity)) {
    byte = static_cast<uint8_t>(number);
    number >>= 8;
  }
}

} // namespace gpuproof::recording
