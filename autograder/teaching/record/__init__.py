"""The record of a term: its facts, and where they and the students' files are stored."""
