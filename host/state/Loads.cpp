// Reads scalars, tables and whole buffers.
#include "host/state/Memory.h"

#include "llvm/Support/SaveAndRestore.h"

#include <numeric>

namespace gpuproof::host {
namespace {

constexpr int64_t MaxTableEntries = 64;
constexpr uint64_t MaxTableEntryBytes = 256;

/// The values that an offset takes all differ from `start` by multiples of `stride`.
struct Progression {
  int64_t start;
  int64_t stride;
};

Progression progressionOf(const Terms &terms, Term offset) {
  constexpr int64_t Large = 1 << 24;
  const Node &node = terms[offset];
  if (const auto value = terms.signedOf(offset); value && *value > -Large && *value < Large)
    return {*value, 0};
  if (node.payload != NoSignedWrap ||
      !llvm::is_contained({Opcode::Add, Opcode::Sub, Opcode::Mul}, node.opcode))
    return {0, 1};
  const Progression a = progressionOf(terms, node.operands[0]);
  const Progression b = progressionOf(terms, node.operands[1]);
  Progression result{0, 1};
  if (node.opcode != Opcode::Mul)
    result = {a.start + (node.opcode == Opcode::Add ? b.start : -b.start),
              std::gcd(a.stride, b.stride)};
  else if (b.stride == 0)
    result = {a.start * b.start, std::abs(a.stride * b.start)};
  return std::abs(result.start) < Large && result.stride < Large ? result : Progression{0, 1};
}

} // namespace

std::optional<uint8_t> Memory::readByte(const Contents &contents, int64_t offset) {
  const auto &[begin, cell] = *cellsWithin(contents, offset, offset + 1).begin();
  const bool isImage = cell.origin && !terms.constantOf(cell.value);
  if (isImage && terms.about(cell.value).bytes == nullptr)
    return std::nullopt;
  const auto bits =
      terms.constantOf(isImage ? terms.partOf(cell.value, offset - *cell.origin, 8) : cell.value);
  return bits ? std::optional<uint8_t>(*bits >> (cell.origin ? 0 : 8 * (offset - begin)))
              : std::nullopt;
}

Term Memory::read(const Contents &contents, int64_t offset, unsigned width) {
  const int64_t end = offset + ((width + 7) / 8);
  const auto &[begin, cell] = *cellsWithin(contents, offset, end).begin();
  if (cell.origin && end <= cell.end && !terms.constantOf(cell.value))
    return terms.partOf(cell.value, offset - *cell.origin, width);
  if (!cell.origin && begin == offset && cell.end == end)
    return terms.resize(cell.value, width);

  uint64_t bits = 0;
  for (int64_t at = offset; at < end; ++at) {
    const std::optional<uint8_t> byte = readByte(contents, at);
    if (!byte) {
      loseCells(contents, offset, end, Exposure::Escaped);
      return terms.lostFrom(width, ir::Loss::Cause::Access, cell.value);
    }
    bits |= uint64_t{*byte} << (8 * (at - offset));
  }
  return terms.constant(width, bits);
}

/// An element of a short array. The host is taken to stay within it.
Term Memory::readTable(const Contents &contents, const Place &place, Term offset, unsigned width) {
  int64_t begin = place.begin;
  int64_t limit = place.limit;
  if (const std::optional<Term> size = regions[place.region].bytes; size && begin == -FarOffset)
    if (const auto bytes = terms.constantOf(*size); bytes && *bytes < FarOffset)
      std::tie(begin, limit) = std::pair(0, *bytes);

  const auto cells = cellsWithin(contents, begin, limit);
  const Term first = cells.begin()->second.value;
  const bool isOneRun = std::next(cells.begin()) == cells.end() && cells.begin()->second.origin;
  if (isOneRun && terms.constantOf(first))
    return read(contents, begin, width);
  if (isOneRun && terms.about(first).bytes == nullptr)
    return terms.unknown(width, terms.about(first).origin, terms.about(first).site);

  auto [start, stride] = progressionOf(terms, offset);
  stride = std::max<int64_t>(stride, 1);
  start = begin + (((start - begin) % stride) + stride) % stride;
  const int64_t count = (limit - ((width + 7) / 8) - start + stride) / stride;
  if (count < 1 || count > MaxTableEntries) {
    loseCells(contents, begin, limit, Exposure::Escaped);
    return terms.lost(width, ir::Loss::Cause::Access);
  }
  const int64_t last = start + ((count - 1) * stride);
  Term element = read(contents, last, width);
  for (int64_t at = last - stride; at >= start; at -= stride)
    element = terms.select(terms.equal(offset, terms.constant(64, at)), read(contents, at, width),
                           element);
  if (terms.is(element, Opcode::Select))
    assume(terms.all({terms.atMost(terms.constant(64, start), offset, true),
                      terms.atMost(offset, terms.constant(64, last), true)}));
  return element;
}

Term Memory::peek(Term pointer, unsigned width) {
  const llvm::SaveAndRestore path(state.path);
  const llvm::SaveAndRestore isReachable(state.isReachable);
  return load(pointer, width);
}

Term Memory::load(Term pointer, unsigned width) {
  if (const auto choice = choiceOf(pointer)) {
    const auto isNull = [&](Term arm) { return terms.constantOf(terms.splitPointer(arm).first); };
    if (isNull(choice->ifTrue) == 0U || isNull(choice->ifFalse) == 0U)
      return load(isNull(choice->ifTrue) == 0U ? choice->ifFalse : choice->ifTrue, width);
    const Term ifTrue = peek(choice->ifTrue, width);
    return terms.select(choice->condition, ifTrue, peek(choice->ifFalse, width));
  }
  const Place place = placeOf(pointer);
  const std::shared_ptr<Contents> contents = contentsIn(state, place.region);
  const Term value = place.isExact
                         ? read(*contents, place.begin, width)
                         : readTable(*contents, place, terms.splitPointer(pointer).second, width);
  if (terms.is(value, Opcode::Havoc) && terms.about(value).name.empty())
    terms.about(value).name = regions[place.region].name;
  exposeLost();
  return value;
}

/// Any division into scalars gives the right bytes. This one is that of the first candidate.
std::optional<std::map<int64_t, Term>> Memory::scalarsAt(Term pointer, uint64_t bytes) {
  Term example = pointer;
  while (const auto choice = choiceOf(example))
    example = choice->ifTrue;
  if (bytes > MaxTableEntryBytes || !regionOf(example))
    return std::nullopt;
  const Place place = placeOf(example);
  const int64_t begin = place.begin == -FarOffset ? 0 : place.begin;
  const std::shared_ptr<Contents> contents = contentsIn(state, place.region);
  std::map<int64_t, Term> scalars;
  for (int64_t at = 0; std::cmp_less(at, bytes);) {
    const auto &[start, cell] = *cellsWithin(*contents, begin + at, begin + at + 1).begin();
    const int64_t room = std::min<int64_t>(cell.end - begin, static_cast<int64_t>(bytes)) - at;
    const bool isScalar = !cell.origin && start == begin + at && cell.end - start == room;
    const int64_t size = isScalar ? room : room >= 4 && at % 4 == 0 ? 4 : 1;
    scalars[at] = load(offset(pointer, terms.constant(64, at)),
                       isScalar ? terms.widthOf(cell.value) : 8 * size);
    at += size;
  }
  return scalars;
}

std::optional<std::vector<uint8_t>> Memory::loadBytes(Term pointer, uint64_t count) {
  if (!regionOf(pointer) || choiceOf(pointer) || !placeOf(pointer).isExact)
    return std::nullopt;
  const Place place = placeOf(pointer);
  const std::shared_ptr<Contents> contents = contentsIn(state, place.region);
  std::vector<uint8_t> bytes;
  for (int64_t at = place.begin; bytes.size() < count; ++at) {
    const std::optional<uint8_t> byte = readByte(*contents, at);
    if (!byte)
      return std::nullopt;
    bytes.push_back(*byte);
  }
  return bytes;
}

std::optional<uint8_t> Memory::loadFill(Term pointer, std::optional<uint64_t> bytes) {
  if (!regionOf(pointer) || choiceOf(pointer) || !placeOf(pointer).isExact)
    return std::nullopt;
  const Place place = placeOf(pointer);
  const std::shared_ptr<Contents> contents = contentsIn(state, place.region);
  const Cell &cell = cellsWithin(*contents, place.begin, place.begin + 1).begin()->second;
  const auto byte = cell.origin ? terms.constantOf(cell.value) : std::nullopt;
  const bool isWhole =
      cell.end >= FarOffset || (bytes && std::cmp_greater_equal(cell.end - place.begin, *bytes));
  return byte && isWhole ? std::optional<uint8_t>(*byte) : std::nullopt;
}

llvm::SmallVector<Term> Memory::scalarsBehind(Term pointer) {
  llvm::SmallVector<Term> scalars;
  for (const RegionId region : targetsOf(pointer))
    if (regions[region].kind != Region::Kind::Function) {
      const std::shared_ptr<Contents> contents = contentsIn(state, region);
      for (const Cell &cell : llvm::make_second_range(contents->cells))
        if (!cell.origin)
          scalars.push_back(cell.value);
    }
  return scalars;
}

std::optional<LossSite> Memory::lossIn(Term pointer, std::optional<uint64_t> bytes) {
  if (!regionOf(pointer) || choiceOf(pointer) || !placeOf(pointer).isExact)
    return std::nullopt;
  const Place place = placeOf(pointer);
  const std::shared_ptr<Contents> contents = contentsIn(state, place.region);
  const auto size = static_cast<int64_t>(std::clamp<uint64_t>(bytes.value_or(1), 1, FarOffset));
  for (const auto &entry : cellsWithin(*contents, place.begin, place.begin + size))
    if (const auto unknown = terms.lostIn(entry.second.value);
        unknown && terms.about(*unknown).site.cause != ir::Loss::Cause::Uninitialised)
      return terms.about(*unknown).site;
  return std::nullopt;
}

} // namespace gpuproof::host
