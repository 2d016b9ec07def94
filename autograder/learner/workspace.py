"""The learner's own copies of the assignments, in work/."""

from pathlib import Path

from autograder.core.folder import Course, is_litter, write_atomically


def released_files(course: Course) -> list[Path]:
    release = course.root / "release"
    return [
        path
        for path in sorted(release.glob("*/**/*"))
        if path.is_file() and not any(map(is_litter, path.relative_to(release).parts))
    ]


def copy_in_work(course: Course, released: Path) -> Path:
    return course.root / "work" / released.relative_to(course.root / "release")


def copy_new_assignments(course: Course) -> list[str]:
    """Copy each released file that work/ lacks, and return the assignments that gained one."""
    gained = []
    for path in released_files(course):
        copy = copy_in_work(course, path)
        if not copy.exists() and not copy.is_symlink():
            write_atomically(copy, path.read_bytes())
            gained.append(copy.relative_to(course.root).parts[1])
    return list(dict.fromkeys(gained))
