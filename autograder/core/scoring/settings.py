"""What grading takes from nbgrader_config.py."""

from pathlib import Path

from jupyter_core.paths import jupyter_config_path
from traitlets.config import Config, PyFileConfigLoader

from autograder.core.folder import Course, CourseError

FOLDERS = ("source", "submitted", "autograded")
UNUSED = {
    "Autograde": "sanitize_preprocessors autograde_preprocessors preprocessors",
    "GenerateAssignment": "preprocessors",
    "CourseDirectory": "include max_file_size student_id_exclude",
    "Execute": "allow_errors extra_arguments kernel_name",
    "ExecutePreprocessor": "allow_errors extra_arguments kernel_name",
}


def nbgrader_config(course: Course) -> Config:
    """From the same files as nbgrader: Jupyter's folders, and then the course's."""
    config = Config()
    for folder in [*reversed(jupyter_config_path()), str(course.root)]:
        if Path(folder, "nbgrader_config.py").exists():
            config.merge(PyFileConfigLoader("nbgrader_config.py", folder).load_config())
    for end in ("header", "footer"):  # nbgrader opens them from wherever it is run
        if notebook := config.IncludeHeaderFooter.get(end):
            config.IncludeHeaderFooter[end] = str(course.root / notebook)
    usual = {f"{name}_directory": name for name in FOLDERS} | {
        "db_url": f"sqlite:///{course.gradebook}"
    }
    for setting, value in usual.items():
        if config.CourseDirectory.get(setting, value) not in (value, "sqlite:///gradebook.db"):
            raise CourseError(
                f"nbgrader_config.py changes CourseDirectory.{setting}. This course works only "
                "with nbgrader's usual folders and gradebook.db. Remove that line."
            )
    return config


def unused_settings(config: Config) -> list[str]:
    """Those that change what stock nbgrader does with a submission, and nothing here."""
    given = ((section, name) for section, names in UNUSED.items() for name in names.split())
    return [f"{section}.{name}" for section, name in given if name in config[section]]
