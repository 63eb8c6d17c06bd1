import pytest


@pytest.fixture
def visit(browser):
    """Open a file offline. The test fails if the page asks for anything else, or has an error."""
    context = browser.new_context(offline=True, viewport={"width": 1200, "height": 800})
    faults = []

    def open_file(path):
        page, address = context.new_page(), path.as_uri()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.url == address or faults.append(request.url))
        page.goto(address)
        return page

    yield open_file
    context.close()
    assert faults == []
