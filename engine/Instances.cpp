#include "engine/Instances.h"

#include "engine/Skeleton.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace gpuproof::engine {
namespace {

using result::Result;
using result::Verdict;

/// A wave may overrun the budget by so many time limits.
constexpr size_t LargestWave = 8;
/// Of `--timeout`, for instances that are proved. Those that are not get one.
constexpr unsigned TimeLimitsOfTemplate = 10;
/// Each that fails costs an attempt at a proof.
constexpr size_t MostLessons = 3;

bool haveSameInputs(const ir::Kernel &a, const ir::Kernel &b) {
  const auto argumentName = [](const ir::Object &each) { return each.isArgument ? each.name : ""; };
  return std::ranges::equal(a.parameters, b.parameters, {}, &ir::Parameter::name,
                            &ir::Parameter::name) &&
         std::ranges::equal(a.objects, b.objects, {}, argumentName, argumentName);
}

/// A finding in a called function would lack that function's name.
bool isProofOfAll(const Answer &answer) {
  const auto *result = std::get_if<Result>(&answer);
  return result != nullptr && result->verdict == Verdict::Proved &&
         llvm::all_of(result->findings, [](const result::Finding &note) {
           return llvm::all_of(note.sites(), [](const auto &site) { return site.calls.empty(); });
         });
}

Result notReached(const query::Query &query) {
  Result result = verify::undecided(query);
  result.findings = {
      result::limitFinding(result.position, {result::LimitHit::Cause::OtherInstances})};
  result.ranOutOfTime = true;
  result.openKinds = {result::Incompleteness::Limit};
  return result;
}

} // namespace

bool Instances::isBudgetSpent() const {
  return started > 0 &&
         (spentInVain >= options.timeout || spent >= options.timeout * TimeLimitsOfTemplate);
}

void Instances::advance() {
  // Answers from the cache come before `verify` returns.
  if (isAdvancing)
    return;
  const llvm::SaveAndRestore advancing(isAdvancing, true);
  while (unanswered == 0 && !waiting.empty()) {
    for (auto &entry : std::exchange(newLessons, {}))
      if (lessons.size() < MostLessons && llvm::none_of(lessons, [&](const Lesson &known) {
            return known.conditions == entry.second.conditions;
          }))
        lessons.push_back(std::move(entry.second));
    triesSkeletons = started > 0 && areAllProved;
    isOverBudget = isBudgetSpent();
    const size_t wave =
        spentInVain.count() > 0 ? 1 : std::clamp<size_t>(2 * started, 1, LargestWave);
    for (size_t count = 0; count < wave && !waiting.empty(); ++count, ++started) {
      const std::function<void()> begin = std::move(waiting.front());
      waiting.pop_front();
      begin();
    }
  }
}

void Instances::account(const Answer &answer, const std::string &digest) {
  const auto *result = std::get_if<Result>(&answer);
  if (result == nullptr || !accounted.insert(digest).second)
    return;
  const std::chrono::duration<double> time =
      result->ranOutOfTime ? options.timeout : std::chrono::milliseconds(result->statistics.work());
  spent += time;
  if (result->verdict == Verdict::Unknown || result->verdict == Verdict::Bug)
    spentInVain += time;
  areAllProved &= result->verdict == Verdict::Proved;
}

void Instances::verify(query::Query query, Verifier::Callback finish) {
  if (isOverBudget)
    return finish(notReached(query), Verifier::Source::Worker, Verifier::digestOf(query, options));
  ++unanswered;
  Verifier::Callback conclude = [this, finish = std::move(finish)](Answer answer,
                                                                   Verifier::Source source,
                                                                   const std::string &digest) {
    account(answer, digest);
    finish(std::move(answer), source, digest);
    --unanswered;
    advance();
  };
  if (!triesSkeletons)
    return verifyInFull(std::move(query), std::move(conclude));
  verifier.verify(
      skeletonOf(query), options,
      [this, query, conclude](Answer answer, Verifier::Source source, const std::string &digest) {
        if (!isProofOfAll(answer))
          return verifyInFull(query, conclude);
        std::get<Result>(answer).name = query.kernel->name;
        std::get<Result>(answer).signature = query.kernel->signature;
        conclude(std::move(answer), source, digest);
      });
}

void Instances::verifyInFull(query::Query query, Verifier::Callback finish) {
  for (const Lesson &lesson : lessons)
    if (haveSameInputs(*lesson.kernel, *query.kernel))
      query.likelyConditions.push_back(lesson.conditions);
  const std::shared_ptr<const ir::Kernel> kernel = query.kernel;
  verifier.verify(std::move(query), options,
                  [this, kernel, finish = std::move(finish)](Answer answer, Verifier::Source source,
                                                             const std::string &digest) {
                    if (const auto *result = std::get_if<Result>(&answer);
                        result != nullptr && !result->reusableConditions.empty() &&
                        !waiting.empty())
                      newLessons[{kernel->name, digest}] = {kernel, result->reusableConditions};
                    finish(std::move(answer), source, digest);
                  });
}

} // namespace gpuproof::engine
