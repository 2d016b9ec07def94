"""The course folder, the notebook format, the sandbox, and scoring one notebook."""
