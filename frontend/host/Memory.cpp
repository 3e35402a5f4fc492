// Loads, stores and escapes in the host's memory.
#include "frontend/host/Memory.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace gpuproof::frontend::host {
namespace {

/// Offsets are followed only within this distance of a region's start.
constexpr int64_t Far = int64_t{1} << 48;
constexpr size_t MaxTableCells = 34;
constexpr size_t MaxCells = 1024;

int64_t bytesOf(unsigned width) { return (width + 7) / 8; }

Contents filledWith(Term value, bool hasEscaped) {
  return {{{-2 * Far, {2 * Far, value, 0}}}, hasEscaped};
}

auto overlapping(const Contents &contents, int64_t begin, int64_t end) {
  return llvm::make_range(std::prev(contents.cells.upper_bound(begin)),
                          contents.cells.lower_bound(end));
}

} // namespace

void Memory::reset() {
  state = {.isReachable = true, .globals = terms.unknown(64), .foreign = terms.unknown(64)};
}

void Memory::assume(Term condition) {
  if (condition == terms.truth(false) || llvm::is_contained(state.guard, terms.negation(condition)))
    state.isReachable = false;
  else if (condition != terms.truth(true) && !llvm::is_contained(state.guard, condition))
    state.guard.push_back(condition);
}

Term Memory::add(Region region, Unknown::Origin origin) {
  const bool isListed =
      region.kind == Region::Kind::Local || region.kind == Region::Kind::Allocation;
  const RegionId id = regions.add(std::move(region));
  if (isListed)
    state.regions[id] = std::make_shared<Contents>(filledWith(terms.unknown(64, origin), false));
  return terms.address(id);
}

void Memory::release(Term address) {
  if (const auto region = regionOf(address))
    state.regions.erase(*region);
}

std::optional<RegionId> Memory::regionOf(Term pointer) {
  const Node &base = terms[terms.splitPointer(pointer).first];
  return base.opcode == Opcode::Address ? std::optional(static_cast<RegionId>(base.payload))
                                        : std::nullopt;
}

/// Empty for a choice of pointers, one of which is known.
std::optional<Memory::Place> Memory::placeOf(Term pointer) {
  const auto [base, bytes] = terms.splitPointer(pointer);
  std::optional<int64_t> offset = terms.signedOf(bytes);
  if (offset && (*offset <= -Far || *offset >= Far))
    offset.reset();
  if (const auto region = regionOf(base))
    return Place{*region, offset};
  if (terms[base].holdsAddress)
    return std::nullopt;
  const auto [entry, isNew] = foreignRegions.try_emplace(base);
  if (isNew)
    entry->second = regions.add({Region::Kind::Foreign});
  return Place{entry->second, offset};
}

std::shared_ptr<Contents> Memory::contentsIn(const State &owner, RegionId region) {
  if (const auto found = owner.regions.find(region); found != owner.regions.end())
    return found->second;
  const Region::Kind kind = regions[region].kind;
  const Term whole = regions[region].isConstant      ? terms.unknown(64)
                     : kind == Region::Kind::Global  ? owner.globals
                     : kind == Region::Kind::Foreign ? owner.foreign
                                                     : terms.unknown(64);
  return std::make_shared<Contents>(
      filledWith(terms.partOf(whole, ir::indexOf(region), 64),
                 kind == Region::Kind::Global || kind == Region::Kind::Foreign));
}

Contents &Memory::edit(RegionId region) {
  if (!state.regions.contains(region)) {
    auto contents = contentsIn(state, region);
    state.regions[region] = std::move(contents);
  }
  std::shared_ptr<Contents> &contents = state.regions[region];
  if (contents.use_count() > 1)
    contents = std::make_shared<Contents>(*contents);
  return *contents;
}

/// Forgets what a store to `region` may overwrite under another name.
Contents &Memory::prepareStore(RegionId region) {
  if (regions[region].kind == Region::Kind::Foreign) {
    auto own = contentsIn(state, region);
    clobber();
    state.regions[region] = std::move(own);
  } else if (!regions[region].isConstant && edit(region).hasEscaped) {
    clobberForeign();
  }
  Contents &contents = edit(region);
  if (contents.cells.size() > MaxCells) {
    loseContents(contents);
    contents = filledWith(terms.unknown(64), contents.hasEscaped);
  }
  return contents;
}

