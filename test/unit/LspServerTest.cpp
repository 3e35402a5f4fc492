// The language server, as a client sees it.
#include "test/unit/LspClient.h"

using namespace gpuproof::test;
using Titles = std::vector<std::string>;

namespace {

const std::string racy = R"(// gpuproof: block=64 grid=any
__kernel void shift(__global int *out) {
  __local int tile[64];
  int t = get_local_id(0);
  tile[t] = t;
  out[get_global_id(0)] = tile[(t + 1) % 64];
}
)";

const std::string helper = R"(void put(__global int *out) {
  out[INDEX] = get_global_id(0);
}
)";

const std::string caller = R"(#include "lib/put.h"
// gpuproof: block=64 grid=any
__kernel void fill(__global int *out) {
  put(out);
}
)";

/// To show this hash injective takes the solver longer than the time limit.
const std::string slow = R"(// gpuproof: block=64 grid=any
__kernel void hash(__global ulong *out) {
  ulong x = get_global_id(0);
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  out[x ^ (x >> 31)] = get_global_id(0);
}
)";

std::string replaced(std::string text, const std::string &from, const std::string &to) {
  REQUIRE(text.find(from) != std::string::npos);
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::string cured() { return replaced(racy, "  out[", "  barrier(CLK_LOCAL_MEM_FENCE);\n  out["); }

bool holds(const Json &text, const std::string &part) {
  return text.get<std::string>().find(part) != std::string::npos;
}

Json only(const Json &list) {
  INFO(list.dump());
  REQUIRE(list.size() == 1);
  return list[0];
}

} // namespace

TEST_CASE("the exit status says whether the client shut the server down") {
  const bool shutsDown = GENERATE(true, false);
  const bool hangsUp = GENERATE(true, false);
  LspClient client;
  if (shutsDown) {
    CHECK(client.request("shutdown", nullptr).at("result").is_null());
    CHECK(client.request("textDocument/codeLens", client.about("a.cl"))["error"]["code"] == -32600);
  }
  CHECK((hangsUp ? client.hangUp() : client.exit()) == (shutsDown ? 0 : 1));
}

TEST_CASE("initialize comes first, and once") {
  LspClient client(nullptr);
  client.open("a.cl", racy);
  CHECK(client.request("shutdown", nullptr)["error"]["code"] == -32002);
  CHECK(client.request("initialize", 7)["error"]["code"] == -32602);
  Json result = client.request("initialize", {{"capabilities", Json::object()}})["result"];
  CHECK(result["serverInfo"]["name"] == "gpuproof");
  CHECK(result["capabilities"]["positionEncoding"] == "utf-16");
  CHECK(client.request("initialize", Json::object())["error"]["code"] == -32600);
  CHECK(client.inbox.empty());
}

TEST_CASE("malformed messages are answered, and the server goes on") {
  LspClient client;
  client.sendBody("{\"jsonrpc\": ");
  CHECK(client.awaitReply(nullptr)["error"]["code"] == -32700);
  client.sendBody("[]");
  CHECK(client.awaitReply(nullptr)["error"]["code"] == -32600);
  client.sendBody(R"({"id": "x", "method": "shutdown"})");
  CHECK(client.awaitReply("x")["error"]["code"] == -32600);
  client.sendBytes("Content-Length: many\r\n\r\n");
  client.sendBody(R"({"jsonrpc": "2.0", "id": 99, "result": null})");
  client.notify("no/such", nullptr);
  CHECK(client.request("no/such", nullptr)["error"]["code"] == -32601);
  Json refusal = client.request("textDocument/hover", client.about("a.cl"))["error"];
  CHECK(refusal["code"] == -32602);
  CHECK(holds(refusal["message"], "position"));
  client.notify("textDocument/didOpen", Json::object());
  CHECK(holds(client.awaitCall("window/logMessage")["message"], "textDocument"));

  client.retype("unopened.cl", racy);
  CHECK(client.hover("unopened.cl", 1).is_null());
  CHECK(client.request("textDocument/codeLens", {{"textDocument", {{"uri", "untitled:1"}}}})
            .at("result")
            .is_null());
  client.open("a.cl", racy);
  CHECK(client.diagnostics("a.cl").size() == 1);
}

