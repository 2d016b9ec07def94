"""Add weeks to a handout, and bring the rest of it up to date."""

import os
from pathlib import Path
from time import strftime

from autograder.core.folder import Course, CourseError, write_atomically, write_if_changed
from autograder.publishing.handout.answer_leaks import require_no_solutions
from autograder.publishing.handout.contents import (
    README,
    WITH_THEIR_WEEK,
    Weeks,
    handout_files,
    left_behind,
)
from autograder.publishing.handout.course_copy import require_room
from autograder.publishing.handout.manifest import MANIFEST, Manifest, manifest_of
from autograder.publishing.handout.solution_search import SolutionSearch

LAUNCHER = Path("course.py")
# A new repository may come with these.
MAY_BE_THERE = {".gitattributes", ".gitignore", "LICENSE", README.name}
NOT_READ = {".git", ".venv", "__pycache__"}
REPLACED = "replaced"  # in the instructor's course, since an edit may be an answer


def weeks_after(course: Course, handout: Course, names: list[str]) -> Weeks:
    """What the handout holds already, and the weeks named."""
    offered = Weeks.of(course)
    added = {course.assignment_named(name, among=offered.names) for name in names}
    if not _is_handout(course, handout):
        if not added:
            raise CourseError(f"{handout.root} is not a handout yet. Name the weeks to put in it.")
        return Weeks(added & offered.lessons, added & offered.assignments)
    assignments = set(handout.released_assignments())
    others, manifest = assignments - offered.assignments, Manifest(handout.root)
    places = {name: handout.release(name).relative_to(handout.root) for name in others}
    if unknown := sorted(name for name in others if manifest.lists(places[name])):
        raise CourseError(
            f"{handout.root} holds {', '.join(unknown)} in release/, and this course does not. "
            "Release from the course that made the handout, or delete that folder from it."
        )
    # A worksheet in release/NN_topic/ must not release that week.
    held = {name for name in assignments & offered.assignments if _holds(course, handout, name)}
    lessons = (added | set(handout.lesson_names())) & offered.lessons
    return Weeks(lessons, (added | held) & offered.assignments)


def _holds(course: Course, handout: Course, assignment: str) -> bool:
    released = course.release(assignment).parent.glob("*.ipynb")
    return any(handout.release(assignment).with_name(path.name).exists() for path in released)


def release_weeks(course: Course, handout: Course, weeks: Weeks) -> list[str]:
    """Returns a line for each thing that changed. The next run finishes one that was stopped."""
    files, root = handout_files(weeks), handout.root
    unknown = left_behind(files)
    if not _is_handout(course, handout):
        require_room(root, {place.parts[0] for place in files} - MAY_BE_THERE)
    for folder in {place.parent for place in files}:
        if not (root / folder).resolve().is_relative_to(root.resolve()):
            raise CourseError(f"{root / folder} is a link out of the handout. Remove it first.")
    present, manifest = _contents(root), Manifest(root)
    if README in present:
        del files[README]  # the instructor's to adapt

    ours = {place for place, content in present.items() if manifest.is_as_written(place, content)}
    added = files.keys() - present.keys()
    changed = {place for place in files.keys() - added if present[place] != files[place]}
    removed = sorted(ours - files.keys() - {README})
    theirs = sorted(present.keys() - files.keys() - set(removed))
    search = SolutionSearch(course)
    require_no_solutions(root, {place: search.found_in(present[place]) for place in theirs})

    edited, copies = sorted(changed - ours), course.root / REPLACED / strftime("%Y-%m-%d_%H%M%S")
    for place in edited:
        write_atomically(copies / place, present[place])
    for place in sorted(added | changed, key=lambda place: (place != LAUNCHER, place)):
        write_atomically(root / place, files[place])
    for place in removed:
        _remove(root, place)
    write_if_changed(root / MANIFEST, manifest_of(files))

    kept = [place for place in theirs if manifest.lists(place) and place != README]
    remarks = {
        f"Replaced files that were edited in the handout. The edited files are in {copies}": edited,
        "No longer released, but not removed, because they were edited in the handout": kept,
        "Not handed out, because no released notebook names them": unknown,
    }
    return _described(added, changed, removed) + [
        f"{remark}: {', '.join(place.as_posix() for place in places)}."
        for remark, places in remarks.items()
        if places
    ]


def _is_handout(course: Course, folder: Course) -> bool:
    root = folder.root.resolve()
    if (root / "source").is_dir() or folder.exercises.is_dir():
        raise CourseError(
            f"{folder.root} holds solutions. Name a folder that is only for students."
        )
    for name in ("autograder", "helpers", "notebooks", "release", "source"):
        if root.is_relative_to(course.root.resolve() / name):
            raise CourseError(f"{folder.root} is inside the course's {name}/. Name another folder.")
    return (root / LAUNCHER).is_file() and b"before-you-fit" in (root / LAUNCHER).read_bytes()


def _contents(root: Path) -> dict[Path, bytes]:
    """All that students would get with the folder. Links to other folders are not followed."""
    files = {}
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = set(subfolders) - NOT_READ
        for path in filter(Path.is_file, (Path(folder, name) for name in names)):
            files[path.relative_to(root)] = path.read_bytes()
    return files


def _remove(root: Path, place: Path) -> None:
    (root / place).unlink()
    for folder in place.parents[:-1]:
        if not any((root / folder).iterdir()):
            (root / folder).rmdir()


def _described(added: set[Path], changed: set[Path], removed: list[Path]) -> list[str]:
    def within(places: set[Path], folder: str, depth: int = 1) -> list[str]:
        return sorted({Path(p.parts[depth]).stem for p in places if p.is_relative_to(folder)})

    corrected = within(changed, "release")
    new_assignments = within({place for place in added if place.suffix == ".ipynb"}, "release")
    corrected = sorted({*corrected, *within(added, "release")} - set(new_assignments))
    weekly = ("docs", "notebooks", "release", "portable", *map(str, WITH_THEIR_WEEK))
    tools = [p for p in [*changed, *removed] if not any(map(p.is_relative_to, weekly))]
    groups = {
        "Added lessons": within(added, "notebooks"),
        "Added assignments": new_assignments,
        "Updated lessons": within(changed, "notebooks"),
        "Corrected assignments": corrected,
        "Corrected checks or hints": within(changed, "helpers/references", 2),
        "Updated portable notebooks": sorted(
            p.relative_to("portable").as_posix() for p in changed if p.parts[0] == "portable"
        ),
        "Updated practice questions": within(changed, "helpers/practice", 2),
        "Updated docs": within(changed, "docs"),
        "Removed checks": within(set(removed), "helpers/references", 2),
        "Removed": [p.as_posix() for p in removed if p.parts[0] in ("release", "portable")],
    }
    lines = [f"{what}: {', '.join(names)}." for what, names in groups.items() if names]
    if tools or (added and not lines):
        lines.append("Updated the course's own code or data.")
    return lines
