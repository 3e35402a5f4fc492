#include "fix/Indices.h"

#include "fix/Candidates.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gpuproof::fix {
namespace {

using frontend::IntegerVariable;
using frontend::TextRange;
using result::Finding;

constexpr size_t MaxGuards = 10;

/// The integer arguments that the witness's index has reached, the largest first.
std::vector<std::string> boundsFor(const Finding &access) {
  std::vector<std::pair<int64_t, std::string>> bounds;
  for (const auto &[name, number] : access.witness->arguments) {
    std::optional<int64_t> value;
    if (const auto *asSigned = std::get_if<int64_t>(&number))
      value = *asSigned;
    else if (const auto *asUnsigned = std::get_if<uint64_t>(&number))
      value = static_cast<int64_t>(*asUnsigned);
    if (value >= 0 && (!access.element || value <= access.element->index))
      bounds.emplace_back(*value, name);
  }
  std::ranges::stable_sort(bounds, std::greater(), [](const auto &each) { return each.first; });
  const auto names = llvm::make_second_range(bounds);
  return {names.begin(), names.end()};
}

/// `&& columns > 1`, for each of these arguments that is 0 or 1 in the witness. There a bound of
/// `rows` looks like the right one for `rows * columns` elements.
std::string beyondDegenerate(const Finding &access, llvm::ArrayRef<std::string> variables,
                             llvm::StringRef bound) {
  std::string tests;
  for (const auto &[name, number] : access.witness->arguments)
    if (name != bound && llvm::is_contained(variables, name) &&
        llvm::is_contained<result::Number>({int64_t{0}, int64_t{1}, uint64_t{0}, uint64_t{1}},
                                           number))
      tests += " && " + name + " > 1";
  return tests;
}

/// The first gap after the variable has got the value that it has at `access`.
const frontend::Gap *gapAfter(const IntegerVariable &variable, const Position &access,
                              const frontend::FunctionStructure &function) {
  const auto definitions = llvm::reverse(variable.definitions);
  const auto latest =
      llvm::find_if(definitions, [&](const TextRange &each) { return each.last < access; });
  if (latest == definitions.end())
    return nullptr;
  for (const frontend::Braces &block : llvm::reverse(function.blocks))
    if (block.range.contains(latest->last)) {
      const auto gap = llvm::find_if(
          block.gaps, [&](const frontend::Gap &each) { return latest->last < each.position; });
      return block.range.contains(access) && gap != block.gaps.end() && gap->position <= access
                 ? &*gap
                 : nullptr;
    }
  return nullptr;
}

Guard skipStatement(const TextRange &statement, const std::string &index, const std::string &bound,
                    const std::string &loosened) {
  const std::string test = "if (" + index + " < " + bound + ")";
  return {{"guard the statement with " + test, {{statement.first, 0, test + " "}}, {}},
          {{statement.first, 0, "if (" + loosened + ") "}}};
}

Guard returnAt(const frontend::Gap &gap, const std::string &index, const std::string &bound,
               const std::string &loosened) {
  const std::string exit = "if (" + index + " >= " + bound + ") return;";
  return {{"insert " + exit, {{gap.position, 0, gap.before + exit + gap.after}}, {}},
          {{gap.position, 0, gap.before + "if (!(" + loosened + ")) return;" + gap.after}}};
}

} // namespace

bool isPastEnd(const Finding &finding) {
  const auto *access = std::get_if<result::OutOfBounds>(&finding.problem);
  return access != nullptr && access->size && finding.witness &&
         (finding.severity == result::Severity::Error ||
          (finding.severity == result::Severity::Warning && access->isPastLastItem)) &&
         !boundsFor(finding).empty();
}

bool isOverflow(const Finding &finding) {
  return std::holds_alternative<result::Overflow>(finding.problem) &&
         finding.severity == result::Severity::Error;
}

std::vector<Guard> guardsFor(const Finding &access, llvm::ArrayRef<std::string> variables,
                             const frontend::Translation &translation) {
  const Position position = pathOf(access.primary).front();
  const frontend::FunctionStructure *function = functionAt(translation, position);
  if (function == nullptr)
    return {};
  const auto statement = llvm::find_if(
      function->expressions, [&](const TextRange &each) { return each.contains(position); });

  std::vector<Guard> guards;
  for (const std::string &bound : boundsFor(access))
    for (const IntegerVariable &index : llvm::reverse(function->integers.variables)) {
      if (!index.dependsOnBlock || position <= index.definitions.front().last)
        continue;
      const std::string loosened =
          index.name + " <= " + bound + beyondDegenerate(access, variables, bound);
      // That takes the least work from the spare threads.
      if (statement != function->expressions.end())
        guards.push_back(skipStatement(*statement, index.name, bound, loosened));
      if (const frontend::Gap *gap = gapAfter(index, position, *function))
        guards.push_back(returnAt(*gap, index.name, bound, loosened));
    }
  guards.resize(std::min(guards.size(), MaxGuards));
  return guards;
}

// A signed type holds every value of 32 bits, so no operand changes its value.
Widening::Widening(ir::Language language)
    : type(language == ir::Language::Cuda ? "long long" : "long") {}

bool Widening::add(const Position &position, const frontend::Integers &integers) {
  const size_t before = edits.size();
  for (const frontend::NarrowOperation &operation : integers.narrowOperations)
    if (operation.position == position)
      edits.insert({operation.firstOperand, 0, "(" + type + ")"});
  const auto holdsIt = [&](const TextRange &definition) { return definition.contains(position); };
  for (const IntegerVariable &variable : integers.variables)
    if (const auto &words = variable.narrowType;
        words && llvm::any_of(variable.definitions, holdsIt) &&
        edits.insert({words->position, words->length, type}).second)
      variables.push_back("'" + variable.name + "'");
  return edits.size() > before;
}

report::Fix Widening::toFix() const {
  std::vector<std::string> actions;
  if (const size_t casts = edits.size() - variables.size(); casts > 0)
    actions.push_back("cast to " + type +
                      (casts > 1 ? " in " + std::to_string(casts) + " places" : ""));
  if (!variables.empty())
    actions.push_back("declare " + llvm::join(variables, ", ") + " as " + type);
  return {llvm::join(actions, " and "), {edits.begin(), edits.end()}, {}};
}

} // namespace gpuproof::fix
