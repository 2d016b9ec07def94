"""One student's points for one assignment, exercise by exercise."""
