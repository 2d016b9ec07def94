"""A lesson as a lecture: slides with speaker notes, and a quiz. See docs/lectures.md."""
