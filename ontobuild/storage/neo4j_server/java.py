"""Find the Java runtime for the private server, and choose its options."""

import re
import subprocess

from ontobuild.filesystem import find_java_executable
from ontobuild.model.errors import ServiceError

_MIN_JAVA_VERSION = 21
_ADVICE = (
    f"Install Java {_MIN_JAVA_VERSION} or later and put it on PATH or in JAVA_HOME, "
    "or set NEO4J_URI to use another Neo4j server."
)


def find_java() -> str:
    """Return the path of `java` in JAVA_HOME, or else on PATH.

    Raises:
        ServiceError: Java is missing, does not run, or is too old for Neo4j.
    """
    java = find_java_executable()
    if not java:
        raise ServiceError(f"The private Neo4j server needs Java, and none was found. {_ADVICE}")
    banner = subprocess.run([java, "-version"], capture_output=True, text=True).stderr
    version = re.search(r'version "(?:1\.)?(\d+)', banner)
    if not version:
        output = " ".join(banner.split()).rstrip(".")
        raise ServiceError(f"{java} does not run: {output}. {_ADVICE}")
    if int(version[1]) < _MIN_JAVA_VERSION:
        raise ServiceError(f"{java} is Java {version[1]}, too old for Neo4j. {_ADVICE}")
    return java


def build_jvm_options(heap: str) -> list[str]:
    """Return the JVM's memory options. `heap="auto"` grows on demand to half of the RAM."""
    auto_options = ["-Xms1500m", "-Xmn500m", "-XX:MaxRAMPercentage=50"]
    heap_options = auto_options if heap == "auto" else [f"-Xms{heap}", f"-Xmx{heap}"]
    # A push is one long transaction: tenuring at once avoids copying its state at every minor GC.
    return [*heap_options, "-XX:+UseParallelGC", "-XX:+AlwaysTenure"]
