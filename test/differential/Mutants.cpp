#include "test/differential/Mutants.h"

#include "driver/CommandLine.h"
#include "test/differential/Files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

namespace gpuproof::differential {
namespace {

using llvm::StringRef;
using Kind = Mutation::Kind;

/// So that long kernels do not crowd out the others.
constexpr int MaxPerKind = 10;

struct Rule {
  Kind kind;
  /// Its first group is replaced.
  const char *pattern;
  /// `\1` stands for that group.
  const char *replacement;
};

constexpr const char *Barrier =
    R"(((barrier|work_group_barrier|__syncthreads|wait_group_events) *\([^;]*\) *;))";
constexpr const char *Subscript = R"(\[([^][]+)\])";

constexpr auto Rules = std::to_array<Rule>({
    {Kind::DropBarrier, Barrier, ";"},
    {Kind::ChangeFence, "(CLK_LOCAL_MEM_FENCE)", "CLK_GLOBAL_MEM_FENCE"},
    {Kind::ChangeFence, "(CLK_GLOBAL_MEM_FENCE)", "CLK_LOCAL_MEM_FENCE"},
    {Kind::ShiftIndex, Subscript, R"((\1) + 1)"},
    {Kind::ShiftIndex, Subscript, R"((\1) - 1)"},
    {Kind::ShiftIndex, Subscript, R"((\1) / 2)"},
    {Kind::WeakenGuard, "[^<](<)[^<=]", "<="},
    {Kind::WeakenGuard, "[^>-](>)[^>=]", ">="},
    {Kind::WeakenGuard, "[^>](>=)", ">"},
    {Kind::WeakenGuard, "(==)", ">="},
    {Kind::WeakenGuard, "(&&)", "||"},
    {Kind::WeakenGuard, R"((if *\())", "if (1 || "},
});

std::string withBlankComments(std::string text) {
  for (size_t start = 0; (start = text.find('/', start)) != std::string::npos; ++start) {
    const StringRef rest = StringRef(text).substr(start);
    if (!rest.starts_with("//") && !rest.starts_with("/*"))
      continue;
    const size_t length =
        rest[1] == '/' ? rest.find('\n') : std::min(rest.find("*/"), rest.size()) + 2;
    for (size_t at = 0; at < std::min(length, rest.size()); ++at)
      text[start + at] = text[start + at] == '\n' ? '\n' : ' ';
  }
  return text;
}

/// The first group of each match.
std::vector<StringRef> findAll(const llvm::Regex &pattern, StringRef line) {
  std::vector<StringRef> found;
  for (llvm::SmallVector<StringRef> groups; pattern.match(line, &groups);
       line = line.substr(groups[1].end() - line.begin()))
    found.push_back(groups[1]);
  return found;
}

/// Where a statement could go: after the two nearest lines on either side that end one or a block.
std::vector<const char *> placesAround(llvm::ArrayRef<StringRef> lines, ptrdiff_t index) {
  std::vector<const char *> places;
  for (const ptrdiff_t step : {-1, 1}) {
    // The place after the previous line is where the statement stands.
    int found = step < 0 ? -1 : 0;
    for (ptrdiff_t at = index + step; at >= 0 && at < std::ssize(lines) && found < 2; at += step)
      if (const StringRef line = lines[at].rtrim();
          !line.empty() && StringRef(";{}").contains(line.back()) && found++ >= 0)
        places.push_back(line.end());
  }
  return places;
}

} // namespace

std::optional<Case> readCase(const std::string &path) {
  Case subject{llvm::sys::path::filename(path).str(), readFile(path)};
  llvm::SmallVector<StringRef> words = {path};
  unsigned number = 0;
  for (StringRef line : llvm::split(subject.text, '\n'))
    if (++number; line.consume_front("// options:") ||
                  (number == 2 && line.consume_front("//") && line.ltrim().starts_with("-")))
      llvm::SplitString(line, words);
  const driver::Request request =
      driver::parseCommandLine(std::vector<std::string>(words.begin(), words.end()));
  const auto *options = std::get_if<driver::Options>(&request);
  if (options == nullptr)
    return std::nullopt;
  subject.settings = engine::resolve(options->choices).settings;
  // A mutant lies in another folder.
  subject.settings.frontend.compilerArguments.push_back("-I" +
                                                        llvm::sys::path::parent_path(path).str());
  return subject;
}

std::set<unsigned> findProvedLines(const std::string &path, const engine::Settings &settings) {
  frontend::Translation translation = frontend::translate(path, settings.frontend);
  const std::vector<query::Query> queries = queriesOf(translation, settings);
  if (queries.size() != 1 || !queries.front().kernel->suppressions.empty())
    return {};
  const ir::Kernel &kernel = *queries.front().kernel;
  const auto answer = verify::verify(queries.front(), settings.verify);
  if (const auto *result = std::get_if<result::Result>(&answer);
      result == nullptr || result->verdict != result::Verdict::Proved)
    return {};
  std::set<unsigned> lines;
  for (const ir::Block &block : kernel.blocks)
    for (const ir::ValueId id : block.instructions)
      if (kernel.positionOf(id).file == path)
        lines.insert(kernel.positionOf(id).line);
  return lines;
}

std::string Mutation::applyTo(std::string text) const {
  std::vector<Edit> lastFirst = edits;
  std::ranges::sort(lastFirst, std::greater(), &Edit::offset);
  for (const Edit &edit : lastFirst)
    text.replace(edit.offset, edit.length, edit.text);
  return text;
}

std::vector<Mutation> findMutations(const std::string &text, const std::set<unsigned> &lines,
                                    Random &random) {
  const std::string code = withBlankComments(text);
  const auto allLines = llvm::to_vector(llvm::split(code, '\n'));
  const auto edit = [&](StringRef old, std::string replacement) {
    return Mutation::Edit{static_cast<size_t>(old.data() - code.data()), old.size(),
                          std::move(replacement)};
  };
  std::vector<Mutation> mutations;
  for (const Rule &rule : Rules) {
    const llvm::Regex pattern(rule.pattern);
    const llvm::Regex whole("(.*)");
    for (const unsigned line : lines) {
      if (line == 0 || line > allLines.size())
        continue;
      for (const StringRef old : findAll(pattern, allLines[line - 1])) {
        mutations.push_back({rule.kind, line, {edit(old, whole.sub(rule.replacement, old))}});
        if (rule.kind == Kind::DropBarrier)
          for (const char *place : placesAround(allLines, line - 1))
            mutations.push_back(
                {Kind::MoveBarrier, line, {edit(old, ";"), edit({place, 0}, " " + old.str())}});
      }
    }
  }
  random.shuffle(mutations);
  std::map<Kind, int> counts;
  std::vector<Mutation> kept;
  for (Mutation &mutation : mutations)
    if (++counts[mutation.kind] <= MaxPerKind)
      kept.push_back(std::move(mutation));
  return kept;
}

} // namespace gpuproof::differential
