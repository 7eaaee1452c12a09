"""How a peer's script talks to the speed command: its input is JSON in the first argument, and it prints one result."""

import json
import sys
import time
from contextlib import contextmanager

_steps = {}


def given():
    return json.loads(sys.argv[1])


@contextmanager
def timed(step):
    """The first time of a step counts as cold, and the best of the later ones as warm."""
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    _steps.setdefault(step, []).append({"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu})


def finish(output):
    print(json.dumps({"steps": _steps, "output": output}))
