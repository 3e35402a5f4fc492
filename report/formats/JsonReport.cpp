// The report for programs.
#include "report/formats/JsonReport.h"

#include "report/formats/Json.h"
#include "report/messages/Findings.h"
#include "report/messages/Verdicts.h"

#include <cmath>

namespace gpuproof::report {
namespace {

constexpr int FormatVersion = 1;

/// Adds the position to an object. What is not known of it is null.
Json located(Json object, const Position &position) {
  object["file"] = position.file.empty() ? Json() : Json(position.file);
  object["line"] = position.line == 0 ? Json() : Json(position.line);
  object["column"] = position.line == 0 ? Json() : Json(std::max(position.column, 1U));
  return object;
}

Json numberJson(const result::Number &number) {
  // JSON has no infinity and no NaN.
  if (const auto *real = std::get_if<double>(&number); real && !std::isfinite(*real))
    return toString(number);
  return std::visit([](auto value) { return Json(value); }, number);
}

Json valuesJson(const std::vector<result::NamedNumber> &values) {
  Json object = Json::object();
  for (const auto &[name, value] : values)
    object[name] = numberJson(value);
  return object;
}

Json iterationJson(const result::Iteration &iteration) {
  return located({{"iteration", iteration.number}}, iteration.loop);
}

Json threadJson(const result::WitnessThread &thread) {
  return {{"thread", thread.thread},
          {"block", thread.block},
          {"iterations", arrayOf(thread.iterations, iterationJson)}};
}

Json witnessJson(const result::Witness &witness) {
  Json object = {{"block", witness.block},
                 {"grid", witness.grid},
                 {"offset", witness.globalOffset},
                 {"arguments", valuesJson(witness.arguments)},
                 {"memory", valuesJson(witness.memory)},
                 {"threads", arrayOf(witness.threads, threadJson)}};
  if (witness.cluster)
    object["cluster"] = *witness.cluster;
  if (witness.subGroupSize)
    object["subGroupSize"] = *witness.subGroupSize;
  if (witness.otherInput)
    object["otherInput"] = describeFill(*witness.otherInput);
  return object;
}

Json callJson(const result::Call &call) {
  return located({{"callee", call.callee}}, call.position);
}

Json remarkJson(const Remark &remark) {
  Json object = located({{"message", remark.message}}, remark.position);
  object["calls"] = arrayOf(remark.calls, callJson);
  return object;
}

Json findingJson(const KernelReport &kernel, const result::Finding &finding) {
  const auto &[message, primary, related, help] = describe(finding);
  Json object = located({{"kind", nameOf(finding.kind).str()},
                         {"severity", nameOf(finding.severity).str()},
                         {"message", message}},
                        primary.position);
  if (!primary.message.empty())
    object["label"] = primary.message;
  object["calls"] = arrayOf(primary.calls, callJson);
  object["related"] = arrayOf(related, remarkJson);
  if (finding.witness)
    object["witness"] = witnessJson(*finding.witness);
  if (!help.empty())
    object["help"] = help;
  if (finding.allowedBecause)
    object["allowedBecause"] = *finding.allowedBecause;
  object["known"] = kernel.knows(finding);
  return object;
}

Json editJson(const Edit &edit) {
  return located({{"length", edit.length}, {"text", edit.text}}, edit.position);
}

Json changeJson(const Fix &fix) {
  return {{"title", fix.title}, {"edits", arrayOf(fix.edits, editJson)}};
}

Json fixJson(const Fix &fix) {
  Json object = changeJson(fix);
  object["cures"] = fix.cures;
  return object;
}

Json kernelJson(const KernelReport &result) {
  Json object = located({{"name", result.name}}, result.position);
  object["verdict"] = nameOf(result.verdict).str();
  object["known"] = result.isKnown;
  object["seconds"] = std::round(result.seconds * 1000) / 1000;
  object["checks"] = arrayOf(result.checks, [](ir::Check check) { return nameOf(check).str(); });
  object["launch"] =
      describeSizes(result) + (result.conditions.empty() ? "" : ", as far as the above allows");
  object["targets"] = result.targets;
  object["launchedAt"] = arrayOf(result.launchedAt, [](const Position &position) {
    return located(Json::object(), position);
  });
  object["assumptions"] = describeAssumptions(result);
  object["conditions"] = result.conditions;
  object["findings"] = arrayOf(result.findings, std::bind_front(findingJson, std::cref(result)));
  object["fixes"] = arrayOf(result.fixes, fixJson);
  return object;
}

Json noteJson(const Diagnostic::Note &note) {
  return located({{"message", note.message}}, note.position);
}

Json diagnosticJson(const Diagnostic &diagnostic) {
  Json object = located({{"message", diagnostic.message}}, diagnostic.position);
  object["related"] = arrayOf(diagnostic.notes, noteJson);
  return object;
}

} // namespace

void printJson(const Report &report, llvm::raw_ostream &out) {
  Json document = {{"version", FormatVersion},
                   {"kernels", arrayOf(report.kernels, kernelJson)},
                   {"errors", arrayOf(report.errors, diagnosticJson)},
                   {"warnings", arrayOf(report.warnings, diagnosticJson)},
                   {"applied", arrayOf(report.applied, changeJson)}};
  if (report.baseline)
    document["baseline"] = {{"file", report.baseline->path},
                            {"written", report.baseline->wasWritten},
                            {"entries", report.baseline->entries},
                            {"obsolete", arrayOf(report.baseline->obsolete, entryJson)}};
  printDocument(document, out);
}

} // namespace gpuproof::report
