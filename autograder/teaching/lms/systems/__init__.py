"""The table of systems. To add one, write its module and list it here."""

from autograder.teaching.lms.systems import blackboard, brightspace, canvas, gradescope, moodle

# Where a download or a header fits two equally well, the first counts.
SYSTEMS = {m.LMS.name: m.LMS for m in (gradescope, moodle, blackboard, brightspace, canvas)}
GRADEBOOKS = [*SYSTEMS.values(), moodle.COURSE_GRADES]
