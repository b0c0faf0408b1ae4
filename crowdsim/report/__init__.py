"""Results as one self-contained HTML page, and the words that the terminal shares with it. Nothing is computed here.

To add a page:

1. Write ``report/NAME.py`` with one function from a study's result to a string of HTML. It ends with
   ``page.render("NAME.html.jinja", title=..., versions=..., command=..., ...)``.
2. Write ``templates/NAME.html.jinja``, which extends ``base.html.jinja``. Its block ``answer`` is the first screen
   and its block ``detail`` holds the sections. ``macros.html.jinja``, there as ``ui``, has the parts.
3. Draw each figure with seaborn inside ``figures.canvas()``, and hand ``figures.chart(...)`` to ``ui.figures``.
4. In a test, pass the HTML to the ``open_page`` fixture, which checks it in a browser at the width of a phone.

``wording`` (numbers), ``names`` (nouns, policies, measures) and ``colours`` import no plotting library, so the terminal
may use them. This file imports nothing, for the same reason.
"""
