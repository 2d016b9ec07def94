"""One student's case: a decision about them, or their erasure."""
