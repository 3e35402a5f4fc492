// Answers for kernels from the cache, or has a worker verify them.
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
  using Callback = std::function<void(Answer, Source)>;

  Verifier(Workers &workers, const Resources &resources);

  /// `finish` is called at once, or while the workers run. `options` must last until then.
  void verify(ir::Kernel kernel, const verify::Options &options, Callback finish);
  void pruneCache() const;

private:
  /// Several files and targets may pose one question.
  struct Question {
    ir::Kernel kernel;
    const verify::Options *options = nullptr;
    std::optional<Answer> answer;
    Source source = Source::Worker;
    std::vector<Callback> waiting;
  };

  void start(Question &question, const std::optional<Cache::Key> &key);
  void recover(Question &question, Answer failed);
  static void settle(Question &question, Answer answer);

  Workers &workers;
  const Resources &resources;
  std::optional<Cache> cache;
  std::map<llvm::BLAKE3Result<>, Question> questions;
};

} // namespace gpuproof::engine
