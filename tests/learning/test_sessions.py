import os
import subprocess
import sys

WATCH = """
import os, sys
class Watch:
    def find_spec(self, name, *rest):
        if name == "onnxruntime":
            print(os.environ.get("ORT_DISABLE_TELEMETRY"))
sys.meta_path.insert(0, Watch())
import scribblescope
scribblescope.score
scribblescope.classify([[(0, 0), (50, 90)]])
"""


def test_telemetry_is_off_before_the_runtime_starts():
    env = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    assert subprocess.check_output([sys.executable, "-c", WATCH], env=env, text=True).split() == [
        "1"
    ]
