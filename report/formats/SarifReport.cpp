// The report in SARIF 2.1.0. Section numbers are those of the OASIS standard.
#include "report/formats/SarifReport.h"

#include "report/JsonWriter.h"
#include "report/Occurrences.h"
#include "report/baseline/Fingerprint.h"
#include "report/messages/Findings.h"
#include "report/messages/Topics.h"
#include "report/messages/Verdicts.h"
#include "support/Paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SHA256.h>

#include <filesystem>
#include <map>

namespace gpuproof::report {
namespace {

namespace fs = std::filesystem;
using llvm::json::Array;
using llvm::json::Object;
using result::Finding;
using result::Severity;

constexpr const char *Schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                               "sarif-schema-2.1.0.json";
constexpr const char *RootId = "SRCROOT";
constexpr size_t FingerprintBytes = 8;
/// As many results as GitHub keeps. It rejects a much larger file whole.
constexpr size_t MaxResults = 5000;

/// Single ones would be placeholders (3.11.5).
std::string withDoubledBraces(llvm::StringRef text) {
  std::string escaped;
  for (char c : text)
    escaped.append(c == '{' || c == '}' ? 2 : 1, c);
  return escaped;
}

/// Brackets before a parenthesis would be a link (3.11.6).
std::string literal(llvm::StringRef text) {
  bool looksLikeLink = text.contains("](");
  std::string escaped;
  for (char c : printable(text)) {
    if (looksLikeLink && (c == '[' || c == ']' || c == '\\'))
      escaped += '\\';
    escaped += c;
  }
  return withDoubledBraces(escaped);
}

Object textJson(std::string text) { return Object{{"text", std::move(text)}}; }
Object messageJson(llvm::StringRef text) { return textJson(literal(text)); }

std::string percentEncoded(const fs::path &path) {
  std::string uri;
  for (char c : path.generic_string())
    if (llvm::isAlnum(c) || llvm::StringRef("/-._~").contains(c))
      uri += c;
    else
      uri += "%" + llvm::toHex(llvm::StringRef(&c, 1));
  return uri;
}

size_t utf16Length(llvm::StringRef text) {
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(asUtf8(text), units);
  return units.size();
}

size_t ruleIndexOf(const result::FindingKind &kind) {
  const std::vector<result::FindingKind> kinds = allFindingKinds();
  return llvm::find(kinds, kind) - kinds.begin();
}

Object ruleJson(const result::FindingKind &kind) {
  const Topic &topic = topicOf(kind);
  const bool isFault = std::holds_alternative<ir::Check>(kind);
  const char *level = isFault ? "error" : "warning";
  return Object{{"id", topic.name()},
                {"shortDescription", textJson(withDoubledBraces(topic.title))},
                {"fullDescription", textJson(withDoubledBraces(topic.meaning))},
                {"help", Object{{"text", withDoubledBraces(*explain(topic.name()))},
                                {"markdown", withDoubledBraces(asMarkdown(topic))}}},
                {"defaultConfiguration", Object{{"level", level}}},
                {"properties", Object{{"tags", Array{isFault ? "correctness" : "verifier"}},
                                      {"precision", "very-high"},
                                      {"problem.severity", level}}}};
}

/// A proof is no result, so each verdict is a property of the run.
Object verdictJson(const KernelReport &kernel) {
  const auto texts = [](const auto &items) {
    return Array(llvm::map_range(items, [](llvm::StringRef item) { return asUtf8(item); }));
  };
  const auto idOf = [](ir::Check check) { return nameOf(check); };
  return Object{{"name", asUtf8(kernel.name)},
                {"verdict", nameOf(kernel.verdict)},
                {"proved", texts(llvm::map_range(kernel.provedChecks(), idOf))},
                {"for", asUtf8(describeLaunches(kernel))},
                {"conditions", texts(kernel.conditions)},
                {"needs", texts(describeNeeds(kernel))}};
}

/// A fault that is to become a result.
struct Entry {
  size_t number;
  Occurrences fault;
};

/// What fails the run comes first, and errors before warnings. Returns how many were dropped.
size_t keepMostUrgent(std::vector<Entry> &entries) {
  const size_t excess = entries.size() - std::min(entries.size(), MaxResults);
  std::ranges::sort(entries, {}, [](const Entry &entry) {
    const auto &[kernel, finding] = entry.fault.front();
    return std::tuple(kernel->knows(*finding) || finding->severity == Severity::Note,
                      finding->severity, entry.number);
  });
  entries.resize(entries.size() - excess);
  std::ranges::sort(entries, {}, &Entry::number);
  return excess;
}

class Writer {
public:
  explicit Writer(const Report &report) : report(report) {
    std::error_code ignored;
    root = fs::current_path(ignored);
  }

