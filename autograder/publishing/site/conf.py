"""Sphinx's settings for the site."""

project = html_title = "Before You Fit"
language = "en"
extensions = [
    "myst_nb",
    "autograder.publishing.site.extension",
    "autograder.publishing.site.search_index",
]
templates_path = ["theme"]

nb_execution_mode = "off"
myst_enable_extensions = ["dollarmath"]
myst_dmath_allow_digits = False  # "$5 or $6" is money
myst_dmath_double_inline = True
myst_heading_anchors = 4
# An exercise's title is always of level 3. Where that skips a level, Sphinx closes the gap.
suppress_warnings = ["myst.header"]

html_theme = "sphinx_book_theme"
html_math_renderer = "mathml"
html_static_path = ["static"]
html_css_files = ["course.css", "answers.css", "practice.css"]
html_js_files = [("reading.js", {"defer": "defer"})]
html_context = {"default_mode": "auto"}
html_favicon = "static/icon.svg"
html_copy_source = html_show_copyright = html_use_index = False
html_theme_options = {
    "back_to_top_button": False,  # it floats over the controls on a phone
    "footer_content_items": [],
    "home_page_in_toc": True,
    "navbar_persistent": [],  # the side bar has a search button already
    "search_bar_text": "Search the course",
    "toc_title": "On this page",
    "use_download_button": False,
    "use_fullscreen_button": False,
}
