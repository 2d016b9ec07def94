"""nbgrader's own tables in gradebook.db, which show the record to the formgrader."""
