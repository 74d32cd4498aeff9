"""`otter_warm.py BUNDLE OUT NOTEBOOK...`, in Otter's environment. The import and one grading go untimed."""

import json
import sys
import time
from pathlib import Path

from otter.api import grade_submission

bundle, out, *notebooks = sys.argv[1:]
grade_submission(notebooks[0], bundle, quiet=True)
start = time.perf_counter()
totals = {Path(path).stem: grade_submission(path, bundle, quiet=True).total for path in notebooks}
Path(out).write_text(json.dumps({"seconds": time.perf_counter() - start, "totals": totals}))
