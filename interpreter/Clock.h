// Vector clocks that are cheap to copy, since most threads know the same.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace gpuproof::interpreter {

/// Counts the synchronisations of a run.
using Time = uint32_t;

/// A block, by its number, or an mbarrier.
using Domain = uint32_t;

/// When a party of a domain did something. A party is a thread, or in lock step its warp.
struct Moment {
  /// Stands for something that all parties of the domain saw happen.
  static constexpr uint16_t Anyone = UINT16_MAX;

  Domain domain;
  uint16_t party;
  Time time;
};

/// The moments that are known to lie in the past. Copies share their storage until one changes.
class Clock {
public:
  bool isEmpty() const { return !entries; }
  bool covers(const Moment &moment) const;
  bool hasHeardFrom(Domain domain) const { return find(domain) != nullptr; }

  /// Adds what the party did before that time.
  void raise(const Moment &moment);
  /// Adds what any party of the domain did before that time.
  void raise(Domain domain, Time time);
  void join(const Clock &other);

private:
  struct Entry {
    Domain domain;
    Time ofAll = 0;
    /// For each party, or null. None is later than `latest`.
    std::shared_ptr<std::vector<Time>> ofParty = nullptr;
    Time latest = 0;

    Time of(size_t party) const;
    bool includes(const Entry &other) const;
    void join(const Entry &other);
  };

  const Entry *find(Domain domain) const;
  Entry &edit(Domain domain);
  bool includes(const Clock &other) const;

  /// Sorted by domain, or null.
  std::shared_ptr<std::vector<Entry>> entries;
};

} // namespace gpuproof::interpreter
