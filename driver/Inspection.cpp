#include "driver/Inspection.h"

#include "engine/Compiler.h"
#include "ir/text/Printer.h"
#include "query/Specialize.h"
#include "report/Excerpt.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gpuproof::driver {

using report::printable;

void printConfiguration(const Inputs &inputs, llvm::raw_ostream &out) {
  for (const auto &[path, configuration, isNamed, role] : inputs.sources) {
    out << printable(path) << '\n';
    for (const engine::CompilerFlags &flags : configuration.commands)
      out << "  compile command: "
          << printable(
                 (flags.targets.empty() ? "" : "--arch " + llvm::join(flags.targets, ",") + " ") +
                 llvm::join(flags.arguments, " "))
          << '\n';
    for (const engine::Choice &choice : engine::withoutOverridden(configuration.choices))
      out << "  " << choice.option->key << ": " << printable(choice.value) << '\n';
    for (const frontend::KernelDirective &directive : configuration.directives)
      out << "  kernel " << printable(directive.kernel + ": " + directive.text) << '\n';
  }
}

void printIr(const Inputs &inputs, const Options &options, report::Report &report,
             llvm::raw_ostream &out) {
  llvm::ListSeparator blankLine("\n");
  const std::vector<engine::Job> jobs = inputs.jobs(options);
  std::vector<frontend::Translation> translations = engine::translateAll(
      jobs, inputs.resolved.resources,
      [&](const engine::NeighbourQuery &query) { return inputs.findNeighbours(query, options); });
  for (auto [job, translation] : llvm::zip_equal(jobs, translations)) {
    if (job.role == engine::Job::Role::Header && !inputs.isNamed(job))
      continue;
    llvm::append_range(report.errors, translation.errors);
    llvm::append_range(report.warnings, translation.warnings);
    for (const query::QuerySet &set : engine::takeQueries(translation, job.settings))
      for (const query::Query &query : set.queries()) {
        std::string text;
        llvm::raw_string_ostream stream(text);
        ir::print(specialize(query), stream);
        out << blankLine
            << llvm::join(llvm::map_range(llvm::to_vector(llvm::split(text, '\n')), printable),
                          "\n");
      }
  }
}

} // namespace gpuproof::driver
