// Keeps the launches of a kernel as they are while they are few, and as ranges once they are many.
#pragma once

#include "recording/Recording.h"

#include <memory>

namespace gpuproof::recorder {

class LaunchSet {
public:
  /// For launches of one shape: those that differ only in their quantities.
  static constexpr size_t MaxExactLaunches = 256;
  /// Beyond that, quantities are folded, the most varied first, until so few groups are left.
  static constexpr size_t MaxGroups = 32;
  static constexpr size_t MaxSamples = 16;

  LaunchSet();
  ~LaunchSet();

  void add(recording::Launch launch);

  /// Gives the kernel its exact and its folded launches, each sorted.
  void finish(recording::Kernel &kernel) const;

private:
  class Table;

  /// By the launch whose quantities are 0.
  std::map<recording::Launch, std::unique_ptr<Table>> tables;
};

} // namespace gpuproof::recorder
