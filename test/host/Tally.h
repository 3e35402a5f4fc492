// Counts the trials of a campaign.
#pragma once

#include "test/host/Trial.h"

#include <llvm/Support/raw_ostream.h>

namespace gpuproof::host_campaign {

const char *nameOf(Failure failure);

/// In its shares each program weighs the same, or those with long loops would drown the rest.
class Tally {
public:
  void add(const Program &program, const Trial &trial);

  bool hasFailures() const { return !failures.empty(); }
  /// The percentage of launches that a spec covers with extents.
  double withExtents() const { return 100 * all.shares.withExtents / all.shares.made; }
  void print(llvm::raw_ostream &out) const;

private:
  struct Row {
    unsigned programs = 0;
    unsigned failed = 0;
    Counts shares;
    /// Of the programs that have only constants.
    Counts constantShares;

    void add(const Program &program, const Trial &trial);
    void print(llvm::raw_ostream &out, const std::string &name) const;
  };

  Row all;
  std::map<std::string, Row> byFeature;
  std::map<Failure, unsigned> failures;
  Counts launches;
  double secondsReading = 0;
  double secondsJudging = 0;
};

} // namespace gpuproof::host_campaign
