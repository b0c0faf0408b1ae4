"""The checks that every page must pass are able to fail."""

import pytest


@pytest.mark.parametrize(
    ("html", "fault"),
    [
        ('<div style="width:500px">wide</div>', "scrolls sideways"),
        ("<script>missing()</script>", "missing is not defined"),
        ('<link rel="stylesheet" href="beside.css">', "requested"),
        ('<img alt="broken" src="data:image/svg+xml,nonsense">', "not drawn"),
    ],
)
def test_a_faulty_page_is_refused(open_page, html, fault):
    with pytest.raises(AssertionError, match=fault):
        open_page(html)
