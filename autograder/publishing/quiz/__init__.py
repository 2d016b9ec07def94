"""Quizzes as files that Canvas and Moodle import. Lectures and exams both write them."""
