"""Works on a handout under a real kernel."""

import copy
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


class _Editor(NotebookClient):
    """Runs cells as an editor does, which allows input, and calls `on_request` when asked to save."""

    def process_message(self, message, cell, index):
        output = super().process_message(message, cell, index)
        if "fenshu-save-" in str(output):
            self.on_request(output)
        return output


def run_in_editor(document, path, screen=None, saves=True):
    """Runs the document's cells. When the export asks, `screen` is saved at `path`; by default, the document."""

    def save(request):
        saved = copy.deepcopy(screen or document)
        (export,) = (cell for cell in saved.cells if cell.source == "grader.export()")
        export.outputs = [request]
        nbformat.write(saved, path)

    editor = _Editor(document, timeout=200, allow_errors=True, resources={"metadata": {"path": path.parent}})
    editor.on_notebook_start = lambda notebook: setattr(editor.kc, "allow_stdin", True)
    editor.on_request = save if saves else lambda request: None
    return editor.execute()


def shown(document, source):
    """Returns the text under the last cell with this source."""
    cell = [cell for cell in document.cells if cell.source == source][-1]
    return "\n".join(
        output.get("text") or output.get("data", {}).get("text/plain", "") for output in cell.outputs
    )
