#include "driver/Driver.h"

#include "driver/CommandLine.h"
#include "driver/Inspection.h"
#include "driver/StatisticsTable.h"
#include "driver/Verification.h"
#include "lsp/Server.h"
#include "report/formats/JsonReport.h"
#include "report/formats/SarifReport.h"
#include "report/formats/TextReport.h"
#include "report/html/HtmlReport.h"
#include "report/messages/Topics.h"

namespace gpuproof::driver {
namespace {

using report::ExitStatus;
using report::Report;

/// Carries out each kind of request.
struct Performer {
  llvm::raw_ostream &out;
  llvm::raw_ostream &errors;

  ExitStatus operator()(const Information &information) const {
    out << information.text;
    return ExitStatus::Success;
  }

  ExitStatus operator()(const UsageError &error) const {
    return refuse(error.message, "'gpuproof --help' lists the options", error.format);
  }

  ExitStatus operator()(const Explain &request) const {
    const std::optional<std::string> text =
        request.topic ? report::explain(*request.topic) : report::listTopics();
    if (!text)
      return refuse("'" + *request.topic + "' is no kind of finding and no verdict",
                    "'gpuproof explain' lists them", Format::Text);
    out << *text;
    return ExitStatus::Success;
  }

  ExitStatus operator()(const Record &request) const {
    return static_cast<ExitStatus>(recorder::imitate(record(request, errors)));
  }

  ExitStatus operator()(const Serve & /*request*/) const {
    return static_cast<ExitStatus>(lsp::serve(stdin, out));
  }

  ExitStatus operator()(const Options &options) const {
    const Inputs inputs = findInputs(options);
    Report report{.errors = inputs.errors};
    if (options.showConfig)
      printConfiguration(inputs, out);
    else if (options.dumpIr)
      printIr(inputs, options, report, out);
    else
      report = verifyInputs(inputs, options, errors);
    print(report, options.format);
    out.flush();
    if (options.statistics)
      printStatistics(report, errors);
    return exitStatusOf(report, inputs.resolved.failOn);
  }

  ExitStatus refuse(const std::string &message, const std::string &hint, Format format) const {
    print({.errors = {{{}, message, {{{}, hint}}}}}, format);
    return ExitStatus::Error;
  }

  void print(const Report &report, Format format) const {
    switch (format) {
    case Format::Text:
      printDiagnostics(report, errors);
      return printVerdicts(report, out);
    case Format::Json:
      return printJson(report, out);
    case Format::Sarif:
      return printSarif(report, out);
    case Format::Html:
      return printHtml(report, out);
    }
  }
};

} // namespace

ExitStatus run(llvm::ArrayRef<std::string> arguments, llvm::raw_ostream &out,
               llvm::raw_ostream &errors) {
  return std::visit(Performer{out, errors}, parseCommandLine(arguments));
}

} // namespace gpuproof::driver
