#include "report/messages/Needs.h"

#include "report/messages/Launches.h"
#include "report/messages/Losses.h"
#include "report/messages/Phrases.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <set>

namespace gpuproof::report {
namespace {

using llvm::formatv;

constexpr size_t MaxListedLines = 4;

/// "'a' is", "'a' and 'b' are".
std::string namesAre(llvm::ArrayRef<std::string> names) {
  return listed(llvm::map_to_vector(names, inQuotes)) + (names.size() == 1 ? " is" : " are");
}

std::string sizeOf(const result::Footprint &need) {
  if (need.sizes.empty())
    return inQuotes(need.buffer) + " holds all that is indexed: its bounds were not checked";
  using enum result::Footprint::Unit;
  const std::string size = llvm::join(need.sizes, " by ");
  return formatv("'{0}' has at least {1} {2}{3}", need.buffer, size,
                 need.unit == Element ? "element"
                 : need.unit == Byte  ? "byte"
                                      : "pixel",
                 size == "1" ? "" : "s");
}

std::string demandOf(const result::Footprint &need) {
  return sizeOf(need) +
         (need.loss ? " (not held against its allocation: " + describe(*need.loss) + ")" : "");
}

std::string demandOf(const result::FitsArgument &need) {
  return formatv("what the host passes as '{0}' fits its {1} bits", need.argument, need.width);
}

std::string demandOf(const result::Contiguous &need) {
  return formatv("the kernel is given no strides, so check TORCH_CHECK({0}.is_contiguous())",
                 llvm::join(need.tensors, ".is_contiguous() && "));
}

std::string demandOf(const result::IndexLimit &need) {
  if (need.positions.empty())
    return formatv("{0} < 2^{1}", need.largest, need.bits);
  std::set<unsigned> numbers;
  for (const Position &position :
       llvm::ArrayRef(need.positions).take_front(need.largest.empty() ? SIZE_MAX : 1))
    numbers.insert(position.line);
  const std::string lines = (numbers.size() == 1 ? "line " : "lines ") +
                            (numbers.size() > MaxListedLines
                                 ? formatv("{0} to {1}", *numbers.begin(), *numbers.rbegin()).str()
                                 : listed(llvm::map_to_vector(numbers, [](unsigned line) {
                                     return std::to_string(line);
                                   })));
  const unsigned width = llvm::alignTo(need.bits, 8);
  if (need.largest.empty())
    return formatv("the {0}-bit indices of {1} do not overflow", width, lines);
  return formatv("{0} < 2^{1}, since {2} indexes in {3} bits", need.largest, need.bits, lines,
                 width);
}

std::string demandOf(const result::NonNegative &need) {
  return namesAre(need.sizes) + (need.arePositive ? " positive" : " not negative");
}

std::string demandOf(const result::LaunchLimit &need) { return describe(need); }

std::string demandOf(const result::AlignedStart &need) {
  return formatv("{0} aligned to {1} bytes", namesAre(need.buffers), need.bytes);
}

std::string demandOf(const result::AlignedData &need) {
  return formatv("the offsets that line {0} takes from memory keep it aligned to {1} bytes",
                 need.access.line, need.bytes);
}

std::string demandOf(const result::NoOverlap &need) {
  return listed(llvm::map_to_vector(need.buffers, inQuotes)) + " do not overlap" +
         (need.hasAliases ? ", unless `alias` lets two be the same" : "");
}

} // namespace

result::Need::Kind kindOf(const result::Need &need) {
  using enum result::Need::Kind;
  return std::visit(llvm::makeVisitor([](const result::Footprint &) { return Extent; },
                                      [](const result::IndexLimit &) { return Size; },
                                      [](const result::NonNegative &) { return Size; },
                                      [](const result::Contiguous &) { return Extent; },
                                      [](const result::FitsArgument &) { return Size; },
                                      [](const result::LaunchLimit &) { return Size; },
                                      [](const result::AlignedStart &) { return Alignment; },
                                      [](const result::AlignedData &) { return Alignment; },
                                      [](const result::NoOverlap &) { return Overlap; }),
                    need.demand);
}

std::string describe(const result::Need &need) {
  return std::visit([](const auto &demand) { return demandOf(demand); }, need.demand);
}

} // namespace gpuproof::report
