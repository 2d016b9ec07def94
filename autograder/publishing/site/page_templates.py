"""The site's own pages, and the pieces that it adds to others."""

from autograder.core.templates import Templates

render = Templates(__file__).fill
