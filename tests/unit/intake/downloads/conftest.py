import pytest

from class_downloads import write_folder, write_zip


@pytest.fixture(params=["zip", "folder", "zip with a root", "folder with a root"])
def download(request, tmp_path):
    """Writes the given files as a class download, in each form that staff may hand over."""

    def make(files):
        root = "Course export/" if "root" in request.param else ""
        files = {root + name: text for name, text in files.items()}
        if "zip" in request.param:
            return write_zip(tmp_path / "class.zip", files)
        return write_folder(tmp_path / "class", files)

    return make
