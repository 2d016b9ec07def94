"""The commands that run a class."""
