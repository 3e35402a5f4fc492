#include "test/host/Tally.h"

#include <llvm/Support/FormatVariadic.h>

namespace gpuproof::host_campaign {
namespace {

using llvm::formatv;

constexpr const char *Columns = "{0,-22}{1,9}{2,8}{3,8}{4,16}{5,9}{6,14}\n";

std::string percentage(double part, double whole) {
  return whole == 0 ? "-" : formatv("{0:f1}%", 100 * part / whole).str();
}

} // namespace

const char *nameOf(Failure failure) {
  switch (failure) {
  case Failure::None:
    return "no failure";
  case Failure::Missed:
    return "missed launch";
  case Failure::Rejected:
    return "rejected";
  case Failure::Crash:
    return "crash";
  case Failure::Broken:
    return "broken program";
  }
  llvm_unreachable("every failure has a name");
}

void Tally::Row::add(const Program &program, const Trial &trial) {
  ++programs;
  failed += trial.failure == Failure::None ? 0 : 1;
  if (trial.counts.made == 0)
    return;
  shares.add(trial.counts, 1 / trial.counts.made);
  if (program.isConstant)
    constantShares.add(trial.counts, 1 / trial.counts.made);
}

void Tally::Row::print(llvm::raw_ostream &out, const std::string &name) const {
  out << formatv(Columns, name, programs, failed, percentage(shares.read, shares.made),
                 percentage(constantShares.withConstantSizes, constantShares.made),
                 percentage(shares.withExtents, shares.made),
                 percentage(shares.withNothingLost, shares.made));
}

void Tally::add(const Program &program, const Trial &trial) {
  all.add(program, trial);
  for (const std::string &feature : program.features)
    byFeature[feature].add(program, trial);
  if (trial.failure != Failure::None)
    ++failures[trial.failure];
  launches.add(trial.counts, 1);
  secondsReading += trial.secondsReading;
  secondsJudging += trial.secondsJudging;
}

void Tally::print(llvm::raw_ostream &out) const {
  out << formatv(Columns, "", "programs", "failed", "read", "constant sizes", "extents",
                 "nothing lost");
  for (const auto &[feature, row] : byFeature)
    row.print(out, feature);
  all.print(out, "all");
  out << formatv(
      "\n{0:f0} launches: {1:f0} read, {2:f0} of them with an excuse; {3:f0} undecided\n",
      launches.made, launches.read, launches.excused, launches.undecided);
  out << formatv("{0:f1} s to compile and read, {1:f1} s to judge\n", secondsReading,
                 secondsJudging);
  for (const auto &[failure, count] : failures)
    out << formatv("  FAILURE: {0}: {1} of the programs\n", nameOf(failure), count);
}

} // namespace gpuproof::host_campaign
