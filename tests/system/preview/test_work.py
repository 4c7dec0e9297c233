"""The preview loses no work: not to a control, a reload, a question for the token or a restart."""
import http.server
import threading

import numpy as np
import pytest
from selenium.webdriver.common.keys import Keys

from support import wait_until
from support.preview import BOX, SMALL, middle


@pytest.fixture
def behind_prefix():
    """Gives the address of a proxy that offers a server under /tools/blitd/ and nowhere else."""
    prefix = "/tools/blitd"
    strays = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def forward(self):
            if not self.path.startswith(prefix + "/"):
                strays.append(self.path)
                return self.send_error(404)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))) or None
            reply = proxy.target.request(self.command, self.path[len(prefix):], body, headers=self.headers)
            self.send_response(reply.status)
            self.send_header("Content-Type", reply.headers["Content-Type"])
            self.end_headers()
            self.wfile.write(reply.body)

        do_GET = do_POST = forward

    def address_of(target):
        proxy.target = target
        return f"http://127.0.0.1:{proxy.server_port}{prefix}/"

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as proxy:
        threading.Thread(target=proxy.serve_forever).start()
        yield address_of
        proxy.shutdown()
    assert strays == []


@pytest.mark.firefox_too
def test_undo_and_redo_work_wherever_the_focus_is(page):
    dragged = page.type(BOX).drag((50, 0)).text
    example = page.click("#gallery [value=hello]").text
    assert page.shortcut("z").text == dragged
    assert page.click("#undo").text == BOX
    assert page.shortcut("y").click("#redo").text == example and not page.find("#redo").is_enabled()
    assert page.put_cursor_after("A first").press(",,,").shortcut("z").shortcut("y").text.count(",,,") == 1
    assert any(page.shortcut("z").text == example for _ in ",,,"), "a step for each key at most"
    assert page.shortcut("z").text == dragged


@pytest.mark.firefox_too
def test_a_reload_keeps_the_edits_and_what_can_be_undone(page):
    assert page.type(BOX).reload().text == BOX
    example = page.click("#gallery [value=hello]").text
    assert page.reload().text == example
    assert page.click("#undo").reload().text == BOX
    assert page.click("#redo").text == example


@pytest.mark.firefox_too
def test_these_tests_hear_of_script_errors_on_both_sides_of_a_reload(page):
    for _ in range(2):
        page.script("""const script = document.createElement("script");
                       script.textContent = "0";  // the page's policy forbids inline scripts
                       const refused = new Promise((done) => (document.onsecuritypolicyviolation = done));
                       document.head.append(script);
                       await refused;""")
        page.reload()
    assert len(page.script_errors()) == 2


def test_a_new_tab_can_bring_back_the_work_of_one_that_was_never_left(page, new_page, server):
    page.type(BOX)
    second = new_page().open(server.url)
    assert "Undo brings back" in second.toast and second.click("#undo").text == BOX


@pytest.mark.firefox_too
def test_a_link_outlasts_a_reload_at_the_question_for_the_token(new_page, start_server):
    server = start_server("--token", "right")
    link = new_page().open(server.url + "/#token=right").type(BOX).exported("#share")
    page = new_page()
    for arrive in [lambda: page.navigate(link), page.navigate]:
        arrive()
        wait_until(page.find("#token").is_displayed, "the question")
    page.find("#token").send_keys("right", Keys.ENTER)
    assert page.settle().text == BOX


@pytest.mark.firefox_too
def test_the_page_recovers_by_itself_when_the_server_is_back(new_page, start_server):
    server = start_server()
    page = new_page().open(server.url).type(SMALL)
    server.stop()
    page.put_cursor_after("#ff00").press(Keys.BACKSPACE * 2, "ff")
    wait_until(lambda: "cannot be reached" in page.find("#activity").text, "the page to notice")
    start_server("--port", server.port)
    assert middle(page.settle()) == [255, 255, 0] and page.find("#activity").text == ""


def test_the_token_is_asked_for_until_it_is_right(new_page, start_server):
    page = new_page().navigate(start_server("--token", "right").url)
    wait_until(page.find("#token").is_displayed, "the question")
    page.find("#token").send_keys("wrong", Keys.ENTER)
    wait_until(page.find("#token-refused").is_displayed, "the second question")
    page.find("#token").send_keys("right", Keys.ENTER)
    assert page.settle().pixels().std(axis=(0, 1)).max() > 5


def test_it_works_behind_a_prefix_with_a_token_in_the_address(new_page, start_server, behind_prefix, render):
    url = behind_prefix(start_server("--token", "a+b/c="))
    page = new_page().open(url + "#token=a+b/c=")
    assert page.driver.current_url == url
    assert np.array_equal(page.type(BOX).pixels(), render(BOX))
    assert page.exported("#share").startswith(url + "#scene=")
    loaded = page.script("return performance.getEntriesByType('resource').map((entry) => entry.name)")
    assert loaded and all(name.startswith((url, "blob:")) for name in loaded)
