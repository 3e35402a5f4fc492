// The words for each kind of problem and of advice. `describe` puts them together.
#pragma once

#include "result/Finding.h"

namespace gpuproof::report {

class ProblemWording {
public:
  explicit ProblemWording(const result::Finding &finding) : finding(finding) {}

  // In Accesses.cpp.
  void word(const result::Race &race);
  void word(const result::AbsentBlock &fault);
  void word(const result::OutOfBounds &fault);
  void word(const result::BadIndex &fault);
  void word(const result::BadCoordinate &fault);
  void word(const result::Overflow &fault);
  void word(const result::Misaligned &fault);
  void word(const result::BadCoverage &fault);
  void word(const result::FailedAssertion &fault);
  void word(const result::UndefinedUse &fault);
  // In Synchronization.cpp.
  void word(const result::Divergence &fault);
  void word(const result::Deadlock &fault);
  void word(const result::BadOperand &fault);
  void word(const result::AsyncMisuse &fault);
  // In Launches.cpp.
  void word(const result::RefusedLaunch &fault);
  // In Warnings.cpp.
  void word(const result::Unproved &unproved);
  void word(const result::Unmodelled &unmodelled);
  void word(const result::LimitHit &limit);
  void word(const result::SameValue &note);
  void word(const result::EarlyReturn &note);
  void word(const result::UnusedAllow &note);

  /// In Advice.cpp. Call it after `word`. Empty if the problem has no usual remedy.
  std::string helpFor(const result::Advice &advice) const;

  std::string message;
  /// What happens at the primary site, and at each related one.
  std::string label;
  std::vector<std::string> notes;

private:
  void say(std::string what, std::string usualRemedy = "") {
    message = std::move(what);
    remedy = std::move(usualRemedy);
  }

  /// The thread that takes the site's step, with its block unless all are in the first.
  std::string threadAt(const result::Site &site) const;
  bool namesBlocks() const;
  /// Such as "written here by thread (1,0,0)".
  std::string accessAt(const result::Site &site) const;

  const result::Finding &finding;
  /// What `result::UsualRemedy` stands for.
  std::string remedy;
};

} // namespace gpuproof::report