TEST_CASE("a buffer is verified as it changes, and cleared when it closes") {
  LspClient client;
  const std::string name = "d\u00e9j\u00e0 vu/100% a#b.cl";
  client.folder.write(name, cured());
  client.open(name, racy);
  Json race = only(client.diagnostics(name));
  CHECK(race["range"] == LspClient::range(5, 26, 44));
  CHECK(race["severity"] == 1);
  CHECK(race["code"] == "race");
  CHECK(race["source"] == "gpuproof");
  CHECK(holds(race["message"], "read-write race on 'tile[0]'\nread here by thread ("));
  CHECK(holds(race["message"], "\nwitness: 1 block of 64 threads"));
  CHECK(holds(race["message"], "\nhelp: no barrier"));
  Json other = only(race["relatedInformation"]);
  CHECK(other["location"] ==
        Json{{"uri", client.uri(name)}, {"range", LspClient::range(4, 10, 11)}});
  CHECK(holds(other["message"], "written here by thread ("));

  client.change(name, {{{"range", LspClient::range(5, 36, 37)}, {"text", "64"}},
                       {{"range", LspClient::range(0, 0, 0)}, {"text", "\n"}}});
  CHECK(client.diagnostics(name).empty());
  client.retype(name, racy);
  CHECK(client.diagnostics(name).size() == 1);
  client.notify("textDocument/didClose", client.about(name));
  CHECK(client.awaitCall("textDocument/publishDiagnostics") ==
        Json{{"uri", client.uri(name)}, {"diagnostics", Json::array()}});
}

TEST_CASE("ranges are in the encoding that was agreed") {
  auto [encoding, start] = GENERATE(std::pair("utf-16", 36), std::pair("utf-8", 39));
  LspClient client({{"general", {{"positionEncodings", {encoding}}}}});
  CHECK(client.offer["positionEncoding"] == encoding);
  client.open("a.cl", "\xEF\xBB\xBF" + replaced(replaced(racy, "\n", "\r\n"), "  out[",
                                                "  /* \u00e9\U0001F600 */ out["));
  Json race = only(client.diagnostics("a.cl"));
  CHECK(race["range"] == LspClient::range(5, start, start + 18));
  // This client would not show the related information.
  CHECK(holds(race["message"], "\na.cl:5: written here by thread ("));
}

TEST_CASE("errors in the input are diagnostics, and the kernel keeps its lens") {
  LspClient client;
  client.open("a.cl", racy);
  client.diagnostics("a.cl");
  client.retype("a.cl", "oops\n" + racy);
  CHECK(client.diagnostics("a.cl")[0]["range"] == LspClient::range(0, 0, 4));
  CHECK(client.lenses("a.cl") == Titles{"2 gpuproof: not verified, because of errors"});
  client.retype("a.cl", replaced(racy, "block=64", "blok=64"));
  Json error = only(client.diagnostics("a.cl"));
  CHECK(error["severity"] == 1);
  CHECK(holds(error["message"], "'blok'"));
}

TEST_CASE("a file with no kernel gets no noise") {
  auto [name, text] = GENERATE(std::pair("host.cu", "#include <missing.h>\nint main() { f(); }"),
                               std::pair("part.cuh", "__device__ T twice(T x) { return 2 * x; }"),
                               std::pair("empty.cl", ""));
  LspClient client;
  client.open(name, text);
  CHECK(client.diagnostics(name).empty());
  CHECK(client.lenses(name).empty());
  CHECK(client.actions(name, 0).empty());
}

TEST_CASE("a finding in a header is shown at the call, and in the header while that is open") {
  LspClient client;
  client.folder.write("lib/put.h", replaced(helper, "INDEX", "0"));
  client.open("a.cl", caller);
  Json race = only(client.diagnostics("a.cl"));
  CHECK(race["range"] == LspClient::range(3, 2, 5));
  CHECK(holds(race["message"], "in put.h:2: write-write race on 'out[0]'"));
  CHECK(race["relatedInformation"][0]["location"] ==
        Json{{"uri", client.uri("lib/put.h")}, {"range", LspClient::range(1, 9, 10)}});
  CHECK(race["relatedInformation"][1]["message"] == "in 'put', called here");

  client.open("lib/put.h", replaced(helper, "INDEX", "0"));
  CHECK(only(client.diagnostics("lib/put.h"))["range"] == LspClient::range(1, 9, 10));
  client.retype("lib/put.h", replaced(helper, "INDEX", "get_global_id(0)"));
  CHECK(client.diagnostics("a.cl").empty());
  CHECK(client.diagnostics("lib/put.h").empty());

  client.retype("lib/put.h", helper);
  Json error = only(client.diagnostics("a.cl"));
  CHECK(error["range"] == LspClient::range(0, 9, 20));
  CHECK(holds(error["message"], "in put.h:2: use of undeclared identifier 'INDEX'"));

  // What is on disk counts again once the buffer is dropped, and whenever it is written.
  client.notify("textDocument/didClose", client.about("lib/put.h"));
  CHECK(only(client.diagnostics("a.cl"))["code"] == "race");
  client.folder.write("lib/put.h", replaced(helper, "INDEX", "get_global_id(0)"));
  client.notify("textDocument/didSave", client.about("lib/put.h"));
  CHECK(client.diagnostics("a.cl").empty());
}

