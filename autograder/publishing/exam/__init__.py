"""`course exam`: papers with different numbers, their key, and the same exam for an LMS."""