  Object run() {
    std::map<const KernelReport *, std::vector<std::string>> fingerprints;
    for (const KernelReport &kernel : report.kernels)
      fingerprints[&kernel] = fingerprintsOf(kernel);
    std::vector<Entry> entries;
    for (Occurrences &fault : groupByFault(report))
      entries.push_back({entries.size(), std::move(fault)});
    const size_t leftOut = keepMostUrgent(entries);
    Array results;
    for (const Entry &entry : entries) {
      const auto &[kernel, finding] = entry.fault.front();
      results.push_back(resultJson(entry.fault, fingerprints[kernel][kernel->indexOf(*finding)]));
    }
    Array verdicts;
    for (const KernelReport &kernel : report.kernels)
      verdicts.push_back(verdictJson(kernel));
    Array rules;
    for (const result::FindingKind &kind : allFindingKinds())
      rules.push_back(ruleJson(kind));
    Object driver{{"name", "gpuproof"},
                  {"version", GPUPROOF_VERSION},
                  {"semanticVersion", GPUPROOF_VERSION},
                  {"rules", std::move(rules)}};
    Object rootJson;
    if (!root.empty())
      rootJson["uri"] = "file://" + percentEncoded(root / "");
    return Object{{"tool", Object{{"driver", std::move(driver)}}},
                  {"invocations", Array{invocationJson(leftOut)}},
                  {"originalUriBaseIds", Object{{RootId, std::move(rootJson)}}},
                  {"columnKind", "utf16CodeUnits"},
                  {"properties", Object{{"kernels", std::move(verdicts)}}},
                  {"results", std::move(results)}};
  }

private:
  /// Links are followed, since code scanning shows nothing in a file that is one.
  Object artifactJson(const std::string &file) const {
    const fs::path path = canonicalPath(root / file);
    fs::path relative = path.lexically_relative(root);
    if (path.is_absolute() && (relative.empty() || *relative.begin() == ".."))
      return Object{{"uri", "file://" + percentEncoded(path)}};
    return Object{{"uri", percentEncoded(relative)}, {"uriBaseId", RootId}};
  }

  /// Our columns count bytes, those of a byte order mark among them.
  size_t columnOf(const Position &position) {
    std::optional<llvm::StringRef> line = sources.lineAt(position);
    if (!line)
      return position.column;
    llvm::StringRef before = line->take_front(position.column - 1);
    before.consume_front(ByteOrderMark);
    return utf16Length(before) + 1;
  }

  Object regionJson(const Position &position, unsigned bytes) {
    Position start = sources.advance(position, 0);
    Position end = sources.advance(position, bytes);
    return Object{{"startLine", start.line},
                  {"startColumn", columnOf(start)},
                  {"endLine", end.line},
                  {"endColumn", columnOf(end)}};
  }

  /// Spans the word at the position, or its line if it has no column.
  Object locationJson(const Position &position, llvm::StringRef message = "") {
    Object location;
    if (!position.file.empty()) {
      Object physical{{"artifactLocation", artifactJson(position.file)}};
      llvm::StringRef line = sources.lineAt(position).value_or("");
      size_t bytes = position.column == 0 ? line.size() : wordLength(line, position.column);
      if (position.line > 0)
        physical["region"] = regionJson(position, std::max<size_t>(bytes, 1));
      location["physicalLocation"] = std::move(physical);
    }
    if (!message.empty())
      location["message"] = messageJson(message);
    return location;
  }

  Object notificationJson(const Diagnostic &diagnostic, Severity severity) {
    std::string text = literal(diagnostic.message);
    for (const auto &[position, message] : diagnostic.notes)
      text += "\n" + literal(toString(position) + ": note: " + message);
    Object notification{{"level", nameOf(severity)}, {"message", textJson(text)}};
    if (!diagnostic.position.file.empty())
      notification["locations"] = Array{locationJson(diagnostic.position)};
    return notification;
  }

