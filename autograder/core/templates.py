"""Jinja, set up once for every page. In HTML and XML, whatever is not rendered is escaped."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from autograder.core.safe_html import render


class Templates:
    """Those in the folder templates/ beside `module_file`."""

    def __init__(self, module_file: str, **filters: Callable[..., Any]) -> None:
        self._environment = Environment(
            loader=FileSystemLoader(Path(module_file).with_name("templates")),
            autoescape=select_autoescape(disabled_extensions=["md", "txt"], default=True),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self._environment.filters.update(markdown=render, **filters)

    def fill(self, template: str, **values: Any) -> str:
        return self._environment.get_template(template).render(values)
