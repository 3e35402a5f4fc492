#include "layer/Memory.h"

#include <algorithm>
#include <cstring>

namespace gpuproof::layer {
namespace {

using namespace recording;

/// Calls `visit` for each region of the argument. That of a pipe has only its allocation.
void forEachRegion(Argument &argument, const auto &visit) {
  std::visit(
      [&]<typename Held>(Held &held) {
        if constexpr (std::is_same_v<Held, Value>) {
          for (auto &[byte, pointer] : held.pointers)
            visit(pointer.region);
        } else if constexpr (std::is_same_v<Held, Pipe>) {
          Region region{.size = 1};
          visit(region);
          held.allocation = region.allocation;
        } else if constexpr (requires { held.region; }) {
          visit(held.region);
        }
      },
      argument);
}

bool meet(const Place &a, const Place &b) {
  return a.space == b.space && a.start < b.end && b.start < a.end;
}

/// Joins the allocations that overlap, and keeps them in the order of their first use.
std::vector<Place> joinAllocations(std::span<const PlacedArgument> arguments) {
  std::vector<Place> joined;
  for (const PlacedArgument &argument : arguments)
    joined.insert(joined.end(), argument.places.begin(), argument.places.end());
  for (size_t first = 0; first < joined.size(); ++first)
    for (size_t other = first + 1; other < joined.size(); ++other)
      if (meet(joined[first], joined[other])) {
        joined[first].start = std::min(joined[first].start, joined[other].start);
        joined[first].end = std::max(joined[first].end, joined[other].end);
        joined.erase(joined.begin() + static_cast<ptrdiff_t>(other));
        // It has grown, and may meet one that it did not.
        other = first;
      }
  return joined;
}

template <typename Word> Word wordAt(std::span<const uint8_t> bytes, size_t start) {
  Word word = {};
  std::memcpy(static_cast<void *>(&word), &bytes[start], sizeof(Word));
  return word;
}

} // namespace

std::vector<Argument> numberAllocations(std::span<const PlacedArgument> arguments) {
  const std::vector<Place> joined = joinAllocations(arguments);
  std::vector<Argument> numbered;
  numbered.reserve(arguments.size());
  for (const PlacedArgument &argument : arguments) {
    auto place = argument.places.begin();
    forEachRegion(numbered.emplace_back(argument.argument), [&](Region &region) {
      const auto whole =
          std::ranges::find_if(joined, [&](auto &each) { return meet(each, *place); });
      region.allocation = whole - joined.begin();
      region.offset = place++->address - whole->start;
    });
  }
  return numbered;
}

void Memory::addObject(const void *handle, Argument description, const Storage &storage) {
  // An allocation is never empty, so that it meets itself.
  uint64_t size = 1;
  forEachRegion(description, [&](const Region &region) { size = std::max(size, region.size); });
  Place place;
  if (const auto parent = handles.find(storage.parent);
      parent != handles.end() && !parent->second.places.empty()) {
    place = parent->second.places.front();
    place.address += storage.offset;
  } else {
    const auto address = reinterpret_cast<uintptr_t>(storage.host);
    place = {storage.host ? Place::HostSpace : ++lastSpace, address, address + size, address};
  }
  handles[handle] = {std::move(description), {place}};
}

void Memory::removeObject(const void *handle) {
  handles.erase(handle);
  for (auto [entry, end] = deviceAddresses.equal_range(handle); entry != end; ++entry)
    allocations.erase(entry->second);
  deviceAddresses.erase(handle);
}

void Memory::addHandle(const void *handle, Argument description) {
  handles[handle] = {std::move(description)};
}

void Memory::addAllocation(uint64_t address, uint64_t size, Access access) {
  // What lay here went with its context.
  allocations.erase(allocations.lower_bound(address), allocations.lower_bound(address + size));
  if (size > 0)
    allocations[address] = {{Place::HostSpace, address, address + size, address}, size, access};
}

void Memory::addDeviceAddress(const void *handle, uint64_t address) {
  const auto object = handles.find(handle);
  if (object == handles.end())
    return;
  if (const auto *buffer = std::get_if<Buffer>(&object->second.argument))
    if (allocations
            .insert({address, {object->second.places.front(), buffer->region.size, buffer->access}})
            .second)
      deviceAddresses.emplace(handle, address);
}

PlacedArgument Memory::interpret(std::span<const uint8_t> bytes) const {
  if (bytes.size() == sizeof(void *))
    if (const auto known = handles.find(wordAt<const void *>(bytes, 0)); known != handles.end())
      return known->second;
  Value value{{bytes.begin(), bytes.end()}};
  std::vector<Place> places;
  constexpr size_t Word = sizeof(uint64_t);
  for (size_t start = 0; start + Word <= bytes.size(); start += Word)
    if (const auto found = findPointer(wordAt<uint64_t>(bytes, start))) {
      std::fill_n(&value.bytes[start], Word, 0);
      value.pointers[start] = found->first;
      places.push_back(found->second);
    }
  return {std::move(value), std::move(places)};
}

PlacedArgument Memory::interpretPointer(uint64_t address) const {
  if (address == 0)
    return {Null()};
  if (const auto found = findPointer(address))
    return {found->first, {found->second}};
  return {SystemPointer()};
}

std::optional<std::pair<Pointer, Place>> Memory::findPointer(uint64_t address) const {
  const auto after = allocations.upper_bound(address);
  if (after == allocations.begin())
    return std::nullopt;
  const auto &[start, allocation] = *std::prev(after);
  const uint64_t offset = address - start;
  if (offset > allocation.size)
    return std::nullopt;
  Place place = allocation.place;
  place.address += offset;
  return {{{{.size = allocation.size - offset}, allocation.access}, place}};
}

} // namespace gpuproof::layer
