// The numbers of a recorded launch, or of a folded group of launches, as expressions.
#pragma once

#include "query/Query.h"
#include "recording/Recording.h"

namespace gpuproof::host {

/// Every expression here is signed and 64 bits wide.
class RecordedNumbers {
public:
  /// `folded` is null for a launch that is exact. Otherwise `launch` is one of its samples.
  RecordedNumbers(const ir::Kernel &kernel, const recording::Launch &launch,
                  const recording::FoldedLaunches *folded)
      : kernel(kernel), launch(launch), folded(folded) {}

  bool varies(const recording::Quantity &quantity) const;
  /// Whether any of these bytes of a value differs between the launches.
  bool variesWithin(const ir::ArgumentPlace &place, uint64_t bytes) const;

  /// Lets an input of the kernel stand for a quantity that varies.
  void bind(const recording::Quantity &quantity, const query::Expression &input);
  /// One that varies and is not bound becomes a value of the host with this name.
  query::Expression expressionOf(const recording::Quantity &quantity, const std::string &name);

  /// The ranges and relations, as far as their quantities have expressions.
  std::vector<query::Expression> facts() const;

  std::vector<ir::Parameter> hostValues;

private:
  const ir::Kernel &kernel;
  const recording::Launch &launch;
  const recording::FoldedLaunches *folded;
  std::map<recording::Quantity, query::Expression> inputs;
};

// These fold constants.
query::Expression sumOf(const query::Expression &a, const query::Expression &b);
query::Expression largerOf(const query::Expression &a, const query::Expression &b);

} // namespace gpuproof::host
