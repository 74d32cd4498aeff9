"""Where `own_process.py` starts the release's Python. fenshu's own packages cannot be imported yet."""

import importlib
import sys
from pathlib import Path

from fenshu.errors import UserError


def main(packages: str, refusal: str, module: str, function: str, root: str, *arguments: str) -> None:
    sys.path.append(packages)  # The release's packages stay ahead of these.
    from fenshu.course.folder import Course

    try:
        getattr(importlib.import_module(module), function)(Course(Path(root)), *arguments)
    except UserError as error:
        Path(refusal).write_text(str(error), encoding="utf-8")
    except OSError as error:
        if error.filename is None:
            raise
        Path(refusal).write_text(f"{error.filename}: {error.strerror}.", encoding="utf-8")
    except KeyboardInterrupt:
        sys.exit(1)
