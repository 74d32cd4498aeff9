"""Works on a handout under a real kernel."""

import zipfile

import nbformat
from nbclient import NotebookClient


def unzip_handout(archive, folder):
    zipfile.ZipFile(archive).extractall(folder)
    (path,) = folder.glob("*.ipynb")
    return path


def filled(path, **answers):
    document = nbformat.read(path, 4)
    for cell in document.cells:
        for name, answer in answers.items():
            if cell.cell_type == "code" and cell.source.startswith((f"def {name}(", f"{name} = None")):
                cell.source = answer
    return document


def run_all(document, folder, allow_errors=False, **options):
    client = NotebookClient(
        document, timeout=200, allow_errors=allow_errors, resources={"metadata": {"path": folder}}
    )
    return client.execute(**options)


def shown(document, source):
    """The text under the last cell with this source."""
    cell = [cell for cell in document.cells if cell.source == source][-1]
    return "\n".join(
        output.get("text") or output.get("data", {}).get("text/plain", "") for output in cell.outputs
    )
