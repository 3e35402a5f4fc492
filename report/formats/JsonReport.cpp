#include "report/formats/JsonReport.h"

#include "report/JsonWriter.h"
#include "report/messages/Findings.h"
#include "report/messages/Needs.h"
#include "report/messages/Verdicts.h"

#include <llvm/ADT/MapVector.h>

#include <charconv>
#include <cmath>

namespace gpuproof::report {
namespace {

constexpr int FormatVersion = 1;

/// What is not known of it is null.
void writePosition(JsonWriter &json, const Position &position) {
  const bool hasLine = position.line > 0;
  json.attribute("file",
                 position.file.empty() ? std::nullopt : std::optional(asUtf8(position.file)));
  json.attribute("line", hasLine ? std::optional(position.line) : std::nullopt);
  json.attribute("column", hasLine ? std::optional(std::max(position.column, 1U)) : std::nullopt);
}

void writeNumber(JsonWriter &json, llvm::StringRef key, const result::Number &number) {
  const auto *real = std::get_if<double>(&number);
  if (real == nullptr)
    return std::visit([&](auto value) { json.attribute(key, value); }, number);
  // JSON has no infinity and no NaN.
  if (!std::isfinite(*real))
    return json.text(key, toString(number));
  // LLVM would print 17 digits, and a whole number as an integer.
  std::array<char, 32> buffer = {};
  const std::string digits(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), *real).ptr);
  json.attributeBegin(key);
  json.rawValue(digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits);
  json.attributeEnd();
}

void writeValues(JsonWriter &json, llvm::StringRef key,
                 llvm::ArrayRef<result::NamedNumber> values) {
  // Parts of one element share its name, and no key may be repeated.
  llvm::MapVector<llvm::StringRef, result::Number> byName;
  for (const auto &[name, value] : values)
    byName[name] = value;
  json.attributeObject(key, [&] {
    for (const auto &[name, value] : byName)
      writeNumber(json, asUtf8(name), value);
  });
}

void writeIteration(JsonWriter &json, const result::Iteration &iteration) {
  json.attribute("iteration", iteration.number);
  writePosition(json, iteration.loop);
}

void writeThread(JsonWriter &json, const result::WitnessThread &thread) {
  json.attribute("thread", llvm::json::Array(thread.thread));
  json.attribute("block", llvm::json::Array(thread.block));
  json.objects("iterations", thread.iterations, writeIteration);
}

void writeWitness(JsonWriter &json, const result::Witness &witness) {
  json.attribute("block", llvm::json::Array(witness.block));
  json.attribute("grid", llvm::json::Array(witness.grid));
  json.attribute("offset", llvm::json::Array(witness.globalOffset));
  writeValues(json, "arguments", witness.arguments);
  writeValues(json, "memory", witness.memory);
  json.objects("threads", witness.threads, writeThread);
  if (witness.cluster)
    json.attribute("cluster", llvm::json::Array(*witness.cluster));
  if (witness.subGroupSize)
    json.attribute("subGroupSize", *witness.subGroupSize);
  if (witness.otherInput)
    json.text("otherInput", describeFill(*witness.otherInput));
}

void writeCall(JsonWriter &json, const result::Call &call) {
  json.text("callee", call.callee);
  writePosition(json, call.position);
}

void writeRemark(JsonWriter &json, const Remark &remark) {
  json.text("message", remark.message);
  writePosition(json, remark.position);
  json.objects("calls", remark.calls, writeCall);
}

void writeFinding(const KernelReport &kernel, JsonWriter &json, const result::Finding &finding) {
  const auto &[message, primary, related, help] = describe(finding);
  json.text("kind", nameOf(finding.kind));
  json.text("severity", nameOf(finding.severity));
  json.text("message", message);
  writePosition(json, primary.position);
  if (!primary.message.empty())
    json.text("label", primary.message);
  json.objects("calls", primary.calls, writeCall);
  json.objects("related", related, writeRemark);
  if (finding.witness)
    json.attributeObject("witness", [&] { writeWitness(json, *finding.witness); });
  if (!help.empty())
    json.text("help", help);
  if (finding.allowedBecause)
    json.text("allowedBecause", *finding.allowedBecause);
  json.attribute("known", kernel.knows(finding));
}

void writeEdit(JsonWriter &json, const Edit &edit) {
  json.attribute("length", edit.length);
  json.text("text", edit.text);
  writePosition(json, edit.position);
}

void writeChange(JsonWriter &json, const Fix &fix) {
  json.text("title", fix.title);
  json.objects("edits", fix.edits, writeEdit);
}

void writeFix(JsonWriter &json, const Fix &fix) {
  writeChange(json, fix);
  json.attribute("cures", fix.cures);
}

void writeNeed(JsonWriter &json, const result::Need &need) {
  json.text("kind", nameOf(kindOf(need)));
  json.text("message", describe(need));
  if (!need.directive.empty())
    json.text("directive", need.directive);
}

void writeChecks(JsonWriter &json, llvm::StringRef key, llvm::ArrayRef<ir::Check> checks) {
  json.texts(key, llvm::map_range(checks, [](ir::Check each) { return nameOf(each); }));
}

void writeKernel(JsonWriter &json, const KernelReport &kernel) {
  json.text("name", kernel.name);
  writePosition(json, kernel.position);
  json.text("verdict", nameOf(kernel.verdict));
  json.attribute("known", kernel.isKnown);
  writeNumber(json, "seconds", std::round(kernel.seconds * 1000) / 1000);
  writeChecks(json, "checks", kernel.checks);
  writeChecks(json, "proved", kernel.provedChecks());
  json.text("launch", describeSizes(kernel) +
                          (kernel.conditions.empty() ? "" : ", as far as the above allows"));
  json.texts("targets", kernel.targets);
  json.objects("launchedAt", kernel.launchedAt, writePosition);
  json.objects("needs", kernel.needs, writeNeed);
  std::vector<std::string> assumptions = describeAssumptions(kernel);
  llvm::append_range(assumptions, describeNeeds(kernel));
  json.texts("assumptions", assumptions);
  json.texts("conditions", kernel.conditions);
  json.objects("findings", kernel.findings, std::bind_front(writeFinding, std::cref(kernel)));
  json.objects("fixes", kernel.fixes, writeFix);
}

void writeNote(JsonWriter &json, const Diagnostic::Note &note) {
  json.text("message", note.message);
  writePosition(json, note.position);
}

void writeDiagnostic(JsonWriter &json, const Diagnostic &diagnostic) {
  writeNote(json, {diagnostic.position, diagnostic.message});
  json.objects("related", diagnostic.notes, writeNote);
}

void writeReport(JsonWriter &json, const Report &report) {
  json.attribute("version", FormatVersion);
  json.objects("kernels", report.kernels, writeKernel);
  json.objects("errors", report.errors, writeDiagnostic);
  json.objects("warnings", report.warnings, writeDiagnostic);
  json.objects("applied", report.applied, writeChange);
  if (report.baseline)
    json.attributeObject("baseline", [&] {
      json.text("file", report.baseline->path);
      json.attribute("written", report.baseline->wasWritten);
      json.attribute("entries", report.baseline->entries);
      json.objects("obsolete", report.baseline->obsolete, writeEntry);
    });
}

} // namespace

void printJson(const Report &report, llvm::raw_ostream &out) {
  printDocument(out, [&](JsonWriter &json) { json.object([&] { writeReport(json, report); }); });
}

} // namespace gpuproof::report
