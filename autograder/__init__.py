"""The engine behind the `course` command. docs/architecture.md is its map."""

__version__ = "2.0.0"
