// Verifies the instances of one template, which share a budget and what is learnt from each.
#pragma once

#include "engine/Verifier.h"

#include <deque>

namespace gpuproof::engine {

/// Instances are started in waves, and each wave goes by the answers to all those before it. So no
/// verdict depends on the number of workers.
class Instances {
public:
  /// `options` must last as long as this.
  Instances(Verifier &verifier, const verify::Options &options)
      : verifier(verifier), options(options) {}

  /// `begin` is to call `verify` for each query about the instance.
  void add(std::function<void()> begin) { waiting.push_back(std::move(begin)); }
  /// Once all have been added.
  void start() { advance(); }

  /// As that of `Verifier`. `finish` may pose further queries.
  void verify(query::Query query, Verifier::Callback finish);

private:
  struct Lesson {
    std::shared_ptr<const ir::Kernel> kernel;
    ir::Conditions conditions;
  };

  void advance();
  void verifyInFull(query::Query query, Verifier::Callback finish);
  void account(const Answer &answer, const std::string &digest);
  bool isBudgetSpent() const;

  Verifier &verifier;
  const verify::Options &options;
  std::deque<std::function<void()>> waiting;
  size_t started = 0;
  size_t unanswered = 0;
  bool isAdvancing = false;

  /// Processor time as `Statistics::work` estimates it, and that part of it which ended in no
  /// proof.
  std::chrono::duration<double> spent{0};
  std::chrono::duration<double> spentInVain{0};
  std::set<std::string> accounted;
  /// By the name of the instance and the digest of the query.
  std::map<std::pair<std::string, std::string>, Lesson> newLessons;

  // What holds for the present wave.
  std::vector<Lesson> lessons;
  bool triesSkeletons = false;
  bool isOverBudget = false;
  bool areAllProved = true;
};

} // namespace gpuproof::engine