Term Memory::read(const Contents &contents, int64_t offset, unsigned width) {
  const int64_t end = offset + bytesOf(width);
  const auto cells = overlapping(contents, offset, end);
  const auto &[begin, cell] = *cells.begin();
  if (cell.origin && end <= cell.end)
    return terms.constantOf(cell.value) ? terms.constant(width, 0)
                                        : terms.partOf(cell.value, offset - *cell.origin, width);
  if (!cell.origin && begin == offset && terms.widthOf(cell.value) == width)
    return cell.value;
  for (const auto &entry : cells)
    lose(entry.second.value);
  return terms.unknown(width);
}

/// An element of a short array whose elements are all known.
Term Memory::readTable(const Contents &contents, Term offset, unsigned width) {
  const auto elements = llvm::drop_end(llvm::drop_begin(contents.cells));
  const auto isElement = [&](const auto &entry) {
    return !entry.second.origin && terms.widthOf(entry.second.value) == width;
  };
  Term element = terms.unknown(width);
  if (contents.cells.size() < 3 || contents.cells.size() > MaxTableCells ||
      !llvm::all_of(elements, isElement)) {
    loseContents(contents);
    return element;
  }
  for (const auto &[begin, cell] : llvm::reverse(elements))
    element = terms.select(terms.equal(offset, terms.constant(64, begin)), cell.value, element);
  return element;
}

Term Memory::load(Term pointer, unsigned width) {
  const auto [base, offset] = terms.splitPointer(pointer);
  const auto place = placeOf(pointer);
  if (!place) {
    const auto &choice = terms[base].operands;
    const Term ifTrue = load(terms.binary(Opcode::Offset, choice[1], offset), width);
    return terms.select(choice[0], ifTrue,
                        load(terms.binary(Opcode::Offset, choice[2], offset), width));
  }
  const auto contents = contentsIn(state, place->region);
  Term value =
      place->offset ? read(*contents, *place->offset, width) : readTable(*contents, offset, width);
  if (regions[place->region].isVolatile)
    lose(std::exchange(value, terms.unknown(width)));
  escapeLost();
  return value;
}

void Memory::put(Contents &contents, int64_t offset, const Cell &cell) {
  auto &cells = contents.cells;
  for (const int64_t cut : {offset, cell.end}) {
    auto &[begin, old] = *std::prev(cells.upper_bound(cut));
    if (begin == cut)
      continue;
    if (!old.origin) {
      lose(old.value);
      old = {old.end, terms.unknown(64), 0};
    }
    cells.emplace(cut, old);
    old.end = cut;
  }
  cells.erase(cells.find(offset), cells.find(cell.end));
  cells.emplace(offset, cell);
  if (contents.hasEscaped)
    lose(cell.value);
}

void Memory::store(Term pointer, Term value) {
  const auto place = placeOf(pointer);
  if (!place || !place->offset) {
    escape(value);
    return forget(pointer);
  }
  put(prepareStore(place->region), *place->offset,
      {*place->offset + bytesOf(terms.widthOf(value)), value});
  escapeLost();
}

void Memory::copy(Term destination, Term source, uint64_t bytes) {
  const auto to = placeOf(destination);
  const auto from = placeOf(source);
  if (bytes == 0)
    return;
  if (!to || !to->offset || !from || !from->offset || bytes >= Far ||
      regions[from->region].isVolatile) {
    escapeContents(source);
    return forget(destination, bytes);
  }
  const auto original = contentsIn(state, from->region);
  Contents &contents = prepareStore(to->region);
  const int64_t first = *from->offset;
  const int64_t last = first + static_cast<int64_t>(bytes);
  const int64_t shift = *to->offset - first;
  for (const auto &[begin, cell] : overlapping(*original, first, last)) {
    Cell part{std::min(cell.end, last) + shift, cell.value};
    if (cell.origin) {
      part.origin = terms.constantOf(cell.value) ? 0 : *cell.origin + shift;
    } else if (begin < first || cell.end > last) {
      lose(cell.value);
      part = {part.end, terms.unknown(64), 0};
    }
    put(contents, std::max(begin, first) + shift, part);
  }
  escapeLost();
}

void Memory::zero(Term pointer, uint64_t bytes) { fill(pointer, bytes, terms.constant(64, 0)); }

void Memory::forget(Term pointer, std::optional<uint64_t> bytes) {
  fill(pointer, bytes, terms.unknown(64));
}

