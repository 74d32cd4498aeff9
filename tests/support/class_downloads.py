"""Writes synthetic class downloads, and reads the submissions in them."""

import zipfile

from fenshu.intake.downloads.find import find_submissions
from fenshu.intake.downloads.keys import with_unique_keys
from fenshu.intake.downloads.reading import files_of


def write_zip(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def write_folder(path, files):
    for name, text in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(text, encoding="utf-8")
    return path


def found(*paths):
    submissions, ignored = find_submissions(paths)
    return {submission.key: submission for submission in with_unique_keys(submissions)}, {
        place.name: reason for place, reason in ignored
    }


def contents(submissions):
    return {
        key: {file.name: file.data.decode() for file in files_of(submission)}
        for key, submission in submissions.items()
    }
