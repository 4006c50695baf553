"""Serving to others, on loopback: what a visitor cannot do, and a reverse proxy."""

import socket
import socketserver
import threading
import urllib.error
import urllib.request
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import urlsplit

from playwright.sync_api import expect
from test_workbench_pages import TICKETS, match_labels, upload

from wordshap.benchmarks.browser import (
    STREAMLIT_RUN,
    VISITED,
    press,
    serving,
    switch,
    visit,
)
from wordshap.data import stored_datasets
from wordshap.models.registry import Link, add_link


@contextmanager
def running(server):
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_address[1]}"
    finally:
        server.shutdown()
        server.server_close()


def reverse_proxy(url):
    """It passes every byte on, so the app sees the proxy's Host header and the whole path."""
    target = urlsplit(url)

    def pump(source, sink):
        with suppress(OSError):
            while content := source.recv(65536):
                sink.sendall(content)
            sink.shutdown(socket.SHUT_WR)

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection((target.hostname, target.port)) as app:
                threading.Thread(target=pump, args=(self.request, app), daemon=True).start()
                pump(app, self.request)

    server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay)
    server.daemon_threads = True
    return running(server)


def test_on_loopback_only_loopbacks_own_names_are_answered(url):
    def status(host):
        try:
            with urllib.request.urlopen(
                urllib.request.Request(url, headers={"Host": host})
            ) as page:
                return page.status
        except urllib.error.HTTPError as error:
            return error.code

    assert [status(host) for host in ("localhost:1", "[::1]:1", "app.example")] == [200, 200, 400]


def test_a_visitor_behind_a_proxy_names_no_path_and_starts_no_download(
    page, chromium, tmp_path, monkeypatch
):
    asked_of_the_hub = []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked_of_the_hub.append(self.path)
            self.send_error(404)

        do_GET = do_HEAD

    (tickets := tmp_path / "tickets.csv").write_text(TICKETS)
    add_link(Link("someone/not-downloaded"))
    add_link(Link(str(tmp_path / "private-folder" / "moved")))
    with running(HTTPServer(("127.0.0.1", 0), Hub)) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub)
        with (
            serving(STREAMLIT_RUN, tmp_path, VISITED, "/lab/words") as (direct, _),
            reverse_proxy(direct) as proxy,
        ):
            visit(page, f"{direct}/?models=moved&models=someone/not-downloaded&models=movies-bert")
            expect(page.get_by_text("The folder of the model moved has moved")).to_be_visible()
            expect(page.get_by_text("not-downloaded is not on this computer")).to_be_visible()
            assert "private-folder" not in page.content()

            url = f"{proxy}/lab/words"
            visit(page, f"{url}/reviews?model={tmp_path}&removal=infill")
            expect(page.get_by_text("which is not here")).to_be_visible()
            press(page, "Advanced")
            expect(page.get_by_role("combobox", name="Removal")).to_have_value("mask")
            for control in ("Download ERASER Movies", "Add a model", "Unlist"):
                expect(page.get_by_text(control)).to_have_count(0)
            page.keyboard.press("Escape")
            press(page, "Add data")
            expect(page.get_by_role("dialog").get_by_role("textbox")).to_have_count(0)
            page.get_by_role("button", name="Close").click()

            upload(page, tickets)
            expect(page.locator(".wordshap-text")).to_have_text("A dull $5 *film*")
            assert stored_datasets() == [] and page.url.startswith(f"{url}/reviews?")
            match_labels(page)
            expect(page.get_by_text("labelled negative")).to_be_visible()
            upload(page, tickets)  # in another file, 0 may mean something else
            expect(page.get_by_text("movies-bert has no class 0, 1")).to_be_visible()

            other = chromium.new_page()
            visit(other, page.url)
            expect(other.get_by_text("This link asks for your upload")).to_be_visible()
            assert "dull $5" not in other.content()
            other.close()

            switch(page, "Study")
            assert page.url.startswith(f"{url}/study?")
            expect(page.get_by_text("Open a folder")).to_have_count(0)
    assert asked_of_the_hub == []