  Object invocationJson(size_t leftOut) {
    Array notifications;
    for (const Diagnostic &error : report.errors)
      notifications.push_back(notificationJson(error, Severity::Error));
    for (const Diagnostic &warning : report.warnings)
      notifications.push_back(notificationJson(warning, Severity::Warning));
    if (leftOut > 0)
      notifications.push_back(notificationJson(
          {{},
           llvm::formatv(
               "only the {0} most urgent of {1} findings are listed: use --shard, or --format json",
               MaxResults, MaxResults + leftOut)},
          Severity::Warning));
    if (report.baseline)
      for (const std::string &sentence : describeBaseline(*report.baseline))
        notifications.push_back(
            notificationJson({{report.baseline->path}, sentence}, Severity::Note));
    return Object{{"executionSuccessful", report.errors.empty()},
                  {"toolExecutionNotifications", std::move(notifications)}};
  }

  /// A hash of what each finding is, and which one it is among its like in the file.
  std::vector<std::string> fingerprintsOf(const KernelReport &kernel) {
    std::vector<std::string> fingerprints(kernel.findings.size());
    for (size_t index : inSourceOrder(kernel)) {
      const Finding &finding = kernel.findings[index];
      std::string identity =
          llvm::sys::path::filename(kernel.position.file).str() + "\n" +
          identityOf(kernel.name, nameOf(finding.kind), codeOf(finding, sources).front());
      auto hash = llvm::SHA256::hash(llvm::arrayRefFromStringRef(identity));
      const std::string uri = artifactJson(finding.primary.position.file).getString("uri")->str();
      fingerprints[index] = llvm::formatv(
          "{0}:{1}",
          llvm::toHex(llvm::ArrayRef(hash).take_front(FingerprintBytes), /*LowerCase=*/true),
          ++occurrences[{uri, identity}]);
    }
    return fingerprints;
  }

  Array relatedJson(const Occurrences &fault, const Description &description) {
    Array locations;
    auto add = [&](const Position &position, llvm::StringRef message) {
      Object location = locationJson(position, message);
      location["id"] = locations.size() + 1;
      locations.push_back(std::move(location));
    };
    for (const Remark &remark : description.related)
      add(remark.position, remark.message);
    for (const Remark &remark : description.remarks())
      for (const result::Call &call : remark.calls)
        add(call.position, describe(call));
    std::set<Position> sites{description.primary.position};
    for (const Occurrence &each : fault)
      for (const Position &site : each.kernel->launchedAt)
        if (sites.insert(site).second)
          add(site, "launched here");
    return locations;
  }

  /// Code scanning shows a related location only if the message links to it.
  static std::string textOf(const Occurrences &fault, const Description &description) {
    const KernelReport &kernel = *fault.front().kernel;
    const Finding &finding = *fault.front().finding;
    const auto &[message, primary, related, help] = description;
    std::string text = literal("In kernel '" + kernel.name + "': " + message + ".");
    if (!primary.message.empty())
      text += "\n" + literal("At this line: " + primary.message + ".");
    for (auto [index, remark] : llvm::enumerate(related))
      text += llvm::formatv("\nAt [line {0}]({1}): {2}.", remark.position.line, index + 1,
                            literal(remark.message));
    if (finding.witness)
      text += "\nWitness: " +
              literal(llvm::join(describeWitness(*finding.witness, finding.primary.position.file),
                                 "; ")) +
              ".";
    if (!kernel.launchedAt.empty())
      text += "\nFor " + literal(describeLaunches(kernel)) + ".";
    else if (!kernel.targets.empty())
      text += "\nFor " + literal(describeTargets(kernel)) + ".";
    if (!help.empty())
      text += "\nHelp: " + literal(help) + ".";
    if (finding.severity == Severity::Warning && !kernel.conditions.empty()) {
      text += "\nThe kernel is proved once you state this above it:";
      for (const std::string &condition : kernel.conditions)
        text += "\n" + literal("// gpuproof: " + condition);
      for (const std::string &need : describeNeeds(kernel))
        text += "\nNeeds: " + literal(need) + ".";
    }
    for (const auto &[other, same] : llvm::drop_begin(fault)) {
      text += "\nAlso: " + literal(describeBeside(*other, kernel));
      if (other->conditions != kernel.conditions && !other->conditions.empty())
        text += ", which is proved with " + literal(llvm::join(other->conditions, "; "));
      text += ".";
    }
    return text;
  }

