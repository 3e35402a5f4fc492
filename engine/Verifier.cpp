#include "engine/Verifier.h"

#include "engine/Failures.h"
#include "engine/PositionMap.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuproof::engine {
namespace {

/// The verifier keeps its own limit and reports what it has by then. Its worker is ended only if
/// it fails to.
constexpr auto Grace = verify::OrdinaryRunTime + verify::NeedsTime + std::chrono::seconds(2);

} // namespace

std::string Verifier::digestOf(query::Query query, verify::Options options) {
  const PositionMap positions(query);
  query.likelyConditions.clear();
  options.timeout = {};
  return llvm::toHex(llvm::BLAKE3::hash<8>(llvm::arrayRefFromStringRef(pack(query, options))),
                     /*LowerCase=*/true);
}

Verifier::Verifier(Workers &workers, const Resources &resources)
    : workers(workers), resources(resources) {
  if (resources.cacheFolder)
    cache.emplace(*resources.cacheFolder);
}

void Verifier::pruneCache() const {
  if (cache)
    cache->prune();
}

void Verifier::verify(query::Query query, const verify::Options &options, Callback finish) {
  const std::string digest = digestOf(query, options);
  PositionMap positions(query);
  const std::string bytes = pack(query, options);
  Callback place = [positions = std::move(positions), finish = std::move(finish)](
                       Answer answer, Source source, const std::string &hash) {
    positions.restore(answer);
    finish(std::move(answer), source, hash);
  };
  const auto [entry, isNew] =
      requests.try_emplace(llvm::BLAKE3::hash(llvm::arrayRefFromStringRef(bytes)));
  Request &request = entry->second;
  if (request.answer)
    return place(*request.answer, request.source, request.digest);
  request.waiting.push_back(std::move(place));
  if (!isNew)
    return;
  request.query = std::move(query);
  request.options = &options;
  request.digest = digest;

  const auto key = cache ? std::optional(cache->keyOf(bytes)) : std::nullopt;
  const std::optional<std::string> stored = key ? cache->find(*key) : std::nullopt;
  if (!stored)
    return start(request, key);
  Answer answer = unpackAnswer(*stored);
  if (auto *result = std::get_if<result::Result>(&answer))
    result->seconds = 0;
  request.source = Source::Cache;
  settle(request, std::move(answer));
}

void Verifier::start(Request &request, const std::optional<Cache::Key> &key) {
  const WorkerLimits limits{request.options->timeout + Grace, resources.memoryBytes};
  // Kernels go before further files, so that few of them wait in memory.
  workers.addUrgent({[&request] { return pack(verify::verify(request.query, *request.options)); },
                     limits,
                     [this, &request, key, limits](const Outcome &outcome) {
                       if (const auto *failure = std::get_if<Failure>(&outcome))
                         return recover(request, failedAnswer(request.query, *failure, limits));
                       if (key)
                         cache->store(*key, std::get<std::string>(outcome));
                       settle(request, unpackAnswer(std::get<std::string>(outcome)));
                     }});
}

/// A worker that was ended never came to its runs at ordinary launches, which need no proof.
void Verifier::recover(Request &request, Answer failed) {
  if (std::holds_alternative<result::InputError>(failed))
    return settle(request, std::move(failed));
  const auto runOnly = [&request] {
    verify::Options options = *request.options;
    options.timeout = {};
    return pack(verify::verify(request.query, options));
  };
  workers.addUrgent({runOnly,
                     {Grace, resources.memoryBytes},
                     [&request, failed = std::move(failed)](const Outcome &outcome) {
                       const auto *bytes = std::get_if<std::string>(&outcome);
                       const Answer answer = bytes != nullptr ? unpackAnswer(*bytes) : failed;
                       const auto *result = std::get_if<result::Result>(&answer);
                       const bool isBug = result && result->verdict == result::Verdict::Bug;
                       settle(request, isBug ? answer : failed);
                     }});
}

void Verifier::settle(Request &request, Answer answer) {
  request.query = {};
  request.answer = std::move(answer);
  for (const Callback &finish : std::exchange(request.waiting, {}))
    finish(*request.answer, request.source, request.digest);
}

} // namespace gpuproof::engine
