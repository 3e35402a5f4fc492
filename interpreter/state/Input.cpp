#include "interpreter/state/Input.h"

#include "ir/Element.h"
#include "ir/Evaluate.h"

#include "llvm/Support/xxhash.h"

namespace gpuproof::interpreter {
namespace {

constexpr uint64_t SmallIntegers = 8;
constexpr uint64_t WideIntegers = uint64_t{1} << 16;
constexpr double WideFloats = 1000;

} // namespace

uint64_t mix(uint64_t a, uint64_t b) {
  const std::array words = {a, b};
  return llvm::xxh3_64bits({reinterpret_cast<const uint8_t *>(words.data()), sizeof(words)});
}

Input::Input(const ir::Kernel &kernel, const Scenario &scenario)
    : kernel(kernel), scenario(scenario) {
  for (const Cell &cell : scenario.cells)
    for (unsigned byte = 0; byte < std::min(cell.bytes, 8U); ++byte)
      given[startOf(cell.object) + cell.offset + byte] = cell.value >> (8 * byte);
}

uint64_t Input::integerAt(int64_t index, uint64_t place) const {
  switch (scenario.fill) {
  case Fill::Zeros:
    return 0;
  case Fill::Ones:
    return 1;
  case Fill::Ascending:
    return index;
  case Fill::Small:
    return scatter(place) % SmallIntegers;
  case Fill::Wide:
    return scatter(place) % WideIntegers;
  }
  llvm_unreachable("unknown fill");
}

double Input::floatAt(int64_t index, uint64_t place) const {
  if (scenario.fill != Fill::Small && scenario.fill != Fill::Wide)
    return static_cast<double>(static_cast<int64_t>(integerAt(index, place)));
  // An odd multiple of 2^-11 in (-1, 1), which even a half holds exactly.
  const double unit = static_cast<double>(scatter(place) % 4096 | 1) / 2048 - 1;
  return scenario.fill == Fill::Small ? unit : unit * WideFloats;
}

Value Input::scalarAt(const ir::SourceType &type, Address address, uint64_t instance) const {
  const int64_t index = offsetOf(address) / static_cast<int64_t>(type.bytes);
  const uint64_t place = address ^ instance;
  switch (type.kind) {
  case ir::SourceType::Kind::Pointer:
    return Unknown;
  case ir::SourceType::Kind::Float:
    if (type.bytes != 2 && type.bytes != 4 && type.bytes != 8)
      return Unknown;
    return {ir::encodeFloat(floatAt(index, place), 8 * type.bytes)};
  case ir::SourceType::Kind::Bool:
    return {integerAt(index, place) & 1};
  default:
    return {integerAt(index, place)};
  }
}

void Input::fill(Page &page, Address start, uint64_t instance) const {
  const ir::ObjectId object = objectOf(start);
  if (const ir::Space space = kernel.objects[object].space;
      !scenario.fillsUnset && (space == ir::Space::Shared || space == ir::Space::Private) &&
      kernel.objects[object].initializer.empty()) {
    page.unknown = lowBits(PageBytes);
    return;
  }
  const ir::SourceType untyped = {ir::SourceType::Kind::Unsigned, 4};
  for (unsigned at = 0; at < PageBytes;) {
    const ir::SourceType *typed = ir::scalarAt(kernel, object, offsetOf(start + at));
    const ir::SourceType &type = typed ? *typed : untyped;
    const unsigned first = at - at % type.bytes;
    const Value value = scalarAt(type, start + first, instance);
    // Padding may end at any byte.
    const unsigned end = typed ? std::min<uint64_t>(first + type.bytes, PageBytes) : at + 1;
    for (; at < end; ++at) {
      page.bytes[at] = at - first < 8 ? value.bits >> (8 * (at - first)) : 0;
      page.unknown |= static_cast<uint64_t>(value.unknown) << at;
    }
  }

  for (const UniformBuffer &buffer : scenario.uniform)
    if (buffer.object == object) {
      for (unsigned at = 0; at < PageBytes; ++at)
        page.bytes[at] = buffer.value >> (8 * (at % buffer.bytes));
      page.unknown = 0;
    }
  for (auto cell = given.lower_bound(start); cell != given.end() && cell->first < start + PageBytes;
       ++cell)
    page.bytes[cell->first - start] = cell->second;

  if (const std::optional<uint8_t> byte = kernel.objects[object].fill) {
    std::ranges::fill(page.bytes, *byte);
    page.unknown = 0;
  }
  const std::vector<uint8_t> &initializer = kernel.objects[object].initializer;
  const auto offset = static_cast<uint64_t>(offsetOf(start));
  for (unsigned at = 0; at < PageBytes && offset + at < initializer.size(); ++at) {
    page.bytes[at] = initializer[offset + at];
    page.unknown &= ~(uint64_t{1} << at);
  }
}

uint64_t Input::arbitrary(uint64_t place) const {
  return integerAt(static_cast<int64_t>(scatter(place) % WideIntegers), place);
}

uint64_t Input::sample(const ir::Instruction &instruction, llvm::ArrayRef<Value> operands) const {
  uint64_t place = instruction.has<ir::ImageAxis>()
                       ? instruction.as<ir::ImageAxis>().axis
                       : llvm::xxh3_64bits(instruction.as<ir::Text>().value);
  for (const Value &operand : operands)
    place = mix(place, operand.bits);
  // The type is not known, but the bits of a small integer are also a float in [0, 1].
  const uint64_t bits = arbitrary(place) % SmallIntegers & lowBits(instruction.width);
  const bool mayBeSize = operands.size() == 1;
  return mayBeSize && bits == 0 ? 1 : bits;
}

} // namespace gpuproof::interpreter
