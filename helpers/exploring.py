"""Figures with sliders, which JupyterLab draws with no kernel and no network."""

import json
from pathlib import Path

from autograder.checking.course_folder import course_or_package_folder

FOLDER = Path(__file__).parent / "explorers"
VEGA = "application/vnd.vega.v5+json"
# JupyterLab cuts off a figure that is wider than its cell, and keeps the arrow keys for moving
# between cells. A Vega specification can change neither.
FIT_JUPYTERLAB = """<style>
.jp-RenderedVega5 .vega-embed, .jp-RenderedVega5 svg.marks { max-width: 100%; height: auto; }
</style><script>
addEventListener("keydown", event => {
  if (event.key.startsWith("Arrow") && event.target.closest(".vega-bind")) event.stopPropagation();
}, true);
</script>"""


def explore(name: str) -> None:
    """Show the explorer `name`, with a still picture for wherever scripts do not run."""
    from IPython.display import display  # here, so that `import helpers` stays quick

    folders = [FOLDER, course_or_package_folder() / "helpers" / "explorers"]  # the later one wins
    paths = {path.stem: path for folder in folders for path in folder.glob("*.json")}
    if name not in paths:
        raise ValueError(f"There is no explorer {name!r}. Choose from: {', '.join(sorted(paths))}.")
    spec = json.loads(paths[name].read_text(encoding="utf-8"))
    still, description = paths[name].with_suffix(".png").read_bytes(), spec["description"]
    display(
        {VEGA: spec, "image/png": still, "text/plain": description},
        metadata={"image/png": {"alt": description, "width": 670}},
        raw=True,
    )
    display({"text/html": FIT_JUPYTERLAB}, raw=True)