TEST_CASE("a kernel in an included file is shown at the include, by whatever path it is open") {
  LspClient client;
  client.folder.write("real/shift.cl", cured());
  std::filesystem::create_directory_symlink("real", client.folder.path() + "/link");
  client.open("link/shift.cl", racy);
  client.open("all.cl", "\n#include \"real/shift.cl\"\n");
  Json race = only(client.diagnostics("all.cl"));
  CHECK(race["range"] == LspClient::range(1, 9, 24));
  CHECK(race["relatedInformation"][0]["location"]["uri"] == client.uri("link/shift.cl"));
  CHECK(client.lenses("all.cl") == Titles{"1 gpuproof: shift: bug: 1 fault"});
  CHECK(client.lenses("link/shift.cl") == Titles{"1 gpuproof: bug: 1 fault"});
  client.retype("link/shift.cl", cured());
  CHECK(client.diagnostics("all.cl").empty());
}

TEST_CASE("the configuration applies, and its changes and errors are seen") {
  LspClient client;
  Json watcher = client.awaitCall("client/registerCapability")["registrations"][0];
  CHECK(holds(watcher["registerOptions"]["watchers"][0]["globPattern"], "gpuproof.toml"));
  auto configure = [&](const std::string &text) {
    client.folder.write("gpuproof.toml", text);
    client.notify("workspace/didChangeWatchedFiles",
                  {{"changes", {{{"uri", client.uri("gpuproof.toml")}, {"type", 2}}}}});
    return client.diagnostics("src/a.cl");
  };
  client.open("src/a.cl", racy);
  CHECK(client.diagnostics("src/a.cl").size() == 1);
  CHECK(configure("checks = ['bounds']").empty());
  Json error = only(configure("\nchekcs = ['bounds']"));
  CHECK(holds(error["message"], "in gpuproof.toml:2: "));
  CHECK(holds(error["message"], "chekcs"));
  CHECK(error["relatedInformation"][0]["location"]["uri"] == client.uri("gpuproof.toml"));
  CHECK(configure("exclude = ['src']").empty());
  CHECK(client.lenses("src/a.cl").empty());
}

TEST_CASE("each kernel shows its verdict in a lens and on hover") {
  const bool isMarkdown = GENERATE(true, false);
  LspClient client(isMarkdown ? LspClient::fullCapabilities() : Json::object());
  client.open("a.cl", racy + R"(// gpuproof: block=64 grid=any
__kernel void _any_(__global int *out) {
  out[0] = get_global_id(0); // gpuproof: allow race -- <b>[any](x)</b> *wins*
})");
  while (client.diagnostics("a.cl").size() < 2)
    ;
  Titles lenses = client.lenses("a.cl");
  REQUIRE(lenses.size() == 2);
  CHECK(lenses[0] == "1 gpuproof: bug: 1 fault");
  CHECK(lenses[1].starts_with(
      "8 gpuproof: proved for any number of blocks of 64 threads, with 1 need"));

  Json hover = client.hover("a.cl", 8);
  CHECK(hover["range"] == LspClient::range(8, 14, 19));
  CHECK(hover["contents"]["kind"] == (isMarkdown ? "markdown" : "plaintext"));
  const Json &text = hover["contents"]["value"];
  CHECK(holds(text, isMarkdown ? R"(**proved**: kernel '\_any\_')" : "proved: kernel '_any_'"));
  CHECK(holds(text, "For: any number of blocks of 64 threads"));
  CHECK(holds(text, isMarkdown ? R"(\<b>\[any](x)\</b> \*wins\*)" : "<b>[any](x)</b> *wins*"));
  CHECK(client.hover("a.cl", 3).is_null());
  if (isMarkdown)
    client.awaitCall("workspace/codeLens/refresh");
}

TEST_CASE("a quick verdict does not wait for a slow kernel") {
  LspClient client;
  client.open("a.cl", slow + racy);
  CHECK(only(client.diagnostics("a.cl"))["code"] == "race");
  CHECK(client.hover("a.cl", std::ranges::count(slow, '\n') + 1).is_object());
}

TEST_CASE("stale work is stopped, and the requests that wait for it are answered") {
  LspClient client;
  client.folder.write("gpuproof.toml", "timeout = 3600");
  client.open("a.cl", slow);
  // This comes only when the server loses patience, so the work is under way by then.
  CHECK(client.lenses("a.cl").empty());
  int cancelled = client.askForActions("a.cl", 6);
  int overtaken = client.askForActions("a.cl", 6);
  client.notify("$/cancelRequest", {{"id", cancelled}});
  CHECK(client.awaitReply(cancelled)["error"]["code"] == -32800);

  client.open("b.cl", racy);
  CHECK(client.diagnostics("b.cl").size() == 1);
  client.retype("a.cl", cured());
  CHECK(client.awaitReply(overtaken).at("result").is_null());
  CHECK(client.diagnostics("a.cl").empty());

  client.retype("a.cl", slow);
  CHECK(client.lenses("a.cl") == Titles{"1 gpuproof: verifying..."});
  int last = client.askForActions("a.cl", 6);
  client.request("shutdown", nullptr);
  CHECK(client.awaitReply(last).at("result").is_null());
  CHECK(client.exit() == 0);
}

