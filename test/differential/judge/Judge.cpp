#include "test/differential/judge/Judge.h"

#include "engine/Compiler.h"
#include "query/Specialize.h"
#include "report/messages/Findings.h"
#include "report/messages/Verdicts.h"
#include "test/differential/Files.h"
#include "test/differential/judge/Oclgrind.h"
#include "test/differential/judge/Runs.h"

#include <llvm/ADT/STLExtras.h>

#include <ctime>

namespace gpuproof::differential {
namespace {

/// How often a scenario that breaks an assumption is mended before the next is drawn.
constexpr unsigned MaxMends = 40;

template <typename Work> auto timed(double &seconds, Work work) {
  const std::clock_t start = std::clock();
  auto result = work();
  seconds += static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  return result;
}

using Assumed = result::Assumption::Kind;

bool lists(const result::Result &result, Assumed kind) {
  return std::ranges::count(result.assumptions, kind, &result::Assumption::kind) > 0;
}

std::string directivesOf(const result::Result &result) {
  std::string text;
  for (const std::string &condition : result.conditions)
    text += "// gpuproof: " + condition + "\n";
  for (const result::Need &need : result.needs)
    if (!need.directive.empty())
      text += "// gpuproof: " + need.directive + "\n";
  return text;
}

/// Whether a need that has no directive rules faults of this kind out on the line.
bool isNeededInWords(const result::Result &result, ir::Check check, unsigned line) {
  return llvm::any_of(result.needs, [&](const result::Need &need) {
    if (const auto *limit = std::get_if<result::IndexLimit>(&need.demand))
      return check == ir::Check::Overflow && need.directive.empty() &&
             std::ranges::count(limit->positions, line, &Position::line) > 0;
    const auto *data = std::get_if<result::AlignedData>(&need.demand);
    return data != nullptr && check == ir::Check::Alignment && data->access.line == line;
  });
}

class Judge {
public:
  Judge(const Case &subject, const Effort &effort, const std::string &folder)
      : subject(subject), checks(subject.settings.checks), effort(effort),
        path(folder + "/" + subject.fileName) {}

  Judgement run() {
    if (!translate(subject.text))
      return judgement;
    const auto answer = timed(judgement.secondsVerifying,
                              [&] { return verify::verify(asked, subject.settings.verify); });
    if (const auto *error = std::get_if<result::InputError>(&answer)) {
      reject(report::describe(*error));
      return judgement;
    }
    const auto &result = std::get<result::Result>(answer);
    judgement.answer = static_cast<Answer>(result.verdict);
    const std::string pasted = directivesOf(result);
    isNeededAt = [&result, lines = static_cast<unsigned>(llvm::count(pasted, '\n'))](
                     ir::Check check, const Position &position) {
      // The arithmetic of a directive is taken not to overflow.
      return position.line <= lines ? check == ir::Check::Overflow
                                    : isNeededInWords(result, check, position.line - lines);
    };
    if (!pasted.empty() && !translate(pasted + subject.text)) {
      fail(Failure::FalseProof, "its conditions and needs cannot be pasted: " + judgement.detail);
      return judgement;
    }
    return timed(judgement.secondsRunning, [&] {
      if (result.verdict == result::Verdict::Bug)
        checkWitnesses(result);
      else
        searchForFault(result);
      if (effort.comparisons > 0)
        consultOclgrind(result);
      return std::ref(judgement);
    });
  }

private:
  void fail(Failure failure, std::string detail) {
    if (judgement.failure != Failure::None)
      return;
    judgement.failure = failure;
    judgement.detail = std::move(detail);
  }

  void reject(const std::string &message) {
    judgement.answer = Answer::Rejected;
    judgement.detail = message;
    if (subject.isCorrect)
      fail(Failure::BrokenConstruction, message);
  }

  bool translate(const std::string &text) {
    writeFile(path, text);
    frontend::Translation translation = timed(judgement.secondsTranslating, [&] {
      return frontend::translate(path, subject.settings.frontend);
    });
    std::vector<query::Query> queries = queriesOf(translation, subject.settings);
    if (queries.size() == 1)
      kernel = specialize(asked = std::move(queries.front()));
    else
      reject(translation.errors.empty() ? "not one kernel" : translation.errors.front().message);
    return judgement.answer != Answer::Rejected;
  }

  void checkWitnesses(const result::Result &result) {
    for (const result::Finding &finding : result.findings) {
      if (finding.severity != result::Severity::Error)
        continue;
      const std::string words = report::describe(finding).message + " on line " +
                                std::to_string(finding.primary.position.line);
      if (!reproduces(asked, finding))
        fail(Failure::FalseWitness, words);
      judgement.isFaultSeen = true;
      if (subject.isCorrect)
        fail(Failure::FalseBug, words);
    }
    if (!judgement.isFaultSeen)
      fail(Failure::FalseWitness, "no finding is an error");
  }

  /// A fault that is not checked for is assumed not to happen.
  bool isAssumedAway(const interpreter::Fault &fault) const {
    const auto *race = std::get_if<interpreter::Race>(&fault);
    return !checks.has(checkOf(fault)) ||
           llvm::any_of(stepsOf(fault),
                        [&](const interpreter::Step &step) {
                          return isNeededAt(checkOf(fault), kernel.positionOf(step.instruction));
                        }) ||
           (assumesWaitsEnd && std::holds_alternative<interpreter::Deadlock>(fault)) ||
           (checks.onlyWithinBlocks && race != nullptr &&
            race->first.thread.block != race->second.thread.block);
  }

