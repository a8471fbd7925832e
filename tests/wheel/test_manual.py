import re
from pathlib import Path

import nbclient
import nbformat

DOCS = Path(__file__).parents[2] / "docs"


def test_the_notebook_runs_and_shows_its_boards():
    notebook = nbformat.read(DOCS / "article.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=600).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 14
    assert not [output for output in outputs if output.get("name") == "stderr"]


def test_the_manuals_examples_run(script):
    examples = re.findall(r"```python\n(.*?)```", (DOCS / "python.md").read_text(), re.DOTALL)
    assert examples
    example = script("\n".join(examples))
    assert "34 blocks" in example.stdout.read() and example.wait() == 0
