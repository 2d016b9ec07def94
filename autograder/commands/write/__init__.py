"""The commands for an author."""
