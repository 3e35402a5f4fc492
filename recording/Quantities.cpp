#include "recording/Quantities.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <span>

namespace gpuproof::recording {
namespace {

using Kind = Quantity::Kind;

/// Calls `visit(kind, byte, field)` for each size and offset of the argument.
void forEachSize(auto &argument, const auto &visit) {
  const auto visitRegion = [&](auto &region, uint32_t byte) {
    visit(Kind::Size, byte, region.size);
    visit(Kind::Offset, byte, region.offset);
  };
  std::visit(
      [&](auto &held) {
        using Held = std::remove_cvref_t<decltype(held)>;
        if constexpr (std::is_same_v<Held, Local>)
          visit(Kind::Size, 0, held.size);
        if constexpr (std::is_same_v<Held, Value>)
          for (auto &[byte, pointer] : held.pointers)
            visitRegion(pointer.region, byte);
        if constexpr (requires { held.region; })
          visitRegion(held.region, 0);
        if constexpr (std::is_same_v<Held, Image>) {
          visit(Kind::Width, 0, held.width);
          visit(Kind::Height, 0, held.height);
          visit(Kind::Depth, 0, held.depth);
          visit(Kind::Layers, 0, held.layers);
          visit(Kind::RowPitch, 0, held.rowPitch);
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
  forEachSize(launch.arguments[quantity.index], [&](Kind kind, uint32_t byte, auto &field) {
    if (kind == quantity.kind && byte == quantity.byte)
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
    forEachSize(argument, [&](Kind kind, uint32_t byte, uint64_t) {
      quantities.push_back({kind, index, byte});
    });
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
