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

/// When an agent of a domain did something. An agent is a thread, or in lock step its warp.
struct Epoch {
  /// Stands for something that all agents of the domain saw happen.
  static constexpr uint16_t Anyone = UINT16_MAX;

  Domain domain;
  uint16_t agent;
  Time time;
};

/// The moments that are known to lie in the past. Copies share their storage until one changes.
class VectorClock {
public:
  bool isEmpty() const { return !entries; }
  bool covers(const Epoch &epoch) const;
  bool hasHeardFrom(Domain domain) const { return find(domain) != nullptr; }

  /// Adds what the agent did before that time.
  void raise(const Epoch &epoch);
  /// Adds what any agent of the domain did before that time.
  void raise(Domain domain, Time time);
  void join(const VectorClock &other);

private:
  struct Entry {
    Domain domain;
    Time ofAll = 0;
    /// For each agent, or null. None is later than `latest`.
    std::shared_ptr<std::vector<Time>> ofAgent = nullptr;
    Time latest = 0;

    Time of(size_t agent) const;
    bool includes(const Entry &other) const;
    void join(const Entry &other);
  };

  const Entry *find(Domain domain) const;
  Entry &edit(Domain domain);
  bool includes(const VectorClock &other) const;

  /// Sorted by domain, or null.
  std::shared_ptr<std::vector<Entry>> entries;
};

} // namespace gpuproof::interpreter
