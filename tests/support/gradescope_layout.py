"""Lays a bundle and an upload out as Gradescope does, and runs `run_autograder` on them."""

import io
import json
import shutil
import sys
import zipfile

from running import run

# Gradescope has neither Landlock nor namespaces, so their system calls are made to fail.
WITHOUT_LANDLOCK = """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.set_attr(pyseccomp.Attr.CTL_NNP, 1)
for call in ("landlock_create_ruleset", "landlock_restrict_self", "unshare", "setns", "chroot"):
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), call)
rules.load()
os.execv(sys.argv[1], sys.argv[1:])
"""


def without_landlock(*command):
    return sys.executable, "-c", WITHOUT_LANDLOCK, *command


def lay_out(root, bundle, name, data):
    for folder in ("source", "submission", "results"):
        (root / folder).mkdir(parents=True)
    zipfile.ZipFile(bundle).extractall(root / "source")
    shutil.copy(root / "source" / "run_autograder", root)
    (root / "run_autograder").chmod(0o755)
    (root / "submission_metadata.json").write_text('{"previous_submissions": [{"results": "secret"}]}')
    if name.endswith(".zip"):
        zipfile.ZipFile(io.BytesIO(data)).extractall(root / "submission")
    else:
        (root / "submission" / name).write_bytes(data)
    return root


def run_autograder(root, landlock=True, **environment):
    command = [root / "run_autograder"]
    run(
        *(command if landlock else without_landlock(*command)),
        cwd=root,
        FENSHU_ENVIRONMENT=sys.prefix,
        check=False,
        **environment,
    )
    results = root / "results" / "results.json"
    return json.loads(results.read_text()) if results.exists() else None
