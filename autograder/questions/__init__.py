"""Question families: one file each, in a folder named after the lesson. See docs/exams.md."""
