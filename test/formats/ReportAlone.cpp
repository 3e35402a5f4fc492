// Uses `report` with none of the layers that need Clang or Z3. That it links is most of the test.
#include "report/formats/TextReport.h"

int main() {
  using namespace gpuproof;
  report::KernelReport kernel{{.name = "k", .position = {"k.cl"}}};
  kernel.findings = {result::limitFinding(kernel.position, {result::LimitHit::Cause::Time})};
  report::printVerdicts({{kernel}}, llvm::outs());
}
