"""What a page needs to edit and run Python."""

from autograder.publishing.web.packages import Package, package_files

LIBRARIES = {"numpy"}  # all that the page's Python has, beyond the standard library
PACKAGES = [
    Package(
        "pyodide@314.0.8",
        "pyodide-314.0.8.tgz",
        "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
        {
            # As .js, since many hosts do not know that .mjs is a script.
            "pyodide.mjs": "pyodide.js",
            "pyodide.asm.mjs": "pyodide.asm.js",
            "pyodide.asm.wasm": "pyodide.asm.wasm",
            "pyodide-lock.json": "pyodide-lock.json",
            "python_stdlib.zip": "python_stdlib.zip",
            "package.json": "pyodide-package.json",  # names its licence and its source
        },
    ),
    Package(
        "numpy==2.6.0",
        "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
        "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    ),
    Package(
        "codemirror@5.65.21",
        "codemirror-5.65.21.tgz",
        "b26d9d7ae0f42e34b44a8f7667d29a3ab0d3df88d0e79c0dad39dc03ba43f6dc",
        {
            "lib/codemirror.js": "codemirror.js",
            "lib/codemirror.css": "codemirror.css",
            "mode/python/python.js": "codemirror-python.js",
            "addon/edit/matchbrackets.js": "codemirror-brackets.js",
            "addon/comment/comment.js": "codemirror-comment.js",
            "LICENSE": "codemirror-licence.txt",
        },
    ),
]


def runtime_files() -> dict[str, bytes]:
    return package_files(PACKAGES)
