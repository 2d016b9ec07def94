"""Copies of the course, for another instructor or for students."""
