"""`course sample-class`: invented students, to try grading on."""
