"""Run the notebooks named, each in a fork of one IPython, and save their outputs in them.

A kernel for each would spend longer on imports than on the cells.
"""

import json
import os
import sys
from importlib import import_module
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

PRELOADED = ["matplotlib.pyplot", "pandas", "sklearn.ensemble", "sklearn.linear_model"]


def forbid_reaching_out(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise RuntimeError("A portable notebook must not use a network.")


def outputs_of(shell, source):
    with capture_output() as captured:
        result = shell.run_cell(source)
    streams = {"stdout": captured.stdout, "stderr": captured.stderr}
    outputs = [{"output_type": "stream", "name": n, "text": t} for n, t in streams.items() if t]
    for shown in captured.outputs:
        data = {kind: text for kind, text in shown.data.items() if isinstance(text, str)}
        outputs.append({"output_type": "display_data", "data": data, "metadata": {}})
    if error := result.error_before_exec or result.error_in_exec:
        named = {"ename": type(error).__name__, "evalue": str(error), "traceback": []}
        outputs.append({"output_type": "error", **named})
    return outputs


def run(path):
    os.chdir(path.parent)
    sys.addaudithook(forbid_reaching_out)
    notebook, shell = json.loads(path.read_bytes()), InteractiveShell.instance()
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell["outputs"] = outputs_of(shell, "".join(cell["source"]))
    path.write_text(json.dumps(notebook))


if __name__ == "__main__":
    for module in PRELOADED:
        import_module(module)
    import_module("pandas").set_option("display.max_columns", 20)  # as in a kernel
    for name in sys.argv[1:]:
        if os.fork() == 0:
            run(Path(name))
            break
        if os.wait()[1]:
            sys.exit(f"{name} ended its process.")
