"""How a command opens the term: the record, upgraded if need be, in step with nbgrader."""