  /// For each thread of the witness, the calls that it makes and what it does there.
  Array threadFlowsJson(const Finding &finding, const Description &description) {
    std::map<size_t, Array> steps;
    for (const Remark &remark : description.remarks()) {
      if (!remark.step)
        continue;
      size_t depth = 0;
      auto add = [&](const Position &position, llvm::StringRef message) {
        steps[remark.step->thread].push_back(
            Object{{"location", locationJson(position, message)}, {"nestingLevel", depth++}});
      };
      for (const result::Call &call : llvm::reverse(remark.calls))
        add(call.position, "calls '" + call.callee + "'");
      add(remark.position, remark.message);
    }
    Array flows;
    for (auto &[thread, locations] : steps)
      flows.push_back(Object{{"message", messageJson(describeThread(*finding.witness, thread))},
                             {"locations", std::move(locations)}});
    return flows;
  }

  Object fixJson(const Fix &fix) {
    std::vector<Edit> edits = fix.edits;
    std::ranges::stable_sort(edits, {}, &Edit::position);
    std::map<std::string, Array> byFile;
    for (const auto &[position, length, text] : edits)
      byFile[position.file].push_back(Object{{"deletedRegion", regionJson(position, length)},
                                             {"insertedContent", textJson(asUtf8(text))}});
    Array changes;
    for (auto &[file, replacements] : byFile)
      changes.push_back(Object{{"artifactLocation", artifactJson(file)},
                               {"replacements", std::move(replacements)}});
    return Object{{"description", messageJson(fix.title)}, {"artifactChanges", std::move(changes)}};
  }

  Object resultJson(const Occurrences &fault, const std::string &fingerprint) {
    const KernelReport &kernel = *fault.front().kernel;
    const Finding &finding = *fault.front().finding;
    const Description description = describe(finding);
    const Remark &primary = description.primary;
    Object location = locationJson(
        primary.position.file.empty() ? kernel.position : primary.position, primary.message);
    location["logicalLocations"] =
        Array{Object{{"fullyQualifiedName", asUtf8(kernel.name)}, {"kind", "function"}}};
    Array suppressions;
    if (finding.allowedBecause)
      suppressions.push_back(
          Object{{"kind", "inSource"}, {"justification", asUtf8(*finding.allowedBecause)}});
    Object result{{"ruleId", nameOf(finding.kind)},
                  {"ruleIndex", ruleIndexOf(finding.kind)},
                  {"level", nameOf(finding.severity)},
                  {"message", textJson(textOf(fault, description))},
                  {"locations", Array{std::move(location)}},
                  {"relatedLocations", relatedJson(fault, description)},
                  // GitHub reads no fingerprint but the second.
                  {"partialFingerprints",
                   Object{{"gpuproof/v1", fingerprint}, {"primaryLocationLineHash", fingerprint}}},
                  {"properties", Object{{"verdict", nameOf(kernel.verdict)}}},
                  // Either all results have this property or none (3.27.23), and so for the next.
                  {"suppressions", std::move(suppressions)}};
    if (report.baseline)
      result["baselineState"] =
          kernel.knows(finding) || finding.severity == Severity::Note ? "unchanged" : "new";
    if (Array flows = threadFlowsJson(finding, description); !flows.empty())
      result["codeFlows"] = Array{Object{{"threadFlows", std::move(flows)}}};
    Array fixes;
    for (const Fix *fix : kernel.fixesFor(finding))
      fixes.push_back(fixJson(*fix));
    if (!fixes.empty())
      result["fixes"] = std::move(fixes);
    return result;
  }

  const Report &report;
  /// Empty if the working folder is gone.
  fs::path root;
  SourceFiles sources{report.unsavedFiles};
  std::map<std::pair<std::string, std::string>, unsigned> occurrences;
};

} // namespace

void printSarif(const Report &report, llvm::raw_ostream &out) {
  printDocument(out, [&](JsonWriter &json) {
    json.object([&] {
      json.attribute("$schema", Schema);
      json.attribute("version", "2.1.0");
      json.attribute("runs", Array{Writer(report).run()});
    });
  });
}

} // namespace gpuproof::report
