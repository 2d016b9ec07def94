"""Stand-ins for Canvas's and Moodle's importers, written from the rules in their public source.

Canvas: lib/gradebook_importer.rb. Moodle: mod/assign/feedback/offline/.
"""

import csv
import io
import re
from dataclasses import dataclass, field


def rows_of(upload, separator):
    text = upload.decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True))


@dataclass
class Canvas:
    grades: dict  # {(user id, assignment id): grade}
    maxima: dict  # by assignment id
    notes: dict = field(default_factory=dict)  # a custom column, by user id

    def take(self, upload):
        header, *rows = rows_of(upload, self.separator(upload))
        start = 2 if header[:2] == ["LastName", "FirstName"] else 1
        assert len(header) > start + 2 and "ID" in header[start], "invalid header row"
        assert start == 2 or "Student" in header[0], "invalid header row"
        section = header.index("Section")
        between = ",".join(header[start + 1 : section])
        assert re.fullmatch(
            "|SIS Login ID|SIS User ID,SIS Login ID(,Integration ID)?(,Root Account)?", between
        )
        for row in rows:
            if all(re.fullmatch(r"\s*(Muted|Manual Posting.*)?", cell) for cell in row):
                continue
            for title, cell in list(zip(header, row))[section + 1 :]:
                if title == "Notes":
                    self.notes[row[start]] = cell
                elif not re.search("(Current|Final|Override) (Score|Points|Grade)", title):
                    assignment = re.search(r"\((\d+)\)$", title)[1]
                    if "Points Possible" in row[0]:
                        self.maxima[assignment] = self.number(cell)
                    else:  # a blank too
                        self.grades[row[start], assignment] = self.number(cell)

    @staticmethod
    def separator(upload):
        """A semicolon if it cuts the first three lines evenly, and into more cells than a comma."""

        def width(mark):
            try:
                widths = {len(row) for row in rows_of(b"\n".join(upload.splitlines()[:3]), mark)}
            except csv.Error:
                return 0
            return widths.pop() if len(widths) == 1 else 0

        return ";" if width(";") > width(",") else ","

    @staticmethod
    def number(cell):
        """The last comma or point is the decimal mark."""
        if not re.fullmatch(r"-?[\d.,]+", cell):
            return cell or None
        *whole, last = re.split("[,.]", cell)
        return float(f"{''.join(whole)}.{last}" if whole else last)


@dataclass
class Moodle:
    maximum: float
    grades: dict = field(default_factory=dict)  # by participant number, like all the rest
    comments: dict = field(default_factory=dict)
    locked: set = field(default_factory=set)
    graded_since: set = field(default_factory=set)  # since the worksheet was made
    decimal_mark: str = "."

    def take(self, upload, override=False):
        """Returns how many grades changed."""
        header, *rows = rows_of(upload, ",")
        assert {"Identifier", "Grade", "Last modified (grade)"} <= set(header), "invalid import"
        before = dict(self.grades)
        for row in (dict(zip(header, cells, strict=True)) for cells in rows):
            who = int(row["Identifier"][len("Participant ") :])
            if who in self.graded_since and not override:
                continue
            if "Feedback comments" in row:
                self.comments[who] = row["Feedback comments"]
            # PHP reads as much of a number as it can.
            number = re.match(r"[\d.]+", row["Grade"].replace(self.decimal_mark, "."))
            if number and who not in self.locked and float(number[0]) <= self.maximum:
                self.grades[who] = float(number[0])
        return len(self.grades.items() - before.items())
