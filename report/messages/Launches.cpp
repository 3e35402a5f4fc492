// The words for faults of launches.
#include "report/messages/Problems.h"

namespace gpuproof::report {

void ProblemWording::word(const result::RefusedLaunch & /*fault*/) {
  say("the device refuses this launch");
}

} // namespace gpuproof::report
