// How much of something a thread has done so far, in closed form.
#pragma once

#include "prover/trace/Trace.h"

#include <functional>

namespace gpuproof::prover {

/// An amount that counts where the condition holds.
struct Summand {
  Term condition;
  Term amount;
};

/// For how many numbers from 0 up to `end`, exclusive, `condition` holds with that number as
/// `variable`. Null if there is no closed form. `end` must not be negative.
Term countSolutions(Term condition, Term variable, Term end);

/// The sum of the weights of the events that a thread has passed.
class EventCounter {
public:
  using Weight = std::function<std::optional<Summand>(const Event &)>;

  EventCounter(const Trace &trace, Weight weight) : trace(trace), weight(std::move(weight)) {}

  /// Whether the sums below exist.
  bool isClosed() { return static_cast<bool>(atEnd()); }
  /// Valid where the event happens, and without its own weight.
  Term before(const Event &event);
  Term atEnd();

private:
  using Sum = llvm::SmallVector<Summand, 4>;

  bool addStretch(Sum &sum, size_t begin, size_t end, const RolledLoop *loop) const;
  bool addIterations(Sum &sum, const RolledLoop &loop, Term count) const;
  Term toTerm(const Sum &sum) const;

  const Trace &trace;
  Weight weight;
  llvm::DenseMap<const Event *, Term> known;
};

} // namespace gpuproof::prover
