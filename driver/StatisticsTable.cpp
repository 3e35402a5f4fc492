#include "driver/StatisticsTable.h"

#include "report/Excerpt.h"
#include "support/Limits.h"

#include <llvm/Support/FormatVariadic.h>

namespace gpuproof::driver {

void printStatistics(const report::Report &report, llvm::raw_ostream &out) {
  out << "  -------- processor time in ms --------\n"
         "  encode  reason      Z3  replay   total  encodings  pairs  to Z3  queries  "
         "replays  kernel\n";
  for (const report::KernelReport &result : report.kernels) {
    const Statistics &spent = result.statistics;
    const double reasoning =
        result.seconds - spent.encodingSeconds - spent.z3Seconds - spent.replaySeconds;
    for (const double seconds :
         {spent.encodingSeconds, reasoning, spent.z3Seconds, spent.replaySeconds, result.seconds})
      out << llvm::formatv("{0,8:f1}", seconds * 1000);
    out << llvm::formatv("{0,11}{1,7}{2,7}{3,9}{4,9}  {5}\n", spent.encodings, spent.pairs,
                         spent.pairsForZ3, spent.z3Queries, spent.replays,
                         report::printable(result.name));
    for (const Limit limit : spent.limitsReached)
      out << llvm::formatv("    reached the limit on {0} (-X {1})\n", descriptionOf(limit),
                           nameOf(limit));
  }
}

} // namespace gpuproof::driver
