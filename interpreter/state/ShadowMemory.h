// What the race detector remembers of the accesses to some memory.
#pragma once

#include "interpreter/state/FaultLog.h"
#include "interpreter/state/VectorClock.h"

namespace gpuproof::interpreter {

enum class AccessKind : uint8_t {
  // In the order of `ir::Scope`.
  BlockAtomic,
  ClusterAtomic,
  DeviceAtomic,
  Plain,
  Copy, ///< By a `WorkGroupCopy` or a `AsyncCopy`.
};

constexpr unsigned WordBytes = 4;

/// The part of an access that lies in one word. Masks have one bit for each byte.
struct Record {
  Record *next;
  EventId eventId;
  /// Its `Time`, or the `CopyId` of a copy.
  uint32_t when;
  /// 0 in the bytes that are not known.
  uint32_t value;
  uint8_t touched;
  uint8_t known;
  AccessKind kind;

  bool hasValueOf(const Record &other) const {
    return value == other.value && known == other.known;
  }
  bool isLike(const Record &other) const {
    return eventId.instruction == other.eventId.instruction && touched == other.touched;
  }
};

class ShadowMemory {
public:
  struct Word {
    Record *reads;
    Record *writes;
  };

  explicit ShadowMemory(Footprint &footprint) : pages(footprint), records(footprint) {}

  Word &at(Address address) { return pages.at(address)[address % PageBytes / WordBytes]; }

  void add(Record *&list, const Record &record) {
    Record *const added = spare ? std::exchange(spare, spare->next) : records.make<Record>();
    *added = record;
    added->next = std::exchange(list, added);
  }
  /// Takes the record that `link` points to off its list.
  void drop(Record *&link) {
    Record *const old = link;
    link = std::exchange(old->next, std::exchange(spare, old));
  }
  template <typename Predicate> void dropIf(Record *&list, Predicate isDropped) {
    for (Record **link = &list; *link;)
      if (isDropped(**link))
        drop(*link);
      else
        link = &(*link)->next;
  }

  void clear() {
    pages.clear();
    records.clear();
    spare = nullptr;
  }

private:
  PageTable<std::array<Word, PageBytes / WordBytes>> pages;
  Arena records;
  Record *spare = nullptr;
};

} // namespace gpuproof::interpreter
