"""The private server's configuration: loopback only, with a password, and no telemetry."""

HOST = "127.0.0.1"


def render_neo4j_conf(bolt_port: int, http_port: int) -> str:
    """Return the content of neo4j.conf for these ports."""
    # Browser requests third-party analytics and fonts even with telemetry off; this blocks them.
    content_security_policy = (
        "default-src 'self'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
        "img-src 'self' data:; font-src 'self' data:; worker-src 'self' blob:; "
        f"connect-src 'self' ws://{HOST}:{bolt_port} ws://localhost:{bolt_port}; "
        "frame-ancestors 'none'"
    )
    settings = {
        "server.bolt.enabled": "true",
        "server.bolt.listen_address": f"{HOST}:{bolt_port}",
        "server.bolt.advertised_address": f"{HOST}:{bolt_port}",
        # The default delays `stop` by 5 s.
        "internal.dbms.bolt.netty_server_shutdown_quiet_period_duration": "0s",
        "server.http.enabled": "true",
        "server.http.listen_address": f"{HOST}:{http_port}",
        "server.http.advertised_address": f"{HOST}:{http_port}",
        "server.http.x_forward.enabled": "false",  # there is no proxy to trust
        "server.memory.pagecache.size": "256m",
        "db.tx_log.preallocate": "false",
        "db.tx_log.rotation.retention_policy": "keep_none",
        "dbms.security.auth_enabled": "true",
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        "server.bolt.telemetry.enabled": "false",
        "server.fleet_discovery.enabled": "false",  # broadcasts on the local network
        "dbms.fleet_manager.enabled": "false",
        "dbms.security.http_static_content_security_policy_header": content_security_policy,
    }
    lines = (f"{name}={value}\n" for name, value in settings.items())
    return "# ontobuild writes this file at every start.\n" + "".join(lines)
