#include "test/differential/Tally.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

namespace gpuproof::differential {
namespace {

using llvm::formatv;

constexpr size_t MaxListed = 12;

template <typename Key> unsigned countOf(const std::map<Key, unsigned> &counts, Key key) {
  return counts.contains(key) ? counts.at(key) : 0;
}

void printLargest(llvm::raw_ostream &out, const char *title,
                  std::vector<std::pair<unsigned, std::string>> rows) {
  std::erase_if(rows, [](const auto &row) { return row.first == 0; });
  if (!rows.empty())
    out << "  " << title << ":\n";
  std::ranges::sort(rows, std::greater());
  for (const auto &[count, text] : llvm::ArrayRef(rows).take_front(MaxListed))
    out << formatv("  {0,7}  {1}\n", count, text);
}

} // namespace

const char *nameOf(Answer answer) {
  constexpr std::array Names = {"proved", "bug", "conditional", "unknown", "rejected", "no answer"};
  return Names[static_cast<size_t>(answer)];
}

const char *nameOf(Failure failure) {
  constexpr std::array Names = {"no failure", "false proof",         "false witness",
                                "false bug",  "broken construction", "Oclgrind disagrees",
                                "crash"};
  return Names[static_cast<size_t>(failure)];
}

std::string reasonOf(const Judgement &judgement) {
  const llvm::Regex particular("'[^']*'|[0-9]+");
  std::string message = judgement.detail;
  while (particular.match(message))
    message = particular.sub("_", message);
  return message + (judgement.isFaultSeen ? "; a run shows a fault" : "");
}

void Tally::add(const Judgement &judgement, bool isCorrect, const std::vector<std::string> &sorts) {
  const Answer answer = judgement.answer;
  ++answers[answer];
  if (judgement.failure != Failure::None)
    ++failed[judgement.failure];
  else if (answer == Answer::Unknown)
    ++reasons[reasonOf(judgement)];
  for (const std::string &sort : sorts) {
    ++shares[sort].all;
    shares[sort].open += answer == Answer::Unknown ? 1 : 0;
  }
  correct += isCorrect ? 1 : 0;
  unjudged += (answer == Answer::Proved || answer == Answer::Conditional) && judgement.runs == 0;
  sum.runs += judgement.runs;
  sum.comparedRuns += judgement.comparedRuns;
  sum.comparedFaults += judgement.comparedFaults;
  sum.comparedBytes += judgement.comparedBytes;
  sum.secondsTranslating += judgement.secondsTranslating;
  sum.secondsVerifying += judgement.secondsVerifying;
  sum.secondsRunning += judgement.secondsRunning;
}

unsigned Tally::cases() const {
  return llvm::sum_of(llvm::make_second_range(answers), 0U) - countOf(answers, Answer::Rejected);
}

unsigned Tally::failures() const { return llvm::sum_of(llvm::make_second_range(failed), 0U); }

double Tally::decided() const {
  return 100.0 * (countOf(answers, Answer::Proved) + countOf(answers, Answer::Bug)) /
         std::max(cases(), 1U);
}

void Tally::print(llvm::raw_ostream &out) const {
  for (const auto &[answer, count] : answers)
    out << formatv("  {0,7}  {1}\n", count, nameOf(answer));
  out << formatv("  {0:f1}% are proved or a bug; {1} are correct by construction\n", decided(),
                 correct)
      << formatv("  {0} runs met the assumptions; {1} proofs had none\n", sum.runs, unjudged);
  if (sum.comparedRuns > 0)
    out << formatv("  Oclgrind repeated {0} runs: {1} with a fault, and {2} bytes of the others\n",
                   sum.comparedRuns, sum.comparedFaults, sum.comparedBytes);
  out << formatv("  processor seconds: {0:f1} translating, {1:f1} verifying, {2:f1} running\n",
                 sum.secondsTranslating, sum.secondsVerifying, sum.secondsRunning);

  std::vector<std::pair<unsigned, std::string>> rows;
  rows.reserve(reasons.size());
  for (const auto &[reason, count] : reasons)
    rows.emplace_back(count, reason);
  printLargest(out, "unknown, by reason", std::exchange(rows, {}));
  for (const auto &[sort, share] : shares)
    rows.emplace_back(share.open, formatv("of {0} with {1}", share.all, sort));
  printLargest(out, "unknown, by sort", std::exchange(rows, {}));
  for (const auto &[failure, count] : failed)
    rows.emplace_back(count, nameOf(failure));
  printLargest(out, "FAILURES", rows);
  if (rows.empty())
    out << "  no failure\n";
}

} // namespace gpuproof::differential
