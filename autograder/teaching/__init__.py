"""A class over a term: people, submissions, marks, scores and LMS files."""
