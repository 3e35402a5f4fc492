"""What a program did on the device is what its kernels are verified at."""

import json
from ctypes import c_int

from recorded import PROGRAM, OnPocl

SHIFT = """kernel void shift(global int *to, global const int *from, int n) {
  int i = get_global_id(0);
  if (i < n) to[i] = from[i + STEP];
}
"""


class Verdicts(OnPocl):
    def test_from_a_run_to_its_findings(self):
        def host(cl):
            program = cl.build(cl.source(SHIFT), "-DSTEP=1")
            to, source = cl.buffer(400), cl.buffer(404)
            for arguments in (to, source, c_int(100)), (source, source, c_int(100)), (source, to, c_int(100)):
                cl.launch(cl.kernel("shift", *arguments, program=program), (128,), (64,))

        self.record(host)
        report = json.loads(self.finish(self.start([PROGRAM, "--format", "json", self.file.name], None), 1))
        outcomes = [(kernel["verdict"], [each["kind"] for each in kernel["findings"]]) for kernel in report["kernels"]]
        self.assertCountEqual(outcomes, [("proved", []), ("bug", ["race"]), ("bug", ["bounds"])])
