// Tells of the threads of a run, and builds findings that carry it as their witness.
#pragma once

#include "analysis/Facts.h"
#include "interpreter/Interpreter.h"
#include "query/Query.h"
#include "result/Result.h"

namespace gpuproof::verify {

using namespace result;

/// Such as "(1,0,0)".
std::string nameOf(const Triple &ids);

Number numberOf(uint64_t bits, unsigned width, ir::SourceType::Kind kind);

class Narrator {
public:
  Narrator(const analysis::Facts &facts, const query::Query &query,
           const interpreter::Scenario &scenario)
      : facts(facts), kernel(facts.kernel), query(query), scenario(scenario) {}

  /// With its block, unless that is the first and `showsBlocks` is not set.
  std::string name(const interpreter::ThreadName &thread) const;
  /// Such as "written here by thread (1,0,0)".
  std::string access(const interpreter::Step &step) const;
  /// Its linear id in the block.
  uint64_t rankOf(const interpreter::ThreadName &thread) const;

  Witness witness() const;
  Finding error(ir::Check check, std::string message, const interpreter::Step &step,
                std::string label) const;
  void relate(Finding &finding, const interpreter::Step &step, std::string label) const;

  const analysis::Facts &facts;
  const ir::Kernel &kernel;
  const query::Query &query;
  const interpreter::Scenario &scenario;
  bool showsBlocks = false;

private:
  WitnessThread threadOf(const interpreter::Step &step) const;
  /// Adds the step's thread to the witness, and says what it does.
  Remark enlist(Finding &finding, const interpreter::Step &step, std::string label) const;
};

} // namespace gpuproof::verify