void Memory::fill(Term pointer, std::optional<uint64_t> bytes, Term value) {
  if (bytes == 0U || terms.constantOf(pointer) == 0U)
    return;
  const auto place = placeOf(pointer);
  if (!place) {
    for (const Term arm : llvm::drop_begin(terms[terms.splitPointer(pointer).first].operands))
      forget(arm);
    return;
  }
  Contents &contents = prepareStore(place->region);
  if (place->offset && bytes && *bytes < Far) {
    const int64_t end = *place->offset + static_cast<int64_t>(*bytes);
    // Bytes that become unknown may well keep their values.
    if (!terms.constantOf(value))
      for (const auto &entry : overlapping(contents, *place->offset, end))
        lose(entry.second.value);
    put(contents, *place->offset, {end, value, 0});
  } else {
    loseContents(contents);
    contents = filledWith(terms.unknown(64), contents.hasEscaped);
  }
  escapeLost();
}

void Memory::lose(Term value) {
  if (terms[value].holdsAddress)
    lost.push_back(value);
}

void Memory::loseContents(const Contents &contents) {
  for (const auto &entry : contents.cells)
    lose(entry.second.value);
}

void Memory::escapeLost() {
  while (!lost.empty()) {
    const Term pointer = lost.back();
    lost.pop_back();
    for (const Term address : terms.find(pointer, Opcode::Address)) {
      const auto region = static_cast<RegionId>(terms[address].payload);
      if (regions[region].kind == Region::Kind::Function) {
        escapedFunctions.insert(region);
      } else if (const auto contents = contentsIn(state, region); !contents->hasEscaped) {
        edit(region).hasEscaped = true;
        loseContents(*contents);
      }
    }
  }
}

void Memory::escape(Term pointer) {
  lose(pointer);
  escapeLost();
}

void Memory::escapeContents(Term pointer) {
  for (const Term address : terms.find(pointer, Opcode::Address))
    loseContents(*contentsIn(state, static_cast<RegionId>(terms[address].payload)));
  escapeLost();
}

/// No pointer is lost here, since those in an escaped region have escaped already.
void Memory::dropEscaped(llvm::function_ref<bool(const Region &)> isReached) {
  llvm::SmallVector<RegionId> unlisted;
  for (auto &[id, contents] : state.regions) {
    const Region &region = regions[id];
    if (!contents->hasEscaped || region.isConstant || !isReached(region))
      continue;
    if (region.kind == Region::Kind::Global || region.kind == Region::Kind::Foreign)
      unlisted.push_back(id);
    else
      contents = std::make_shared<Contents>(filledWith(terms.unknown(64), true));
  }
  for (const RegionId id : unlisted)
    state.regions.erase(id);
  state.foreign = terms.unknown(64);
}

void Memory::clobber() {
  dropEscaped([](const Region &) { return true; });
  state.globals = terms.unknown(64);
}

void Memory::clobberHeap() {
  dropEscaped([](const Region &region) {
    return region.kind == Region::Kind::Allocation || region.kind == Region::Kind::Foreign;
  });
}

void Memory::clobberForeign() {
  dropEscaped([](const Region &region) { return region.kind == Region::Kind::Foreign; });
}

void Memory::shareWithDevice(Term pointer) {
  escape(pointer);
  if (!terms[pointer].holdsAddress)
    return;
  for (const Term address : terms.find(pointer, Opcode::Address))
    if (Region &region = regions[static_cast<RegionId>(terms[address].payload)];
        region.kind != Region::Kind::Allocation)
      region.isVolatile = true;
}

/// Each callback gives the new value, or nothing to keep that of `first`.
Contents
Memory::merge(const Contents &first, const Contents &second,
              llvm::function_ref<std::optional<Term>(Term)> mergeRuns,
              llvm::function_ref<std::optional<Term>(Term, Term, const Cell &)> mergeScalars) {
  Contents result = first;
  for (const auto &[begin, cell] : second.cells)
    for (const auto &[ownBegin, own] : overlapping(first, begin, cell.end))
      if (cell.origin && own.origin && (cell.value != own.value || cell.origin != own.origin))
        if (const auto run = mergeRuns(own.value))
          put(result, std::max(begin, ownBegin), {std::min(cell.end, own.end), *run, 0});
  for (const Contents *side : {&first, &second})
    for (const auto &[begin, cell] : side->cells) {
      const auto &[ownBegin, own] = *overlapping(first, begin, cell.end).begin();
      const unsigned width = terms.widthOf(cell.value);
      const bool isDone =
          side == &second && !own.origin && ownBegin == begin && terms.widthOf(own.value) == width;
      if (cell.origin || isDone)
        continue;
      const Term a = read(first, begin, width);
      if (const Term b = read(second, begin, width); a != b)
        if (const auto value = mergeScalars(a, b, own.end >= cell.end ? own : cell))
          put(result, begin, {cell.end, *value});
    }
  result.hasEscaped |= second.hasEscaped;
  if (result.hasEscaped)
    loseContents(result);
  return result;
}

} // namespace gpuproof::frontend::host
