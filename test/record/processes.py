"""Launches are kept whichever thread or process makes them, and however it ends."""

import json
import os
import resource
import signal
import sys
import threading
from ctypes import c_float, c_int, c_uint64

from recorded import OnPocl


class Processes(OnPocl):
    def test_threads(self):
        def host(cl):
            def work(kernel, number):
                for _ in range(1500):
                    cl.set(kernel, 0, c_int(number), c_float())
                    cl.launch(kernel)

            for number in range(4):
                threading.Thread(target=work, args=(cl.kernel("counted"), number)).start()

        self.record(host)
        counts = [(launch["arguments"][1]["integer"], launch["count"]) for launch in self.launches("counted")]
        self.assertEqual(counts, [(number, 1500) for number in range(4)])

    def test_a_fork_and_its_parent(self):
        def host(cl):
            kernel = cl.kernel("none")
            cl.launch(kernel)
            child = os.fork()
            for _ in range(3000):
                cl.launch(kernel, (3,) if child else (2,))
            if not child:
                os._exit(0)
            os.wait()

        # This device has no threads for a fork to lose.
        self.environment["POCL_DEVICES"] = "basic"
        self.record(host)
        counts = [(launch["globalSize"], launch["count"]) for launch in self.launches("none")]
        self.assertEqual(counts, [([1], 1), ([2], 3000), ([3], 3000)])

    def test_a_kernel_that_crashes_the_program(self):
        def host(cl):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            cl.launch(cl.kernel("wild", c_uint64(8)))

        self.environment["POCL_DEVICES"] = "basic"
        self.record(host, status=-signal.SIGSEGV)
        self.assertEqual(self.arguments("wild")[0][0]["integer"], 8)

    def test_a_program_that_is_killed(self):
        def host(cl):
            cl.launch(cl.kernel("none"))
            os.kill(os.getpid(), signal.SIGKILL)

        self.record(host, status=-signal.SIGKILL)
        self.assertEqual(len(self.launches("none")), 1)

    def test_a_program_that_closes_all_files(self):
        def host(cl):
            kernel = cl.kernel("none")
            for _ in range(2):
                cl.launch(kernel)
                os.closerange(3, 1000)

        self.record(host)
        self.assertEqual(self.launches("none")[0]["count"], 2)

    def test_no_room_for_the_journal(self):
        def host(cl):
            kernel = cl.kernel("none")
            cl.launch(kernel)
            signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
            for _ in range(5000):
                cl.launch(kernel)

        self.record(host, warning="launches may be missing: there was no memory or no room")
        self.assertEqual(self.recording["gaps"], [{"cause": "resources"}])
        self.assertLess(self.launches("none")[0]["count"], 5001)

    def test_a_process_that_outlives_the_program(self):
        def host(cl):
            kernel = cl.kernel("none")
            cl.launch(kernel)
            print(flush=True)
            sys.stdin.read()
            for _ in range(5000):
                cl.launch(kernel)
            print("unharmed", file=sys.stderr)

        process = self.start(["sh", "-c", 'exec 3<&0; ("$@" <&3 &) | read line', "sh", *self.command(host)])
        process.wait()
        self.finish(process)
        self.assertRegex(self.errors, "(?s)still running.*unharmed")
        self.assertEqual(json.loads(self.file.read_text())["gaps"], [{"cause": "stillRunning"}])

    def test_a_program_that_launches_nothing(self):
        def host(cl):
            cl.buffer(4)

        self.record(host, warning="the program used OpenCL, but launched no kernel")
