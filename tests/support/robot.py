"""Run ROBOT, the OBO Foundry's ontology tool. It loads files with the OWL API, as Protégé does."""

import subprocess
from collections import defaultdict
from hashlib import sha256
from pathlib import Path

import platformdirs

from ontobuild.storage.neo4j_server.jars import fetch_jars, read_coordinates
from tests.support.programs import require_program

JAR_LIST = Path(__file__).with_name("robot-jars.txt")
JVM_OPTIONS = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Dstdout.encoding=UTF-8"]


def run_robot(directory, inputs):
    """Return the facts that RobotReport.java prints, by input and by kind."""
    java = require_program("java")
    cache_name = f"robot-{sha256(JAR_LIST.read_bytes()).hexdigest()[:12]}"
    jar_directory = platformdirs.user_cache_path("ontobuild-tests") / cache_name
    fetch_jars(read_coordinates(JAR_LIST), jar_directory)
    program = Path(__file__).with_name("RobotReport.java")
    process = subprocess.run(
        [java, *JVM_OPTIONS, "-cp", jar_directory / "*", program, *inputs],
        cwd=directory,
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    assert process.returncode == 0, process.stderr[-3000:]
    facts = {name: defaultdict(list) for name in inputs}
    for line in process.stdout.split("\n"):
        name, *fields = line.split("\t", 2)
        if name in facts:  # ROBOT prints messages of its own too
            facts[name][fields[0]].append(fields[1])
    return facts
