"""A study's results in words, tables and charts. Nothing here simulates, and nothing judges a target.

Each page has a folder, and imports no other page but the player. `common` holds what they share: the ways to write
and draw at its top, and a folder for each subject that several pages tell of. To add a page:

1. Let the study hold all that the page shows, its verdicts included.
2. In `answer.py`, turn the study into an `Answer`: the headline, sentences, key figures and tables. The terminal and
   any other front end show just that, so nothing that this file imports may load a plotting library.
3. In `charts.py`, draw each figure inside `figures.canvas()`, and finish it with `figures.chart`.
4. In `page.py`, hand `rendering.render` the answer and the other finished values: text, grids and charts.
5. In `page.html.jinja`, extend `common/base.html.jinja`. Its block `answer` is the first screen, and `detail` holds the
   sections. The parts to build them from are in `common/macros.html.jinja`, which every template knows as `ui`.
6. Add the call to tests/report/test_results_are_data.py, and pass the page to the `open_page` fixture, which checks it
   in a browser at the width of a phone.
7. List its folder in the contract on pages in pyproject.toml.
"""
