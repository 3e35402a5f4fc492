// Regions, their exposure, and stores.
#include "host/state/Memory.h"

namespace gpuproof::host {
namespace {

using Cause = ir::Loss::Cause;

constexpr size_t MaxCells = 1100;
/// A freed allocation has this byte at an offset that no access comes to, where joins treat it as
/// they do any other.
constexpr int64_t ReleaseMark = -FarOffset / 4;
constexpr uint8_t ReleasedByte = 0xfe;

std::shared_ptr<Contents> filledWith(Term filler) {
  auto contents = std::make_shared<Contents>();
  contents->cells.emplace(-2 * FarOffset, Cell{2 * FarOffset, filler, 0});
  return contents;
}

int64_t endOf(int64_t begin, std::optional<uint64_t> bytes) {
  return bytes && *bytes < FarOffset / 2 ? begin + static_cast<int64_t>(*bytes) : FarOffset;
}

} // namespace

State Memory::start(Terms &terms) {
  State state{.isReachable = true};
  for (Term &epoch : state.epochs)
    epoch = terms.unknown(64, Unknown::Origin::Open);
  return state;
}

void Memory::assume(Term condition) {
  condition = state.path.decide(terms, condition);
  if (condition == terms.truth(false))
    state.isReachable = false;
  else if (condition != terms.truth(true))
    state.path.add(terms, world.steps, condition, openLoops);
}

Term Memory::add(Region region, std::optional<Term> filler) {
  const Region::Kind kind = region.kind;
  const RegionId id = regions.add(std::move(region));
  if (filler || kind == Region::Kind::Allocation)
    state.regions.edit(id) = filledWith(filler ? *filler : terms.lost(64, Cause::Uninitialised));
  return terms.address(id);
}

void Memory::initialize(RegionId global, Term filler, const std::map<int64_t, Term> &pointers,
                        Exposure exposure, bool isFrozen, const State &start) {
  const std::shared_ptr<Contents> contents = regions[global].initial = filledWith(filler);
  contents->exposure = exposure;
  contents->isFrozen = isFrozen;
  contents->epoch = epochOf(start, global, *contents).value_or(Term());
  for (const auto &[offset, value] : pointers)
    put(*contents, offset, {offset + 8, value});
  // Globals that they lead to are named in any case.
  for (const auto &[pointer, level] : std::exchange(lost, {}))
    for (const RegionId target : targetsOf(pointer))
      if (regions[target].kind == Region::Kind::Function)
        exposedFunctions.emplace_back(target, level);
}

std::optional<RegionId> Memory::regionOf(Term pointer) const {
  const Node &node = terms[pointer];
  if (node.opcode == Opcode::Offset)
    return regionOf(node.operands[0]);
  return node.opcode == Opcode::Address ? std::optional(static_cast<RegionId>(node.payload))
                                        : std::nullopt;
}

llvm::SmallVector<RegionId, 2> Memory::targetsOf(Term pointer) const {
  llvm::SmallVector<RegionId, 2> targets;
  TermSet parts;
  parts.insert(pointer);
  for (size_t next = 0; next < parts.size(); ++next) {
    const Node &node = terms[parts[next]];
    if (node.opcode == Opcode::Address)
      targets.push_back(static_cast<RegionId>(node.payload));
    else if (node.holdsAddress)
      parts.insert_range(node.operands);
  }
  return targets;
}

Term Memory::offset(Term pointer, Term bytes) {
  const Term result = terms.binary(Opcode::Offset, pointer, bytes);
  // Only a member of the element stays in the array for sure.
  if (const auto window = world.windows.find(pointer);
      window != world.windows.end() && terms.signedOf(bytes) >= 0)
    world.windows.insert({result, std::pair(window->second)});
  return result;
}

Term Memory::subscript(Term array, Term bytes, uint64_t length) {
  const Term result = terms.binary(Opcode::Offset, array, bytes);
  if (const auto window = world.windows.find(array); window != world.windows.end())
    world.windows.insert({result, std::pair(window->second)});
  else if (const auto start = terms.signedOf(terms.splitPointer(array).second);
           start && length != 0 && !terms.constantOf(bytes) && std::abs(*start) < FarOffset / 2) {
    // Arrays of different lengths may start at one address.
    auto &[begin, end] = world.windows.try_emplace(result, *start, *start).first->second;
    begin = std::min(begin, *start);
    end = std::max(end, endOf(*start, length));
  }
  return result;
}

std::optional<Memory::Choice> Memory::choiceOf(Term pointer) {
  const auto [base, bytes] = terms.splitPointer(pointer);
  const auto at = [&](Term start, Term distance) {
    return terms.binary(Opcode::Offset, start, distance);
  };
  if (const Node &node = terms[base]; node.opcode == Opcode::Select && node.holdsAddress)
    return Choice{node.operands[0], at(node.operands[1], bytes), at(node.operands[2], bytes)};
  if (const Node &node = terms[bytes];
      node.opcode == Opcode::Select && terms[base].holdsAddress && terms.isChoiceOfConstants(bytes))
    return Choice{node.operands[0], at(base, node.operands[1]), at(base, node.operands[2])};
  return std::nullopt;
}

/// The pointer must be no choice.
Memory::Place Memory::placeOf(Term pointer) {
  const auto [base, bytes] = terms.splitPointer(pointer);
  std::optional<RegionId> region = regionOf(base);
  if (!region) {
    const auto [entry, isNew] = world.foreignRegions.try_emplace(base);
    if (isNew) {
      entry->second = regions.add({Region::Kind::Foreign});
      regions[entry->second].base = base;
      regions[entry->second].isGiven =
          terms.is(base, Opcode::Havoc) && terms.about(base).origin == Unknown::Origin::Open;
      regions[entry->second].initial = filledWith(terms.constant(8, 0));
      regions[entry->second].initial->exposure = Exposure::Escaped;
      regions[entry->second].initial->epoch = terms.truth(false);
    }
    region = entry->second;
  }
  if (const auto offset = terms.signedOf(bytes); offset && std::abs(*offset) < FarOffset / 2)
    return {*region, *offset, true, FarOffset};
  const int64_t most = regions[*region].mostBytes.value_or(0);
  const auto [begin, end] = world.windows.lookup_or(
      pointer, most > 0 && most < FarOffset ? std::pair(int64_t{0}, most)
                                            : std::pair(-FarOffset, FarOffset));
  return {*region, begin, false, end};
}

std::optional<Term> Memory::epochOf(const State &owner, RegionId region,
                                    const Contents &contents) const {
  using enum EpochKind;
  if (contents.isFrozen || contents.exposure == Exposure::None)
    return std::nullopt;
  const bool isOnHeap = regions[region].isOnHeap;
  const EpochKind kind =
      regions[region].kind == Region::Kind::Foreign ? (regions[region].isGiven ? Given : Foreign)
      : contents.exposure == Exposure::Escaped      ? (isOnHeap ? EscapedHeap : Escaped)
                                                    : (isOnHeap ? NamedHeap : Named);
  return owner.epochs[static_cast<size_t>(kind)];
}

std::shared_ptr<Contents> Memory::contentsIn(const State &owner, RegionId region) {
  std::shared_ptr<Contents> contents = owner.regions.lookup(region);
  if (!contents && !regions[region].initial)
    regions[region].initial = filledWith(terms.lost(64, Cause::Uninitialised));
  if (!contents)
    contents = regions[region].initial;
  const std::optional<Term> epoch = epochOf(owner, region, *contents);
  if (!epoch || *epoch == contents->epoch)
    return contents;

  const Term filler = terms.partOf(*epoch, ir::indexOf(region), 64);
  // What a pointer leads to varies with it, and is lost with it.
  if (const std::optional<Term> base = regions[region].base)
    for (const Term each : terms.unknownsOf(*base)) {
      Unknown &about = terms.about(filler);
      about.whole = std::max(about.whole, terms.about(each).whole);
      if (terms.about(each).origin == Unknown::Origin::Lost)
        std::tie(about.origin, about.site) =
            std::pair(Unknown::Origin::Lost, terms.about(each).site);
    }
  const std::shared_ptr<Contents> fresh = filledWith(filler);
  fresh->exposure = contents->exposure;
  fresh->epoch = *epoch;
  return fresh;
}

Contents &Memory::edit(RegionId region) {
  std::shared_ptr<Contents> contents = contentsIn(state, region);
  std::shared_ptr<Contents> &own = state.regions.edit(region);
  own = std::move(contents);
  if (own.use_count() > 1)
    own = std::make_shared<Contents>(*own);
  return *own;
}

void Memory::setContents(RegionId region, Contents contents) {
  contents.epoch = epochOf(state, region, contents).value_or(Term());
  state.regions.edit(region) = std::make_shared<Contents>(std::move(contents));
}

/// Forgets what a store to `region` may overwrite under another name.
Contents &Memory::prepareStore(RegionId region) {
  Contents &contents = edit(region);
  const LossSite site{Cause::Access, terms.here};
  if (regions[region].kind == Region::Kind::Foreign) {
    clobber(Reach::Escaped, site);
    contents.epoch = epochOf(state, region, contents).value_or(Term());
  } else if (contents.exposure >= (state.hasRunUnknownCode ? Exposure::Named : Exposure::Escaped)) {
    clobber(regions[region].kind == Region::Kind::Global ? Reach::Foreign : Reach::Younger, site);
  }
  if (contents.cells.size() > MaxCells) {
    loseCells(contents, -FarOffset, FarOffset, Exposure::Escaped);
    contents.cells = filledWith(terms.lost(64, Cause::Complexity))->cells;
  }
  return contents;
}

void Memory::put(Contents &contents, int64_t offset, const Cell &cell) {
  auto &cells = contents.cells;
  for (const int64_t cut : {offset, cell.end}) {
    auto &[begin, old] = *std::prev(cells.upper_bound(cut));
    if (begin == cut)
      continue;
    if (!old.origin) {
      lose(old.value);
      old = {old.end, terms.lost(64, Cause::Access), 0};
    }
    cells.emplace(cut, old);
    old.end = cut;
  }
  cells.erase(cells.find(offset), cells.find(cell.end));
  cells.emplace(offset, cell);
  lose(cell.value, contents.exposure);
}

void Memory::store(Term pointer, Term value) {
  const unsigned width = terms.widthOf(value);
  if (const auto choice = choiceOf(pointer)) {
    store(choice->ifTrue, terms.select(choice->condition, value, peek(choice->ifTrue, width)));
    store(choice->ifFalse, terms.select(choice->condition, peek(choice->ifFalse, width), value));
    return;
  }
  if (terms.constantOf(terms.splitPointer(pointer).first) == 0U)
    return;
  const Place place = placeOf(pointer);
  if (place.isExact) {
    put(prepareStore(place.region), place.begin, {place.begin + ((width + 7) / 8), value});
    if (terms.is(value, Opcode::Havoc) && terms.about(value).name.empty())
      terms.about(value).name = regions[place.region].name;
  } else {
    lose(value);
    overwrite(place.region, place.begin, place.limit, terms.lost(64, Cause::Access), false);
  }
  exposeLost();
}

void Memory::replace(Term pointer, Term value) {
  const Place place = placeOf(pointer);
  assert(place.isExact && "only a scalar that was found in a cell is replaced");
  put(edit(place.region), place.begin, {place.begin + ((terms.widthOf(value) + 7) / 8), value});
  exposeLost();
}

void Memory::copy(Term destination, Term source, std::optional<uint64_t> bytes) {
  if (bytes == 0U)
    return;
  const bool isPlain = !choiceOf(destination) && !choiceOf(source) && placeOf(source).isExact &&
                       placeOf(destination).isExact;
  if (!isPlain) {
    // A small structure, such as one of a table, is followed by its scalars.
    if (const auto scalars = bytes ? scalarsAt(source, *bytes) : std::nullopt) {
      for (const auto &[at, value] : *scalars)
        store(offset(destination, terms.constant(64, at)), value);
      return;
    }
    escapeContents(source);
    return forget(destination, bytes, {Cause::Access, terms.here});
  }
  const Place to = placeOf(destination);
  const Place from = placeOf(source);
  const std::shared_ptr<Contents> original = contentsIn(state, from.region);
  Contents &contents = prepareStore(to.region);
  const int64_t first = from.begin;
  const int64_t last = endOf(first, bytes);
  const int64_t shift = to.begin - first;
  for (const auto &[begin, cell] : cellsWithin(*original, first, last)) {
    Cell part{std::min(cell.end, last) + shift, cell.value};
    if (cell.origin) {
      part.origin = terms.constantOf(cell.value) ? 0 : *cell.origin + shift;
    } else if (begin < first || cell.end > last) {
      lose(cell.value);
      part = {part.end, terms.lost(64, Cause::Access), 0};
    }
    put(contents, std::max(begin, first) + shift, part);
  }
  exposeLost();
}

/// Bytes that become unknown, or that the write may miss, may well keep the pointers that they
/// hold.
void Memory::overwrite(RegionId region, int64_t begin, int64_t end, Term filler, bool isCertain) {
  if (contentsIn(state, region)->isFrozen || regions[region].kind == Region::Kind::Function)
    return;
  Contents &contents = prepareStore(region);
  const bool isKnown = terms.constantOf(filler).has_value();
  if (!isCertain || !isKnown)
    loseCells(contents, begin, end, Exposure::Escaped);
  put(contents, begin, {end, isKnown && !isCertain ? terms.lost(64, Cause::Access) : filler, 0});
}

void Memory::fill(Term pointer, std::optional<uint64_t> bytes, Term filler) {
  if (bytes == 0U || terms.constantOf(terms.splitPointer(pointer).first) == 0U)
    return;
  if (const auto choice = choiceOf(pointer)) {
    const LossSite site =
        terms.constantOf(filler) ? LossSite{Cause::Access, terms.here} : terms.about(filler).site;
    forget(choice->ifTrue, bytes, site);
    return forget(choice->ifFalse, bytes, site);
  }
  // A block of bytes may run on past the array that it starts in.
  const Place place = placeOf(pointer);
  overwrite(place.region, place.begin, place.isExact ? endOf(place.begin, bytes) : FarOffset,
            filler, place.isExact);
  exposeLost();
}

void Memory::forgetRegion(Term pointer, const LossSite &site) {
  if (const auto choice = choiceOf(pointer)) {
    forgetRegion(choice->ifTrue, site);
    return forgetRegion(choice->ifFalse, site);
  }
  if (terms.constantOf(pointer) != 0U)
    overwrite(placeOf(pointer).region, -FarOffset, FarOffset, terms.lost(64, site), false);
  exposeLost();
}

void Memory::freeze(Term pointer) {
  if (terms.is(pointer, Opcode::Address))
    edit(placeOf(pointer).region).isFrozen = true;
}

void Memory::release(Term pointer) {
  if (terms.is(pointer, Opcode::Address) && regions[placeOf(pointer).region].isOfRuntime)
    replace(terms.offset(pointer, ReleaseMark), terms.constant(8, ReleasedByte));
}

bool Memory::isReleased(RegionId allocation) {
  const std::shared_ptr<Contents> contents = contentsIn(state, allocation);
  const auto mark = contents->cells.find(ReleaseMark);
  return mark != contents->cells.end() && terms.constantOf(mark->second.value) == ReleasedByte;
}

void Memory::lose(Term value, Exposure exposure) {
  if (terms[value].holdsAddress && exposure != Exposure::None)
    lost.emplace_back(value, exposure);
}

void Memory::loseCells(const Contents &contents, int64_t begin, int64_t end, Exposure exposure) {
  for (const auto &entry : cellsWithin(contents, begin, end))
    lose(entry.second.value, exposure);
}

void Memory::exposeLost() {
  while (!lost.empty()) {
    const auto [pointer, exposure] = lost.back();
    lost.pop_back();
    for (const RegionId region : targetsOf(pointer)) {
      if (regions[region].kind == Region::Kind::Function) {
        exposedFunctions.emplace_back(region, exposure);
      } else if (contentsIn(state, region)->exposure < exposure) {
        Contents &contents = edit(region);
        contents.exposure = exposure;
        contents.epoch = epochOf(state, region, contents).value_or(Term());
        loseCells(contents, -FarOffset, FarOffset, exposure);
      }
    }
  }
}

void Memory::escape(Term pointer, Exposure exposure) {
  lose(pointer, exposure);
  exposeLost();
}

void Memory::escapeContents(Term pointer, std::optional<uint64_t> bytes, Exposure exposure) {
  const bool isExact = regionOf(pointer) && !choiceOf(pointer) && placeOf(pointer).isExact;
  const int64_t begin = isExact && bytes ? placeOf(pointer).begin : -FarOffset;
  for (const RegionId region : targetsOf(pointer))
    if (regions[region].kind != Region::Kind::Function && bytes != 0U)
      loseCells(*contentsIn(state, region), begin, isExact ? endOf(begin, bytes) : FarOffset,
                exposure);
  exposeLost();
}

/// No pointer is lost here, since those in an exposed region are exposed already.
void Memory::clobber(Reach reach, const LossSite &site) {
  if (reach == Reach::Named)
    std::tie(state.hasRunUnknownCode, lastUnknownCode) = std::pair(true, site);
  const auto renewIf = [&](bool isReached, EpochKind kind) {
    if (isReached)
      state.epochs[static_cast<size_t>(kind)] =
          terms.lost(64, kind >= EpochKind::NamedHeap ? lastUnknownCode : site);
  };
  renewIf(true, EpochKind::Foreign);
  renewIf(reach >= Reach::Foreign, EpochKind::Given);
  renewIf(reach >= Reach::Heap, EpochKind::EscapedHeap);
  renewIf(reach >= Reach::Escaped, EpochKind::Escaped);
  renewIf(reach >= Reach::Heap && state.hasRunUnknownCode, EpochKind::NamedHeap);
  renewIf(reach >= Reach::Escaped && state.hasRunUnknownCode, EpochKind::Named);
}

} // namespace gpuproof::host
