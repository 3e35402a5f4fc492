// The words for faults of accesses and of assertions.
#include "report/messages/Phrases.h"
#include "report/messages/Problems.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace gpuproof::report {

using llvm::formatv;

namespace {

std::string whatBecomesOf(result::Sink sink) {
  switch (sink) {
  case result::Sink::GlobalMemory:
    return "reaches global memory";
  case result::Sink::Address:
    return "decides an address";
  case result::Sink::Branch:
    return "decides a branch";
  case result::Sink::Operand:
    return "decides how threads synchronise";
  }
  llvm_unreachable("invalid sink");
}

} // namespace

std::string ProblemWording::accessAt(const result::Site &site) const {
  using enum result::Operation;
  const result::Step &step = *site.step;
  const std::string verb = step.writes ? "written" : "read";
  const std::string thread = threadAt(site);
  switch (step.operation) {
  case WorkGroupCopy:
    return verb + " by this copy" +
           (namesBlocks() ? " in block " + toString(finding.witness->threads[step.thread].block)
                          : "");
  case AsyncCopy:
    return verb + " by this copy, which " + thread + " starts";
  case Atomic:
    return verb + " atomically here by " + thread;
  case MbarrierInit:
    return "initialised here by " + thread;
  case MbarrierArrive:
  case MbarrierWait:
    return "used as an mbarrier here by " + thread;
  case WarpAccess:
    return verb + " here by the warp of " + thread;
  default:
    return verb + " here by " + thread;
  }
}

void ProblemWording::word(const result::Race &race) {
  const auto name = [](const result::Race::Conflict &conflict) -> std::string {
    return formatv("{0}-write race on '{1}'", conflict.bothWrite ? "write" : "read",
                   conflict.element);
  };
  say(name(race.conflicts.front()));
  label = accessAt(finding.primary);
  notes = {accessAt(finding.related.front())};
  for (const result::Race::Conflict &conflict : llvm::drop_begin(race.conflicts))
    notes.push_back("for the same reason, a " + name(conflict));
}

void ProblemWording::word(const result::AbsentBlock &fault) {
  const std::string subject = inQuotes(finding.element->name) + " is accessed in ";
  label = accessAt(finding.primary);
  if (fault.cause == result::AbsenceCause::OutsideCluster) {
    const auto [x, y, z] = finding.witness->cluster.value_or(result::Triple{1, 1, 1});
    return say(subject + "a block outside the cluster, which has " + counted(x * y * z, "block"),
               "a rank must be less than cluster.num_blocks()");
  }
  const bool isEarly = fault.cause == result::AbsenceCause::NotStarted;
  say(formatv("{0}block {1}, which may {2}", subject, toString(fault.owner),
              isEarly ? "not have started" : "have exited"),
      formatv("a block's shared memory is there only while it runs: call cluster.sync() {0} "
              "access to a peer",
              isEarly ? "before the first" : "after the last"));
}

void ProblemWording::word(const result::OutOfBounds &fault) {
  say(inQuotes(finding.element->name) + " is out of bounds");
  label = accessAt(finding.primary);
  const char *unit = fault.unit == result::OutOfBounds::Unit::Element ? "element" : "byte";
  notes = {inQuotes(fault.object) +
           (fault.size ? " has " + counted(*fault.size, unit) : " starts after that")};
  if (!fault.isPastLastItem)
    return;
  say(inQuotes(finding.element->name) + " lies past the last item",
      "the host rounds the grid up to whole blocks, so the spare threads need a guard");
  notes = {formatv("the items take {0} of '{1}'", counted(*fault.size, unit), fault.object)};
}

