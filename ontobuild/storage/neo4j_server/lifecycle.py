"""Start and stop a private Neo4j Community server, with Browser, on loopback."""

import os
import re
import secrets
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import msgspec
import psutil
from filelock import FileLock
from msgspec import Struct
from msgspec.structs import replace

from ontobuild.filesystem import get_data_directory, open_atomic, replace_atomically
from ontobuild.model.errors import InputError, ServiceError
from ontobuild.model.progress import Progress, ignore_progress
from ontobuild.storage.neo4j.connection import Neo4jServer
from ontobuild.storage.neo4j_server.java import build_jvm_options, find_java
from ontobuild.storage.neo4j_server.neo4j_conf import HOST, render_neo4j_conf

VERSION = "2026.10.2"
_JAR_LIST = Path(__file__).with_name("assets") / "jars.txt"
_TIMEOUT_SECONDS = 300  # recovery after a crash can be slow


class LocalServer(Struct, frozen=True):
    """The private server's settings and process id at its last start; stored in server.json."""

    bolt_port: int = 7687
    http_port: int = 7474
    heap: str = "auto"
    password_file: str = ""
    pid: int = 0

    @property
    def uri(self) -> str:
        """The Bolt URI, for drivers."""
        return f"bolt://{HOST}:{self.bolt_port}"

    @property
    def browser(self) -> str:
        """The URL of Neo4j Browser."""
        return f"http://{HOST}:{self.http_port}/browser/"

    def matches_uri(self, uri: str) -> bool:
        """Return whether `uri` has this server's host and Bolt port."""
        authority = uri.partition("://")[2]
        return authority in (f"{HOST}:{self.bolt_port}", f"localhost:{self.bolt_port}")

    def read_credentials(self) -> Neo4jServer:
        """Return the URI and user name, with the password from `password_file`."""
        return Neo4jServer(self.uri, password=Path(self.password_file).read_text().strip())


