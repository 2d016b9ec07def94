"""The engine behind the `course` command. docs/architecture.md is its map."""