  /// Mends the scenario until it meets the assumptions. Empty if it never does.
  std::optional<interpreter::Outcome> runWithin(const ir::Kernel &variant, Scenarios &scenarios,
                                                interpreter::Scenario &scenario) const {
    for (unsigned mends = 0; mends < MaxMends && scenarios.allows(scenario); ++mends) {
      interpreter::Outcome outcome = interpreter::run(
          variant, scenario,
          {.warpSize = checks.warpSize, .strict = checks.strict, .steps = effort.steps});
      if (llvm::any_of(outcome.faults, [&](const auto &fault) { return isAssumedAway(fault); }))
        break;
      if (!outcome.obstacle ||
          outcome.obstacle->cause != interpreter::Obstacle::Cause::BrokenAssumption)
        return outcome;
      if (!outcome.obstacle->instruction)
        break;
      scenarios.mend(scenario, *outcome.obstacle->instruction);
    }
    return std::nullopt;
  }

  bool hasImpossibleBuffer(const ir::Kernel &variant, const interpreter::Scenario &scenario) const {
    const interpreter::Outcome outcome =
        interpreter::run(variant, scenario, {.steps = effort.steps, .keepsMemory = true});
    return llvm::any_of(outcome.memory, [](const interpreter::Contents &buffer) {
      return buffer.size >= int64_t{1} << 62;
    });
  }

  /// Its arithmetic wraps, and is checked, but where a need says in words that it does not.
  ir::Kernel withEveryCheck() const {
    query::Query query = asked;
    query.isInstrumented = true;
    const auto &locations = query.kernel->locations;
    for (query::Assumption &assumption : query.assumptions)
      if (auto *claim = std::get_if<query::NoOverflow>(&assumption.claim))
        for (const ir::LocationId id : locations.ids())
          if (id != query.kernel->location &&
              !isNeededAt(ir::Check::Overflow, locations[id].position))
            claim->exceptions.push_back(id);
    return specialize(query);
  }

  void searchForFault(const result::Result &result) {
    const bool isUnknown = result.verdict == result::Verdict::Unknown;
    if (isUnknown)
      judgement.detail = report::describe(result.findings.front()).message;
    // A proof must hold without the assumptions that it does not list.
    assumesWaitsEnd = !isUnknown && lists(result, Assumed::NoDeadlock);
    if (!isUnknown)
      kernel = withEveryCheck();
    const std::vector<ir::Kernel> variants = aliasings(kernel);
    Scenarios scenarios(kernel, asked, random, isUnknown || lists(result, Assumed::NoAtomicWrap));

    for (size_t number = 0; number < effort.runs + subject.trials.size(); ++number) {
      const ir::Kernel &variant = variants[number % variants.size()];
      interpreter::Scenario scenario =
          scenarios.draw(number < subject.trials.size() ? subject.trials[number] : Trial());
      const std::optional<interpreter::Outcome> outcome = runWithin(variant, scenarios, scenario);
      judgement.runs += outcome ? 1 : 0;
      if (!outcome || outcome->faults.empty() || hasImpossibleBuffer(variant, scenario))
        continue;
      judgement.isFaultSeen = true;
      if (!isUnknown || subject.isCorrect)
        fail(isUnknown ? Failure::BrokenConstruction : Failure::FalseProof,
             describe(kernel, outcome->faults.front()) + "; " + describe(kernel, scenario));
      return;
    }
  }

  void consultOclgrind(const result::Result &result) {
    // Oclgrind has no lock step.
    if (checks.warpSize)
      return;

    Scenarios scenarios(kernel, asked, random, true);
    for (unsigned number = 0; number < effort.comparisons; ++number) {
      interpreter::Scenario scenario =
          scenarios.draw(number < subject.trials.size() ? subject.trials[number] : Trial());
      if (!runWithin(kernel, scenarios, scenario))
        continue;
      const auto comparison = compareWithOclgrind(kernel, path, scenario, checks.strict);
      if (!comparison)
        continue;
      ++judgement.comparedRuns;
      judgement.comparedFaults += comparison->faults.empty() ? 0 : 1;
      judgement.comparedBytes += comparison->bytes;
      if (!comparison->disagreement.empty())
        fail(Failure::OclgrindDisagrees,
             comparison->disagreement + "; " + describe(kernel, scenario));
      else if (!comparison->faults.empty() && (result.verdict == result::Verdict::Proved ||
                                               result.verdict == result::Verdict::Conditional))
        fail(Failure::FalseProof,
             "Oclgrind and the interpreter both see a fault; " + describe(kernel, scenario));
    }
  }

  const Case &subject;
  const query::Checks &checks;
  const Effort &effort;
  std::string path;
  Random random{0};
  query::Query asked;
  /// Specialized.
  ir::Kernel kernel;
  Judgement judgement;
  bool assumesWaitsEnd = false;
  std::function<bool(ir::Check, const Position &)> isNeededAt;
};

} // namespace

std::vector<query::Query> queriesOf(frontend::Translation &translation,
                                    const engine::Settings &settings) {
  std::vector<query::Query> queries;
  for (const query::QuerySet &set : engine::takeQueries(translation, settings))
    llvm::append_range(queries, set.queries());
  return queries;
}

Judgement judge(const Case &subject, const Effort &effort, const std::string &folder) {
  return Judge(subject, effort, folder).run();
}

} // namespace gpuproof::differential