class ServerDirectory:
    """The private server's home directory: its database, configuration, logs and password."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self._state_path = self.path / "server.json"
        self._password_path = self.path / "password"
        self._log_path = self.path / "console.log"
        self._home_argument = f"--home-dir={self.path}"

    def get_running_server(self) -> LocalServer | None:
        """Return the server if its process is alive, else None."""
        state = self._read_state()
        return state if self._find_process(state) else None

    def start(
        self,
        download_directory: Path,
        bolt_port: int | None = None,
        http_port: int | None = None,
        heap: str | None = None,
        progress: Progress = ignore_progress,
    ) -> LocalServer:
        """Start the server unless it is running. A setting of None is as at the last start."""
        from ontobuild.storage.neo4j_server.jars import fetch_jars, read_coordinates  # slow import

        if heap is not None and not re.fullmatch(r"auto|[1-9]\d*[mMgG]", heap):
            raise InputError(f"`heap` must be a size such as 800m or 4g, or auto, not {heap!r}.")
        with self._create_lock():
            state = self._read_state()
            bolt_port = state.bolt_port if bolt_port is None else bolt_port
            http_port = state.http_port if http_port is None else http_port
            heap = heap or state.heap
            if self._find_process(state):
                requested = bolt_port or state.bolt_port, http_port or state.http_port, heap
                if requested != (state.bolt_port, state.http_port, state.heap):
                    raise ServiceError(
                        f"Neo4j is already running at {state.uri} with other settings. "
                        "Run `ontobuild neo4j stop` first."
                    )
                return state
            java = find_java()
            _probe_ports(bolt_port, http_port)  # fail before the download
            jars = fetch_jars(read_coordinates(_JAR_LIST), download_directory / VERSION, progress)
            progress("Starting Neo4j", 0, None)
            ports = _probe_ports(bolt_port, http_port)
            class_path = f"{jars.resolve() / '*'}{os.pathsep}{self.path / 'plugins' / '*'}"
            server = LocalServer(*ports, heap, str(self._password_path))
            return self._launch_process([java, "-cp", class_path], server)

    def stop(self) -> bool:
        """Stop the server and wait for it to exit. Return False if it was not running."""
        with self._create_lock():
            process = self._find_process(self._read_state())
            if process is None:
                return False
            process.terminate()
            deadline = time.monotonic() + _TIMEOUT_SECONDS
            while self.get_running_server():
                if time.monotonic() > deadline:
                    raise ServiceError(
                        f"Neo4j (process {process.pid}) is still stopping. See {self._log_path}."
                    )
                time.sleep(0.1)
            return True

    def _create_lock(self) -> FileLock:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self.path / "server.lock")

    def _read_state(self) -> LocalServer:
        try:
            return msgspec.json.decode(self._state_path.read_bytes(), type=LocalServer)
        except FileNotFoundError, msgspec.DecodeError:
            return LocalServer()

    def _find_process(self, server: LocalServer) -> psutil.Process | None:
        # The pid can be reused after a reboot, so the command line must match too.
        with suppress(psutil.Error):
            process = psutil.Process(server.pid)
            if self._home_argument in process.cmdline():
                return process
        return None

    def _launch_process(self, java_command: list[str], server: LocalServer) -> LocalServer:
        for name in ("plugins", "web"):
            (self.path / name).mkdir(exist_ok=True)
        with open_atomic(self.path / "conf" / "neo4j.conf") as stream:
            stream.write(render_neo4j_conf(server.bolt_port, server.http_port))
        if not self._password_path.exists():
            self._generate_password(java_command)
        command = [
            *java_command,
            *build_jvm_options(server.heap),
            "org.neo4j.server.Neo4jCommunity",
            self._home_argument,
            f"--config-dir={self.path / 'conf'}",
            "--console-mode",
        ]
        with self._log_path.open("wb") as log_file:
            process = subprocess.Popen(
                command,
                cwd=self.path,
                stdin=subprocess.DEVNULL,
                stdout=log_file,
                stderr=log_file,
                start_new_session=True,
            )
        server = replace(server, pid=process.pid)
        try:
            with open_atomic(self._state_path) as stream:
                stream.write(msgspec.json.encode(server).decode())
            self._wait_until_started(process)
        except BaseException:
            process.kill()
            process.wait()
            raise
        return server

    def _wait_until_started(self, process: subprocess.Popen[bytes]) -> None:
        deadline = time.monotonic() + _TIMEOUT_SECONDS
        while "Started." not in (output := self._log_path.read_text(errors="replace")):
            if process.poll() is not None or time.monotonic() > deadline:
                causes = re.findall(r"^(?:Caused by|Error):? (.+)", output, re.MULTILINE)
                cause = f": {causes[-1].rstrip('.')}" if causes else ""
                raise ServiceError(f"Neo4j did not start{cause}. See {self._log_path}.")
            time.sleep(0.1)

    def _generate_password(self, java_command: list[str]) -> None:
        if (self.path / "data" / "databases").exists():
            raise ServiceError(
                f"The private server's password file is missing. Restore {self._password_path}, "
                f"or move {self.path} away to start with an empty database."
            )
        password = secrets.token_hex(16)
        environment = {"NEO4J_HOME": str(self.path), "NEO4J_CONF": str(self.path / "conf")}
        with replace_atomically(self._password_path) as temporary_path:
            # It first serves as a Java argument file, to keep the password out of the process list.
            temporary_path.touch(mode=0o600)
            temporary_path.write_text(
                f"org.neo4j.cli.AdminTool dbms set-initial-password {password}"
            )
            result = subprocess.run(
                [*java_command, f"@{temporary_path}"],
                env=os.environ | environment,
                capture_output=True,
                text=True,
            )
            if result.returncode:
                reason = result.stderr.replace(password, "...").strip().partition("\n")[0]
                raise ServiceError(f"Cannot set Neo4j's initial password: {reason}")
            temporary_path.write_text(f"{password}\n")


def get_server_directory() -> ServerDirectory:
    """Return the private server's home directory, under the user's data directory."""
    return ServerDirectory(get_data_directory() / "neo4j")


def _probe_ports(bolt_port: int, http_port: int) -> tuple[int, int]:
    """Check that both ports are free and return them, with 0 replaced by an ephemeral port."""
    with ExitStack() as sockets:

        def bind_port(port: int, parameter: str) -> int:
            probe = sockets.enter_context(socket.socket())
            # Like the server, ignore connections in TIME_WAIT from its last run.
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, sys.platform != "win32")
            try:
                probe.bind((HOST, port))
                probe.listen()
            except OSError as error:
                raise ServiceError(
                    f"Cannot listen on port {port}: {error.strerror}. "
                    f"Stop the program that uses it, or set `{parameter}` to another port."
                ) from error
            return int(probe.getsockname()[1])

        return bind_port(bolt_port, "bolt_port"), bind_port(http_port, "http_port")
