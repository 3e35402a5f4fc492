// Verifies one kernel, and holds the verdict against runs of it.
#pragma once

#include "engine/Settings.h"
#include "test/differential/generate/Program.h"

namespace gpuproof::differential {

/// A source file with one kernel.
struct Case {
  /// With the language's extension.
  std::string fileName;
  std::string text;
  engine::Settings settings;
  /// As in `Program`.
  bool isCorrect = false;
  std::vector<Trial> trials = {};
};

struct Effort {
  /// How many runs must meet the assumptions, and the steps that each may take.
  unsigned runs;
  uint64_t steps;
  /// How many runs Oclgrind repeats.
  unsigned comparisons = 0;
};

enum class Answer : uint8_t { Proved, Bug, Conditional, Unknown, Rejected, None };

enum class Failure : uint8_t {
  None,
  FalseProof,
  /// A bug whose witness does not show it.
  FalseWitness,
  /// A bug in a kernel that is correct by construction, though the witness shows it.
  FalseBug,
  /// Such a kernel is rejected, or a run that was not reported shows a fault in it.
  BrokenConstruction,
  OclgrindDisagrees,
  /// Or a hang, or memory ran out.
  Crash,
};

struct Judgement {
  Answer answer = Answer::None;
  Failure failure = Failure::None;
  /// What shows the failure, or else why the kernel is unknown or rejected.
  std::string detail;
  /// Those that met the assumptions.
  unsigned runs = 0;
  bool isFaultSeen = false;
  unsigned comparedRuns = 0;
  unsigned comparedFaults = 0;
  uint64_t comparedBytes = 0;
  /// Of the processor.
  double secondsTranslating = 0;
  double secondsVerifying = 0;
  double secondsRunning = 0;

  template <typename Archive> void serialize(Archive &archive) {
    archive(answer, failure, detail, runs, isFaultSeen, comparedRuns, comparedFaults, comparedBytes,
            secondsTranslating, secondsVerifying, secondsRunning);
  }
};

/// Writes its files into `folder`.
Judgement judge(const Case &subject, const Effort &effort, const std::string &folder);

/// Those of all its kernels, which it gives up.
std::vector<query::Query> queriesOf(frontend::Translation &translation,
                                    const engine::Settings &settings);

} // namespace gpuproof::differential