TEST_CASE("a proved fix is offered at both accesses, even if asked for at once") {
  const int line = GENERATE(4, 5);
  LspClient client;
  client.open("a.cl", replaced(racy, "\n", "\r\n"));
  CHECK(client.apply("a.cl", line, "Insert barrier") == replaced(cured(), "\n", "\r\n"));
  CHECK(client.diagnostics("a.cl").empty());
}

TEST_CASE("conditions are pasted above the kernel") {
  const std::string kernel = "__kernel void k(__global int *out) {\r\n"
                             "  __local int tile[64];\r\n"
                             "  tile[get_local_id(0)] = 1;\r\n"
                             "}\r\n";
  const int line = GENERATE(0, 2);
  LspClient client;
  client.open("a.cl", "\xEF\xBB\xBF" + kernel);
  Json warning = only(client.diagnostics("a.cl"));
  CHECK(warning["severity"] == 2);
  const std::string message = warning["message"];
  const std::string directive = message.substr(message.rfind('\n') + 1);
  REQUIRE(directive.starts_with("// gpuproof: "));
  CHECK(client.actions("a.cl", line).size() == 1);
  CHECK(client.apply("a.cl", line, "State") == "\xEF\xBB\xBF" + directive + "\r\n" + kernel);
  CHECK(client.diagnostics("a.cl").empty());
}

TEST_CASE("conditions are pasted above a template line, with its indentation") {
  LspClient client;
  client.open("a.cu", R"(namespace n {
	// gpuproof: block=64 grid=any
	// gpuproof: instantiate spread<float>
	// gpuproof: instantiate spread<int>
	template <typename T>
	__global__ void spread(T *out, int stride) {
		out[(size_t)(blockIdx.x * 64 + threadIdx.x) * stride] = threadIdx.x;
	}
})");
  Titles lenses;
  while (lenses.size() < 2)
    lenses = client.lenses("a.cu");
  CHECK(lenses[0].starts_with("5 gpuproof: n::spread<float>: conditional"));
  CHECK(client.actions("a.cu", 5).size() == 2);
  std::string text = client.apply("a.cu", 5, "State requires");
  CHECK(holds(text, "spread<int>\n\t// gpuproof: requires stride"));
  CHECK(holds(text, "\n\ttemplate <typename T>\n\t__global__"));
  CHECK(client.diagnostics("a.cu").empty());
}

TEST_CASE("an allow turns a finding into a hint") {
  const std::string head = "// gpuproof: block=4 grid=1\n__kernel void k(__global int *out) {";
  auto [source, kind] = GENERATE_COPY(
      std::pair(head + "\n  out[0] = get_local_id(0); // why\n}", "race"),
      std::pair(head + " out[0] = get_local_id(0); }", "race"),
      std::pair(head + "\n  if (get_local_id(0))\n    barrier(CLK_LOCAL_MEM_FENCE);\n}",
                "divergence"),
      std::pair(head +
                    "\n  // gpuproof: assert get_local_id(0) < 2\n  out[get_local_id(0)] = 1;\n}",
                "assertion"),
      std::pair("// gpuproof: extent out[2]\n// gpuproof: covers out\n" + head +
                    "\n  out[get_local_id(0) / 2] = 1;\n}",
                "coverage"),
      std::pair("#define SET(a, b) a = b\n" + head +
                    "\n  SET(\n    out[0],\n    get_local_id(0));\n}",
                "race"),
      std::pair("#define ID(a) a\n" + head + "\n  ID(\n    out[0] = get_local_id(0));\n}", "race"),
      std::pair(caller, "race"));
  INFO(source);
  LspClient client;
  client.folder.write("lib/put.h", replaced(helper, "INDEX", "0"));
  client.open("a.cl", source);
  auto findingOfKind = [&, kind = kind] {
    Json found = client.diagnostics("a.cl");
    std::erase_if(found.get_ref<Json::array_t &>(),
                  [&](Json &each) { return each["code"] != kind; });
    return only(found);
  };
  Json finding = findingOfKind();
  std::string text = client.apply("a.cl", finding["range"]["start"]["line"], "Allow");
  INFO(text);
  CHECK(holds(text, std::string(" gpuproof: allow ") + kind + " -- TODO: "));
  Json note = findingOfKind();
  CHECK(note["severity"] == 4);
  CHECK(holds(note["message"], "allowed"));
}
