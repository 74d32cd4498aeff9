"""`timed.py COMMAND...` prints the command's seconds and the peak RSS of its largest process, as JSON.

A child's peak starts at its parent's, so the parent must be this small program.
"""

import json
import resource
import subprocess
import sys
import time

start = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=sys.stderr)
seconds = time.perf_counter() - start
print(
    json.dumps({"seconds": seconds, "peak_mb": resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024})
)
sys.exit(code)
