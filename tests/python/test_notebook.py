"""The examples of the manual."""

import re
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat

DOCS = Path(__file__).parents[2] / "docs"


def test_the_notebook_shows_tables_and_pictures():
    notebook = nbclient.execute(nbformat.read(DOCS / "notebook.ipynb", 4), timeout=300)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    pages = [output["data"].get("text/html", "") for output in outputs]
    assert sum("<table>" in page and "image/png" in page for page in pages) == 3
    assert sum("image/png" in output["data"] for output in outputs) == 1


def test_each_block_of_python_runs():
    blocks = re.findall(r"```python\n(.*?)```", (DOCS / "python.md").read_text(), re.DOTALL)
    assert blocks
    subprocess.run([sys.executable, "-c", "\n".join(blocks)], check=True)
