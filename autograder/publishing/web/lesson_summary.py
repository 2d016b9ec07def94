"""A lesson's title, time and beliefs, as its text gives them."""

import re
from dataclasses import dataclass

from autograder.core.folder import CourseError


@dataclass
class LessonSummary:
    name: str
    text: str
    exercise: str = ""  # the first that can be checked on its page

    def _find(self, pattern: str) -> str:
        match = re.search(pattern, self.text, re.MULTILINE)
        return match[1] if match else ""

    @property
    def title(self) -> str:
        return self._find(r"^# (.+)") or self.name

    @property
    def minutes_to_read(self) -> str:
        return self._find(r"Time:\W+about (\d+) minutes")

    @property
    def beliefs(self) -> list[list[str]]:
        """The belief, the verdict and the evidence, from each row under "Beliefs we tested"."""
        table = self._find(r"^## Beliefs we tested\n(?:[^|#\n].*\n|\n)*((?:\|.*\n?)+)")
        rows = (re.split(r"(?<!\\)\|", row.strip())[1:-1] for row in table.splitlines()[2:])
        beliefs = [[cell.strip() for cell in row] for row in rows]
        if any(len(row) != 3 for row in beliefs):
            raise CourseError(
                f'In lesson {self.name}, each row under "Beliefs we tested" needs three cells: '
                "the belief, the verdict and what was measured."
            )
        return beliefs
