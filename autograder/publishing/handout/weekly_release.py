"""Add weeks to a handout, and bring the rest of it up to date."""

from collections.abc import Iterator
from pathlib import Path

from autograder.core.folder import Course, CourseError, is_litter, write_atomically
from autograder.publishing.handout.contents import README, Weeks, handout_files
from autograder.publishing.handout.course_copy import require_room

LAUNCHER = Path("course.py")
# A new repository may come with these.
MAY_BE_THERE = {".gitattributes", ".gitignore", "LICENSE", README.name}
# In these, whatever the course no longer hands out is removed.
MIRRORED = ["autograder", "helpers", "release"]


def weeks_after(course: Course, handout: Course, names: list[str]) -> Weeks:
    """What the handout holds already, and the weeks named."""
    offered = Weeks.of(course)
    added = {course.assignment_named(name, among=offered.names) for name in names}
    if not _is_handout(course, handout):
        if not added:
            raise CourseError(f"{handout.root} is not a handout yet: name the weeks to put in it.")
        return Weeks(added & offered.lessons, added & offered.assignments)
    assignments = set(handout.released_assignments())
    if unknown := sorted(assignments - offered.assignments):
        raise CourseError(
            f"{handout.root} holds {', '.join(unknown)} in release/, and this course does not. "
            "Release from the course that made it, or take that out of the handout."
        )
    lessons = (added | set(handout.lesson_names())) & offered.lessons
    return Weeks(lessons, (added | assignments) & offered.assignments)


def release_weeks(course: Course, handout: Course, weeks: Weeks) -> list[str]:
    """Returns a line for each thing that changed. The next run finishes one that was stopped."""
    files, root = handout_files(weeks), handout.root
    if not _is_handout(course, handout):
        require_room(root, {place.parts[0] for place in files} - MAY_BE_THERE)
    if (root / README).exists():
        del files[README]  # the instructor's to adapt
    for folder in {place.parent for place in files}:
        if not (root / folder).resolve().is_relative_to(root.resolve()):
            raise CourseError(f"{root / folder} is a link out of the handout: remove it first.")

    added = {place for place in files if not (root / place).exists()}
    changed = {p for p in files.keys() - added if (root / p).read_bytes() != files[p]}
    removed = sorted(set(_removable(course, root)) - files.keys())
    for place in sorted(added | changed, key=lambda place: (place != LAUNCHER, place)):
        write_atomically(root / place, files[place])
    for place in removed:
        _remove(root, place)
    return _described(added, changed, removed)


def _is_handout(course: Course, folder: Course) -> bool:
    root = folder.root.resolve()
    if (root / "source").is_dir() or folder.exercises.is_dir():
        raise CourseError(
            f"{folder.root} holds solutions: name a folder that is only for students."
        )
    for name in (*MIRRORED, "notebooks", "source"):
        if root.is_relative_to(course.root.resolve() / name):
            raise CourseError(f"{folder.root} is inside the course's {name}/: name another folder.")
    return (root / LAUNCHER).is_file() and b"before-you-fit" in (root / LAUNCHER).read_bytes()


def _removable(course: Course, root: Path) -> Iterator[Path]:
    paths = [path for name in MIRRORED for path in (root / name).rglob("*")]
    for name in Weeks.of(course).names:  # of a week that has been taken out again
        paths += root.glob(f"portable/**/{name}.ipynb")
    for path in paths:
        place = path.relative_to(root)
        is_inside = path.parent.resolve().is_relative_to(root.resolve())
        if path.is_file() and is_inside and not any(map(is_litter, place.parts)):
            yield place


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
    weekly = ("notebooks", "release", "portable", "helpers/references")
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
        "Removed checks": within(set(removed), "helpers/references", 2),
        "Removed": [p.as_posix() for p in removed if p.parts[0] in ("release", "portable")],
    }
    lines = [f"{what}: {', '.join(names)}." for what, names in groups.items() if names]
    if tools or (added and not lines):
        lines.append("Updated the course's own code, data or docs.")
    return lines
