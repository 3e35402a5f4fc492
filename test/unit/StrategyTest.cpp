// Tests which stages and attempts a query goes through, by the verifier's log.
#include "frontend/Frontend.h"
#include "test/unit/Catch.h"
#include "verify/Verify.h"

#include "llvm/ADT/StringExtras.h"

namespace gpuproof::verify {
namespace {

struct LoggedRun {
  Result result;
  std::string log;

  bool mentions(llvm::StringRef text) const { return llvm::StringRef(log).contains(text); }
};

LoggedRun runLogged(const std::string &body, llvm::ArrayRef<const char *> settings = {}) {
  const std::string path = canonicalPath("strategy.cu");
  frontend::Options source;
  source.unsavedFiles[path] =
      "__global__ void k(int *a, int n) { __shared__ int s[64]; int t = threadIdx.x;" + body + "}";
  frontend::Translation translation = frontend::translate(path, source);
  REQUIRE(translation.kernels.size() == 1);

  std::string log;
  llvm::raw_string_ostream stream(log);
  Options options{.log = &stream};
  for (const char *setting : settings)
    llvm::cantFail(options.limits.set(setting));
  Result result = std::get<Result>(verify(query::makeQuery(translation.kernels.front()), options));
  return {std::move(result), log};
}

} // namespace

TEST_CASE("a plainly correct kernel takes one attempt") {
  const LoggedRun run = runLogged("a[t] = n;");
  CHECK(run.result.verdict == Verdict::Proved);
  CHECK(llvm::count(run.log, '\n') == 2);
  CHECK(run.log.starts_with("k: screening\n  closed forms: 0 open"));
  CHECK(run.result.statistics.limitsReached.empty());
}

TEST_CASE("a proof starts again when an assumption against overflow must go") {
  const LoggedRun run = runLogged("if (n == 77) int x = s[((t + 2) * 2000000011) & 63];");
  CHECK(run.result.verdict == Verdict::Proved);
  CHECK(run.log.starts_with("k: screening\n  starting again"));

  // Had the assumption stayed, it would have ruled out every run that comes to this fault.
  CHECK(runLogged("if (n == 77) a[t] = s[64 + (((t + 2) * 2000000011) & 63)];").result.verdict ==
        Verdict::Bug);
}

TEST_CASE("conditions are weakened as far as the budget goes") {
  const LoggedRun full = runLogged("s[t] = n;");
  CHECK(full.result.conditions == std::vector<std::string>{"requires blockDim.x <= 64"});
  CHECK(full.mentions("k: quick sweep; blockDim.x == 64\n"));

  const LoggedRun cut = runLogged("s[t] = n;", {"WeakeningWork=0"});
  CHECK(cut.result.conditions == std::vector<std::string>{"block=64"});
  CHECK(cut.result.statistics.limitsReached.contains(Limit::WeakeningWork));
}

} // namespace gpuproof::verify
