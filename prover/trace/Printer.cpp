#include "prover/trace/Printer.h"

#include "support/EnumNames.h"

#include <boost/pfr/core.hpp>

namespace gpuproof::prover {
namespace {

/// Goes by reflection, so that it shows each field of each event, in the order of Trace.h.
struct FieldPrinter {
  const ir::Kernel &kernel;
  llvm::raw_ostream &out;

  void operator()(Term term) { out << (term ? toString(term) : "-"); }
  void operator()(Integer number) { out << toString(number); }
  void operator()(Interval range) { out << toString(range.low) << ".." << toString(range.high); }
  void operator()(bool flag) { out << (flag ? "true" : "false"); }
  void operator()(const std::string &text) { out << text; }
  void operator()(ir::ObjectId object) { out << kernel.objects[object].name; }
  void operator()(const RolledLoop *loop) { (*this)(loop != nullptr ? loop->iteration : Term()); }
  void operator()(const Terms &terms) {
    out << '[';
    llvm::interleaveComma(terms, out, *this);
    out << ']';
  }
  template <typename T> void operator()(const std::optional<T> &value) {
    value ? (*this)(*value) : (*this)(Term());
  }
  template <typename... Ts> void operator()(const std::variant<Ts...> &value) {
    std::visit(*this, value);
  }
  template <typename T> void operator()(const T &value) {
    if constexpr (std::is_enum_v<T>) {
      out << enumName(value);
    } else {
      out << llvm::getTypeName<T>().rsplit("::").second << '(';
      llvm::ListSeparator comma;
      boost::pfr::for_each_field(value, [&](const auto &field) {
        out << comma;
        (*this)(field);
      });
      out << ')';
    }
  }
};

size_t depthOf(const RolledLoop *loop) { return loop != nullptr ? 1 + depthOf(loop->parent) : 0; }

} // namespace

void print(const Trace &trace, const ir::Kernel &kernel, llvm::raw_ostream &out) {
  std::multimap<SequenceNumber, std::string> lines;
  const auto line = [&](SequenceNumber sequence, const RolledLoop *loop) {
    return llvm::raw_string_ostream(
        lines.emplace(sequence, std::string(2 * (1 + depthOf(loop)), ' '))->second);
  };
  for (const RolledLoop &loop : trace.loops)
    line(loop.entry + 1, loop.parent)
        << "loop " << toString(loop.iteration) << " while " << toString(loop.continues);
  for (const Fact &fact : trace.facts)
    line(fact.sequence, fact.loop) << enumName(fact.source) << " fact " << toString(fact.holds);
  for (const Event &event : trace.events) {
    llvm::raw_string_ostream text = line(event.sequence, event.loop);
    text << "line " << kernel.positionOf(event.instruction).line << ": ";
    FieldPrinter{kernel, text}(event.action);
    if (!event.guard.isTrue())
      text << " if " << toString(event.guard);
  }
  out << "trace of " << kernel.name << " given " << toString(trace.precondition) << '\n';
  for (const std::string &text : llvm::make_second_range(lines))
    out << text << '\n';
}

} // namespace gpuproof::prover
