"""A Hugging Face Hub on loopback, and a process whose Hub client knows only that one."""

import hashlib
import json
import os
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.repositories = {}
        """By id, the files of each commit. The last commit is the main branch."""
        self.gated, self.cut_short, self.requests = set(), set(), []
        self.start()

    def start(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()

    @contextmanager
    def down(self):
        """Connections are refused, as with no network."""
        self.shutdown()
        self.server_close()
        yield
        self.socket = socket.create_server(self.server_address)
        self.start()

    def publish(self, id, folder):
        files = {path.name: path.read_bytes() for path in folder.iterdir()}
        commit = hashlib.sha1(repr(sorted(files.items())).encode()).hexdigest()
        self.repositories.setdefault(id, {})[commit] = files
        return commit


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_GET(self):
        self.server.requests.append(self.path)
        parts = unquote(urlsplit(self.path).path).strip("/").split("/")
        is_api = parts[0] == "api"
        owner, name, *rest = [*(parts[2:] if is_api else parts), "", ""]
        id = f"{owner}/{name}"
        if id not in self.server.repositories:
            return self.send(401, {"X-Error-Code": "RepoNotFound"})
        if id in self.server.gated:
            return self.send(401, {"X-Error-Code": "GatedRepo"})
        commits = self.server.repositories[id]
        commit = [*commits][-1] if rest[1] in ("", "main") else rest[1]
        if commit not in commits:
            return self.send(404, {"X-Error-Code": "RevisionNotFound"})
        files, file = commits[commit], "/".join(filter(None, rest[2:]))
        if is_api and not file:
            listed = [{"type": "file", "path": f, "size": len(files[f]), "oid": f} for f in files]
            about = {"id": id, "sha": commit, "siblings": [{"rfilename": f} for f in files]}
            return self.send(200, {}, json.dumps(listed if rest[0] == "tree" else about).encode())
        headers = {"X-Repo-Commit": commit}
        if file not in files:
            return self.send(404, headers | {"X-Error-Code": "EntryNotFound"})
        headers["ETag"] = f'"{hashlib.sha256(files[file]).hexdigest()}"'
        self.send(200, headers, files[file], file in self.server.cut_short)

    do_HEAD = do_GET

    def send(self, status, headers, content=b"", cut_short=False):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": str(len(content))}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET" and not cut_short:
            self.wfile.write(content)


def use_hub(port, home):
    """The Hub's client reads these when it is imported."""
    os.environ.update(
        HF_ENDPOINT=f"http://127.0.0.1:{port}",
        HF_HOME=f"{home}/hub",
        HF_HUB_CACHE=f"{home}/hub",
        WORDSHAP_HOME=f"{home}/wordshap",
        HF_HUB_DISABLE_XET="1",
        HF_HUB_DISABLE_TELEMETRY="1",
        DISABLE_SAFETENSORS_CONVERSION="1",
    )


def predict(name, text, offline=False, **choices):
    """The probabilities, or the error's message."""
    from huggingface_hub import constants

    import wordshap

    constants.HF_HUB_OFFLINE = offline
    try:
        return wordshap.load_model(name, **choices).predict(text)[0].tolist()
    except wordshap.WordshapError as error:
        return str(error)
    finally:
        wordshap.models.loading._loaded.clear()  # as after a restart


def texts_seen_with_infill(text):
    from huggingface_hub import constants

    import wordshap

    constants.HF_HUB_OFFLINE = False
    seen = []
    model = wordshap.FunctionClassifier(lambda t: seen.extend(t) or [0.6] * len(t), ["no", "yes"])
    wordshap.explain(text, model, removal="infill")
    return seen
