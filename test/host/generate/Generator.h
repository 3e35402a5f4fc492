// Makes a host program from a seed.
#pragma once

#include "test/host/generate/Features.h"

namespace gpuproof::host_campaign {

std::vector<std::string> featureNames();

/// With a feature's name, the program has that one alone.
Program generate(uint64_t seed, const std::string &feature = {});

/// A writer that features can ask for more of their like.
class Generator : public Writer {
public:
  Generator(uint64_t seed, std::string only);

  Program run() &&;

  /// Perhaps a feature, and a launch.
  void body();
  /// Writes `head` and a brace, a `body` or what `fill` writes in a scope of its own, and `}`.
  void block(const std::string &head);
  void block(const std::string &head, Fill fill);
  /// A block that runs up to so many times.
  void loop(const std::string &head, int trips, Fill fill);
  /// Gives a new value to a variable, if there is one.
  void assign();

private:
  void feature();
  void readCommandLine();

  std::string only;
  int featuresLeft = 0;
  /// Of the arguments on the command line.
  std::vector<Range> ranges;
};

} // namespace gpuproof::host_campaign
