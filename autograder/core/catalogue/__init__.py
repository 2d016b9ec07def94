"""Load a course folder's exercise files, and draw their cases from a seed."""
