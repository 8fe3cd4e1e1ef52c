"""A real service with little memory refuses a request past its limits, and goes on serving."""

import socket
from contextlib import suppress

import httpx

from tests.support.commands import TOKENS, eventually, free_port

ROUTES = {
    "/api/bridge/ale/event": TOKENS["ALE_BRIDGE_TOKEN"],
    "/api/bridge/ale/result": TOKENS["ALE_BRIDGE_TOKEN"],
    "/api/ale/operator": TOKENS["ALE_OPERATOR_TOKEN"],
    "/api/actions": TOKENS["ALE_OPERATOR_TOKEN"],
}


def status_line(port, path, header, body):
    """The answer to a request whose body has not ended, and never will."""
    head = f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\n{header}\r\n"
    with socket.create_connection(("127.0.0.1", port), timeout=60) as connection:
        with suppress(ConnectionError):
            connection.sendall(f"{head}Authorization: Bearer {ROUTES[path]}\r\n\r\n{body}".encode())
        return connection.recv(12).decode()


def test_bodies_past_the_limits(capped, sqlite_databases, tmp_path):
    port = free_port()
    (tmp_path / "realm.yaml").write_text("version: 1\n")
    process = capped(
        *("serve", "realm.yaml"),
        REALMCTL_AUTH_DB=sqlite_databases.auth_url,
        REALMCTL_CHARACTERS_DB=sqlite_databases.characters_url,
        REALMCTL_LISTEN=f"127.0.0.1:{port}",
        **TOKENS,
    )
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as client:

        def is_healthy():
            assert process.poll() is None, process.stdout.read()
            with suppress(httpx.ConnectError):
                return client.get("/healthz").is_success

        eventually(is_healthy)
        some = " " * (1100 << 10)
        for path, token in ROUTES.items():
            assert status_line(port, path, f"Content-Length: {1 << 40}", some) == "HTTP/1.1 413"
            chunk = f"{1 << 40:x}\r\n{some}"
            assert status_line(port, path, "Transfer-Encoding: chunked", chunk) == "HTTP/1.1 413"
            headers = {"Authorization": f"Bearer {token}"}
            assert client.post(path, content="[" * 60_000, headers=headers).status_code == 400
        assert is_healthy()
