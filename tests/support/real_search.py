"""Debian's MediaWiki and searx, each run from a temporary directory on a loopback port."""

import json
import os
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from tests.support.programs import require_program

_MEDIAWIKI = Path("/usr/share/mediawiki")
_SEARX_SETTINGS = Path("/usr/share/doc/searx/examples/settings.yml")


@contextmanager
def run_mediawiki(directory, pages):
    """Yield the API URL of a new wiki on SQLite with these (title, wikitext) pages."""
    php, port = require_program("php"), _find_free_port()
    environment = {**os.environ, "MW_CONFIG_FILE": str(directory / "LocalSettings.php")}

    def run_maintenance_script(script, *arguments):
        command = [php, _MEDIAWIKI / "maintenance" / script, *arguments]
        subprocess.run(command, check=True, env=environment, stdout=subprocess.DEVNULL)

    run_maintenance_script(
        "install.php",
        *("--dbtype=sqlite", f"--dbpath={directory}", f"--confpath={directory}", "--scriptpath="),
        *(f"--server=http://127.0.0.1:{port}", "--pass=only-for-this-test", "Zoo", "Keeper"),
    )
    for title, text in pages:
        (directory / f"{title}.txt").write_text(text)
    run_maintenance_script(
        "importTextFiles.php", *(directory / f"{title}.txt" for title, _ in pages)
    )
    with _run_server([php, "-S", f"127.0.0.1:{port}", "-t", _MEDIAWIKI], environment, port) as url:
        yield f"{url}/api.php"


@contextmanager
def run_searx(directory, engine_url):
    """Yield the URL of a searx whose only engine is the JSON search at `engine_url`."""
    program, port = require_program("searx-run"), _find_free_port()
    engine = {
        "name": "local",
        "shortcut": "lo",
        "engine": "json_engine",
        "categories": "general",
        "enable_http": True,
        "paging": True,
        "search_url": engine_url + "/search?format=json&q={query}&pageno={pageno}",
        "results_query": "results",
        **{f"{field}_query": field for field in ("url", "title", "content")},
    }
    head, _, rest = _SEARX_SETTINGS.read_text().partition("\nengines:")
    head = head.replace("port : 8888", f"port : {port}").replace("ultrasecretkey", "for-this-test")
    settings = directory / "settings.yml"
    settings.write_text(
        f"{head}\nengines: {json.dumps([engine])}\n{rest[rest.index('locales:') :]}"
    )
    with _run_server([program], {"SEARX_SETTINGS_PATH": str(settings)}, port) as url:
        yield url


def _find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def _run_server(command, environment, port):
    with subprocess.Popen(command, env=environment) as server:
        try:
            deadline = time.monotonic() + 60
            while not _is_listening(port):
                assert server.poll() is None and time.monotonic() < deadline, "it did not start"
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
