"""Run Sphinx in a scratch folder, and put the result in place only if it is sound."""

import json
import shutil
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from sphinx.application import Sphinx
from sphinx.util.console import strip_escape_sequences
from sphinx.util.docutils import docutils_namespace, patch_docutils

from autograder.core.folder import COURSE, Course, CourseError, write_atomically
from autograder.core.zips import zipped
from autograder.publishing.site.downloads import checks_archive, notebook_files
from autograder.publishing.site.links import faults
from autograder.publishing.site.practice import practice_script
from autograder.publishing.site.source_pages import SitePages
from autograder.publishing.web.packages import vega_script

# Lists what the last build wrote. Nothing else in the output folder is ever removed.
MANIFEST = ".course-site.json"
ARCHIVE = "downloads/before-you-fit.zip"


def make_site(
    course: Course,
    output: Path,
    runtime: dict[str, bytes] | None = None,
    solutions: bool = False,
    course_folder: dict[Path, bytes] | None = None,
) -> None:
    """With no `runtime`, pages cannot check answers. `course_folder` is offered as a zip."""
    previous, pages = _previous_files(output), SitePages(course)
    files = {"_static/vega.js": vega_script().encode()}
    for page in pages.notebooks.values():
        files |= notebook_files(course, page)
    for lesson, families in pages.practice.items():
        files[f"_static/practice/{lesson}.js"] = practice_script(families)
    if runtime:
        runtime = runtime | {"checks.zip": checks_archive(course, pages.notebooks.values())}
        files |= {f"_static/runtime/{name}": content for name, content in runtime.items()}
    if course_folder:
        names = (f"before-you-fit/{place.as_posix()}" for place in course_folder)
        files[ARCHIVE] = zipped(dict(zip(names, course_folder.values())))
    with TemporaryDirectory() as scratch:
        stage, site = (Path(scratch).resolve() / name for name in ("pages", "site"))
        pages.lay_out(stage, bool(runtime), solutions, ARCHIVE if course_folder else "")
        for name, content in files.items():
            write_atomically(site / name, content)
        warnings = _run_sphinx(stage, site)
        for source_map in list(site.rglob("*.map")):  # megabytes, for debugging the theme
            source_map.unlink()
        (site / ".nojekyll").touch()  # or GitHub Pages drops the folders that begin with _
        if problems := warnings or sorted(set(faults(site))):
            raise CourseError("The site was not built:\n" + "\n".join(problems))
        _publish(site, output, previous)


def _run_sphinx(stage: Path, site: Path) -> list[str]:
    settings, cache, warnings = Path(__file__).parent, site.with_name("cache"), StringIO()
    with patch_docutils(settings), docutils_namespace():
        Sphinx(stage, settings, site, cache, "html", status=None, warning=warnings).build()
    lines = strip_escape_sequences(warnings.getvalue()).splitlines()
    return [line.removeprefix(str(stage)).lstrip("/\\") for line in lines]


def _files_in(folder: Path) -> list[str]:
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())


def _previous_files(output: Path) -> set[str]:
    nearest = next(folder for folder in (output, *output.parents) if folder.exists())
    if not nearest.is_dir():
        raise CourseError(f"{nearest} is a file. Give --output a new folder.")
    if not any(output.glob("[!.]*")):  # such as a fresh clone to publish from
        return set()
    try:
        listed = set(json.loads((output / MANIFEST).read_bytes())["files"])
    except (OSError, ValueError, KeyError, TypeError):
        raise CourseError(
            f"{output} has files that `{COURSE} site` did not write. Give --output a new folder."
        ) from None
    return listed & set(_files_in(output))


def _publish(site: Path, output: Path, previous: set[str]) -> None:
    files = _files_in(site)
    for name in set(files) - previous - {".nojekyll"}:
        if (output / name).exists():
            raise CourseError(f"The site would overwrite your own {output / name}. Move it first.")
    for name in previous.difference(files):
        (output / name).unlink()
    write_atomically(output / MANIFEST, json.dumps({"version": 1, "files": files}).encode())
    shutil.copytree(site, output, dirs_exist_ok=True)
