#include "report/messages/HostChecks.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gpuproof::report {
namespace {

/// A field of an argument, such as `params.sizes_[1]`, counts as one name.
bool continuesName(char c) { return llvm::isAlnum(c) || llvm::StringRef("_.[]").contains(c); }

bool isKeyword(llvm::StringRef word) {
  return llvm::is_contained({"long", "int", "unsigned", "size_t"}, word);
}

/// Empty if it speaks of something that the host has no name for.
std::optional<std::string> inHostsTerms(llvm::StringRef expression,
                                        const std::map<std::string, std::string> &names) {
  std::string text;
  while (!expression.empty()) {
    const llvm::StringRef word = expression.take_while(continuesName);
    const llvm::StringRef token = word.empty() ? expression.take_front() : word;
    expression = expression.drop_front(token.size());
    if (const auto found = names.find(token.str()); found != names.end())
      text += found->second;
    else if (word.empty() || llvm::isDigit(word.front()) || isKeyword(word))
      text += token;
    else
      return std::nullopt;
  }
  return text;
}

} // namespace

std::vector<std::string> describeHostChecks(const result::Result &result) {
  std::vector<std::string> directives = result.conditions;
  // No size of a tensor is negative.
  for (const result::Need &need : result.needs)
    if (const auto *signs = std::get_if<result::NonNegative>(&need.demand);
        signs == nullptr || signs->arePositive)
      directives.push_back(need.directive);
  std::vector<std::string> checks;
  for (llvm::StringRef directive : directives)
    if (directive.consume_front("requires "))
      if (const auto test = inHostsTerms(directive, result.stated.namesInHost))
        checks.push_back("TORCH_CHECK(" + *test + ")");
  return checks;
}

} // namespace gpuproof::report
