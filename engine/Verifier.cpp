// Answers for kernels from the cache, or has a worker verify them.
#include "engine/Verifier.h"

#include "engine/Failures.h"
#include "engine/Placement.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuproof::engine {
namespace {

/// The verifier keeps its own limit and reports what it has by then. Its worker is ended only if
/// it fails to.
constexpr auto Grace = verify::OrdinaryRunTime + std::chrono::seconds(2);

std::string digestOf(const ir::Kernel &kernel, verify::Options options) {
  options.timeout = {};
  return llvm::toHex(llvm::BLAKE3::hash<8>(llvm::arrayRefFromStringRef(pack(kernel, options))),
                     /*LowerCase=*/true);
}

} // namespace

Verifier::Verifier(Workers &workers, const Resources &resources)
    : workers(workers), resources(resources) {
  if (resources.cacheFolder)
    cache.emplace(*resources.cacheFolder);
}

void Verifier::pruneCache() const {
  if (cache)
    cache->prune();
}

void Verifier::verify(ir::Kernel kernel, const verify::Options &options, Callback finish) {
  Placement placement(kernel);
  const std::string bytes = pack(kernel, options);
  Callback place = [placement = std::move(placement), finish = std::move(finish)](Answer answer,
                                                                                  Source source) {
    placement.restore(answer);
    finish(std::move(answer), source);
  };
  const auto [entry, isNew] =
      questions.try_emplace(llvm::BLAKE3::hash(llvm::arrayRefFromStringRef(bytes)));
  Question &question = entry->second;
  if (question.answer)
    return place(*question.answer, question.source);
  question.waiting.push_back(std::move(place));
  if (!isNew)
    return;
  question.kernel = std::move(kernel);
  question.options = &options;

  const auto key = cache ? std::optional(cache->keyOf(bytes)) : std::nullopt;
  const std::optional<std::string> stored = key ? cache->find(*key) : std::nullopt;
  if (!stored)
    return start(question, key);
  Answer answer = unpackAnswer(*stored);
  if (auto *result = std::get_if<result::Result>(&answer))
    result->seconds = 0;
  question.source = Source::Cache;
  settle(question, std::move(answer));
}

void Verifier::start(Question &question, const std::optional<Cache::Key> &key) {
  const WorkerLimits limits{question.options->timeout + Grace, resources.memoryBytes};
  // Kernels go before further files, so that few of them wait in memory.
  workers.addUrgent(
      {[&question] { return pack(verify::verify(question.kernel, *question.options)); }, limits,
       [this, &question, key, limits](const Outcome &outcome) {
         if (const auto *failure = std::get_if<Failure>(&outcome))
           return recover(question,
                          failedAnswer(question.kernel, *question.options, *failure, limits));
         if (key)
           cache->store(*key, std::get<std::string>(outcome));
         settle(question, unpackAnswer(std::get<std::string>(outcome)));
       }});
}

/// A worker that was ended never came to its runs at ordinary launches, which need no proof.
void Verifier::recover(Question &question, Answer failed) {
  if (std::holds_alternative<verify::InputError>(failed))
    return settle(question, std::move(failed));
  const auto runOnly = [&question] {
    verify::Options options = *question.options;
    options.timeout = {};
    return pack(verify::verify(question.kernel, options));
  };
  workers.addUrgent({runOnly,
                     {Grace, resources.memoryBytes},
                     [&question, failed = std::move(failed)](const Outcome &outcome) {
                       const auto *bytes = std::get_if<std::string>(&outcome);
                       const Answer answer = bytes != nullptr ? unpackAnswer(*bytes) : failed;
                       const auto *result = std::get_if<result::Result>(&answer);
                       const bool isBug = result && result->verdict == result::Verdict::Bug;
                       settle(question, isBug ? answer : failed);
                     }});
}

void Verifier::settle(Question &question, Answer answer) {
  if (auto *result = std::get_if<result::Result>(&answer))
    result->digest = digestOf(question.kernel, *question.options);
  question.kernel = {};
  question.answer = std::move(answer);
  for (const Callback &finish : std::exchange(question.waiting, {}))
    finish(*question.answer, question.source);
}

} // namespace gpuproof::engine
