"""Run a student's code in a process that can reach nothing and is held to limits.

`probe`, `session`, `process`, `launcher` and `watchdog` are the grader's end. `zygote` and its
imports are the student's end: they must import nothing that knows a solution, a hidden value or
the seed.
"""
