#include "report/html/Markup.h"

#include "report/Excerpt.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

namespace gpuproof::report::html {

Markup::Markup(llvm::StringRef text) {
  llvm::raw_string_ostream out(code);
  llvm::printHTMLEscaped(printable(text), out);
}

Markup element(const char *tag, llvm::StringRef classes, const Markup &content,
               llvm::ArrayRef<Attribute> attributes) {
  Markup markup;
  llvm::raw_string_ostream out(markup.code);
  out << '<' << tag;
  if (!classes.empty())
    out << " class=\"" << Markup(classes).code << '"';
  for (const auto &[name, value] : attributes)
    out << ' ' << name << "=\"" << Markup(value).code << '"';
  out << '>' << content.code << "</" << tag << '>';
  return markup;
}

} // namespace gpuproof::report::html