void ProblemWording::word(const result::Overflow &fault) {
  const auto [opcode, width, isSigned] = fault.operation;
  const std::string type =
      formatv("{0} integer of {1} bits", isSigned ? "a signed" : "an unsigned", unsigned{width});
  const char sign = opcode == ir::Opcode::Mul ? '*' : opcode == ir::Opcode::Add ? '+' : '-';
  const std::string value = sign == '+' && fault.right == 0
                                ? std::to_string(fault.left)
                                : formatv("{0} {1} {2}", fault.left, sign, fault.right).str();
  const bool isBelowZero = !isSigned && (sign == '-' || fault.left < 0 || fault.right < 0);
  say("index arithmetic overflows: " + value + " does not fit " + type,
      isBelowZero  ? "an unsigned index that goes below 0 wraps to a huge one"
      : width < 64 ? "compute the index in 64 bits"
                   : "");
  label = "computed here by " + threadAt(finding.primary);
}

void ProblemWording::word(const result::Misaligned &fault) {
  say(formatv("misaligned access at byte {0} of '{1}'", fault.offset, fault.object),
      formatv("keep the offset, and any pitch in it, a multiple of {0} bytes", fault.alignment));
  label = formatv("{0} needs a multiple of {1} here", threadAt(finding.primary), fault.alignment);
}

void ProblemWording::word(const result::BadIndex &fault) {
  say(formatv("index {0} is out of bounds for {1}, which has {2}", fault.index,
              finding.element ? inQuotes(finding.element->array) : "an array",
              counted(fault.length, "element")));
  label = "indexed here by " + threadAt(finding.primary);
}

void ProblemWording::word(const result::BadCoordinate &fault) {
  const char axis = "xyz"[fault.axis];
  const std::string image =
      fault.image.empty() ? "its image" : "the image " + inQuotes(fault.image);
  say(fault.coordinate < 0
          ? formatv("{0} = {1} lies before the start of {2}", axis, fault.coordinate, image).str()
          : formatv("{0} = {1} lies outside {2}, if that has {3} along {0}", axis, fault.coordinate,
                    image, counted(fault.length, "pixel"))
                .str(),
      "with no sampler, each coordinate must lie between 0 and the image's size less 1");
  label = "accessed here by " + threadAt(finding.primary);
}

void ProblemWording::word(const result::BadCoverage &fault) {
  say(inQuotes(finding.element->name) +
      (fault.isMissed ? " is written by no thread" : " is written more than once"));
  label = "each element is to be written once";
  for (const result::Site &site : finding.related)
    notes.push_back(fault.isMissed ? "this store misses it" : accessAt(site));
}

void ProblemWording::word(const result::UndefinedUse &fault) {
  const std::string fate = whatBecomesOf(fault.sink);
  notes = {"it " + fate + " here, in " + threadAt(finding.related.front())};
  const auto fromLane = [&](const char *which, const char *usualRemedy) {
    say(formatv("a value from a lane that {0} {1}", which, fate), usualRemedy);
    label = threadAt(finding.primary) + " reads " +
            (fault.lane ? "lane " + std::to_string(*fault.lane) : "that lane") + " here";
  };
  switch (fault.cause) {
  case result::UndefinedCause::Memory:
    label = accessAt(finding.primary);
    return say(formatv("'{0}' is read before anything writes it, and its value {1}",
                       finding.element->name, fate),
               "shared and private memory start out undefined: write each element that is read, "
               "with a neutral value where there is no input, or guard the read");
  case result::UndefinedCause::Variable:
    label = "declared here with no value";
    return say(formatv("'{0}' is read before anything writes it, and its value {1}",
                       finding.element->name, fate),
               "give it a value where it is declared, or on every path to this use");
  case result::UndefinedCause::MissingLane:
    return fromLane("does not exist", "launch whole warps or sub-groups, or take the value only "
                                      "from lanes that the block has");
  case result::UndefinedCause::ExitedLane:
    return fromLane("has exited", "let spare lanes stay and take part with a neutral value, or "
                                  "take the value only from lanes that are there");
  case result::UndefinedCause::UnnamedLane:
    return fromLane("the mask leaves out",
                    "take the value only from lanes of the mask, or let all lanes take part");
  }
}

void ProblemWording::word(const result::FailedAssertion &fault) {
  say(fault.condition.empty() ? "this assertion can fail"
                              : "assertion " + inQuotes(fault.condition) + " can fail");
  label = "false in " + threadAt(finding.primary);
}

} // namespace gpuproof::report
