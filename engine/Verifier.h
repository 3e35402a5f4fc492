// Answers queries from the cache, or has a worker verify them.
#pragma once

#include "engine/Archive.h"
#include "engine/Cache.h"
#include "engine/Settings.h"
#include "engine/Workers.h"

#include <llvm/Support/BLAKE3.h>

namespace gpuproof::engine {

class Verifier {
public:
  enum class Source : uint8_t { Worker, Cache };
  using Callback = std::function<void(Answer, Source, const std::string &digest)>;

  Verifier(Workers &workers, const Resources &resources);

  /// A hash of the question, but for the time and the hints that it was given.
  static std::string digestOf(query::Query query, verify::Options options);

  /// `finish` is called at once, or while the workers run. `options` must last until then.
  void verify(query::Query query, const verify::Options &options, Callback finish);
  void pruneCache() const;

private:
  /// Several files and targets may pose one query.
  struct Request {
    query::Query query;
    const verify::Options *options = nullptr;
    std::optional<Answer> answer;
    Source source = Source::Worker;
    std::string digest;
    std::vector<Callback> waiting;
  };

  void start(Request &request, const std::optional<Cache::Key> &key);
  void recover(Request &request, Answer failed);
  static void settle(Request &request, Answer answer);

  Workers &workers;
  const Resources &resources;
  std::optional<Cache> cache;
  std::map<llvm::BLAKE3Result<>, Request> requests;
};

} // namespace gpuproof::engine
