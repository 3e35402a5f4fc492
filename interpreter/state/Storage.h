// Sparse storage whose size is accounted for.
#pragma once

#include "interpreter/state/Value.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Allocator.h"

namespace gpuproof::interpreter {

/// The bytes that a run holds in whatever grows with its length.
struct Footprint {
  static constexpr size_t Limit = size_t{192} << 20;
  size_t bytes = 0;
};

/// Objects that need no destructor and are freed all at once.
class Arena {
public:
  explicit Arena(Footprint &footprint) : footprint(&footprint) {}

  template <typename T> T *make() {
    static_assert(std::is_trivially_destructible_v<T>);
    used += sizeof(T);
    footprint->bytes += sizeof(T);
    return new (allocator.Allocate<T>()) T();
  }
  void clear() {
    footprint->bytes -= std::exchange(used, 0);
    allocator.Reset();
  }

private:
  llvm::BumpPtrAllocator allocator;
  Footprint *footprint;
  size_t used = 0;
};

/// Pages are small because strided and scattered accesses are common.
constexpr unsigned PageBytes = 64;

/// A `Page` for each aligned range of addresses that has been asked for.
template <typename Page> class PageTable {
public:
  explicit PageTable(Footprint &footprint) : arena(footprint) {}

  /// Calls `initialize` on a page that is new.
  template <typename Initialize> Page &at(Address address, Initialize initialize) {
    const uint64_t number = address / PageBytes;
    if (recent && number == recentNumber)
      return *recent;
    Page *&page = pages[number];
    if (!page) {
      page = arena.make<Page>();
      initialize(*page);
    }
    recentNumber = number;
    recent = page;
    return *page;
  }
  Page &at(Address address) {
    return at(address, [](Page &) {});
  }

  /// Gives each page with its first address, in no fixed order.
  template <typename Visit> void forEach(Visit visit) const {
    for (const auto &[number, page] : pages)
      visit(number * PageBytes, *page);
  }

  void clear() {
    recent = nullptr;
    pages.clear();
    arena.clear();
  }

private:
  Arena arena;
  llvm::DenseMap<uint64_t, Page *> pages;
  uint64_t recentNumber = 0;
  Page *recent = nullptr;
};

} // namespace gpuproof::interpreter
