#include "report/messages/Findings.h"

#include "report/messages/Phrases.h"
#include "report/messages/Problems.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gpuproof::report {

std::string ProblemWording::threadAt(const result::Site &site) const {
  assert(finding.witness && site.step && "only the site of a replayed fault has a thread");
  const result::WitnessThread &thread = finding.witness->threads.at(site.step->thread);
  return "thread " + toString(thread.thread) +
         (namesBlocks() ? " of block " + toString(thread.block) : "");
}

bool ProblemWording::namesBlocks() const {
  return std::holds_alternative<result::AbsentBlock>(finding.problem) ||
         llvm::any_of(finding.witness->threads, [](const result::WitnessThread &thread) {
           return thread.block != result::Triple();
         });
}

Description describe(const result::Finding &finding) {
  ProblemWording wording(finding);
  std::visit([&](const auto &problem) { wording.word(problem); }, finding.problem);

  Description description{wording.message, {finding.primary, wording.label}};
  for (auto [index, alias] : llvm::enumerate(finding.aliases))
    description.message += (index == 0 ? " when " : " and ") + inQuotes(alias.argument) + " is " +
                           inQuotes(alias.other);
  if (finding.allowedBecause)
    description.message += " (allowed: " + *finding.allowedBecause + ")";
  for (auto [site, note] : llvm::zip_equal(finding.related, wording.notes))
    description.related.push_back({site, note});

  std::vector<std::string> help;
  for (const result::Advice &advice : finding.advice)
    if (std::string sentence = wording.helpFor(advice); !sentence.empty())
      help.push_back(std::move(sentence));
  description.help = llvm::join(help, "; ");
  return description;
}

std::string describe(const result::Call &call) {
  return "in " + inQuotes(call.callee) + ", called here";
}

} // namespace gpuproof::report
