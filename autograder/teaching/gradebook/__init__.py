"""nbgrader's database: results, hand marks, penalties and totals."""
