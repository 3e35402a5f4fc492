// What identifies a finding from one run to the next. Users' baselines depend on all of it.
#include "report/baseline/Fingerprint.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace gpuproof::report {
namespace {

/// A line that is nothing but a comment stays, since a finding there is about a directive.
std::string withoutComments(llvm::StringRef line) {
  std::string code;
  for (llvm::StringRef rest = line; !rest.empty();) {
    size_t start = std::min(rest.find("/*"), rest.find("//"));
    code += rest.substr(0, start).str() + " ";
    rest = rest.substr(start);
    rest = rest.consume_front("/*") ? rest.split("*/").second : "";
  }
  return llvm::StringRef(code).trim().empty() ? line.str() : code;
}

std::string tidy(llvm::StringRef line) {
  line.consume_front(ByteOrderMark);
  std::string code = withoutComments(line);
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(code, words);
  return asUtf8(llvm::join(words, " "));
}

Code codeAt(llvm::ArrayRef<Position> positions, SourceFiles &sources) {
  std::set<Position> lines;
  for (const Position &position : positions)
    lines.insert({position.file, position.line});
  Code code;
  for (const Position &line : lines)
    if (std::optional<llvm::StringRef> text = sources.lineAt(line))
      code.push_back(tidy(*text));
  return code;
}

std::string withoutSpaces(std::string text) {
  llvm::erase_if(text, llvm::isSpace);
  return text;
}

} // namespace

std::vector<Code> codeOf(const result::Finding &finding, SourceFiles &sources) {
  if (finding.origins.empty())
    return {codeAt(finding.primary.position, sources)};
  auto codes = llvm::map_range(finding.origins, [&](const result::Origin &origin) {
    return codeAt(origin.positions, sources);
  });
  return {codes.begin(), codes.end()};
}

std::string codeOfLine(const Position &position, SourceFiles &sources) {
  return llvm::join(codeAt(position, sources), "");
}

std::string identityOf(llvm::StringRef kernel, llvm::StringRef kind, const Code &code) {
  auto lines = llvm::to_vector(llvm::map_range(code, withoutSpaces));
  llvm::sort(lines);
  return withoutSpaces(kernel.str()) + "\n" + kind.str() + "\n" + llvm::join(lines, "\n");
}

std::vector<size_t> inSourceOrder(const KernelReport &kernel) {
  auto all = llvm::seq(kernel.findings.size());
  std::vector<size_t> indices(all.begin(), all.end());
  std::ranges::stable_sort(indices, {},
                           [&](size_t index) { return kernel.findings[index].primary.position; });
  return indices;
}

} // namespace gpuproof::report
