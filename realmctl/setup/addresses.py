"""Database, listen and HTTP addresses as people write them. No error repeats a password."""

import ipaddress
import re
from dataclasses import dataclass, field
from urllib.parse import quote, unquote, urlsplit

from reconciler.game.conf import FALSE_WORDS, TRUE_WORDS
from reconciler.model.errors import RealmctlError

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 3000

_DATABASE_FORMS = (
    "write mysql://user:password@host:3306/database, or host;port;user;password;database"
)
#: What people write in the sixth field. Any other word there is the database, pushed along by a ;.
_TLS_WORDS = ("", "ssl", "nossl", "no-ssl", "no_ssl", "none", "disabled", *TRUE_WORDS, *FALSE_WORDS)
# The password runs to the last @, so that one pasted without percent-encoding still works.
_MYSQL_URL = re.compile(
    r"mysql(?:\+\w+)?://(?:(?P<user>[^:/]*)(?::(?P<password>.*))?@)?"
    r"(?P<host>\[[0-9a-f:.]+\]|[^:/@?]*)(?::(?P<port>[^/@]*))?/(?P<name>[^/?@]+)(?P<query>\?.*)?",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class DatabaseInfo:
    """The core's `host;port;user;password;database[;ssl]`. Host `.` makes `port` a socket."""

    host: str
    port: str
    user: str
    password: str = field(repr=False)
    name: str
    ssl: str = ""

    @classmethod
    def parse(cls, text: str, what: str) -> "DatabaseInfo":
        fields = text.split(";")
        if fields[6:] or "".join(fields[5:]).partition("#")[0].strip().lower() not in _TLS_WORDS:
            raise RealmctlError(
                f"{what} has too many fields: the server splits it at every ;, in a password too",
                "give the MySQL user a password with no ; in it. Only ;ssl may follow the database",
            )
        if len(fields) not in (5, 6) or not fields[4].strip():
            raise RealmctlError(f"{what} is not a database address", _DATABASE_FORMS)
        info = cls(*(part if index == 3 else part.strip() for index, part in enumerate(fields)))
        if "#" in info.name + info.ssl:
            raise RealmctlError(
                f"{what} has a # comment, which the server takes as part of the value",
                "move the comment to a line of its own",
            )
        if info.host != ".":
            parse_port(info.port, what)
        elif "/" not in info.port:
            raise RealmctlError(
                f"{what} uses a Windows named pipe, which realmctl cannot open",
                "connect by TCP: start the value with 127.0.0.1;3306;",
            )
        if "\ufffd" in text:
            raise RealmctlError(f"{what} is not UTF-8", "save the file as UTF-8")
        return info

    @property
    def url(self) -> str:
        socket = self.host == "."
        place = "localhost" if socket else join_host(self.host or "localhost", int(self.port))
        query = [f"unix_socket={quote(self.port)}"] if socket else []
        if self.ssl == "ssl":
            # Any TLS option makes PyMySQL insist on TLS; the core checks no certificate either.
            query.append("ssl_check_hostname=false")
        login = f"{quote(self.user, safe='')}:{quote(self.password, safe='')}"
        url = f"mysql+pymysql://{login}@{place}/{quote(self.name, safe='$')}"
        return f"{url}?{'&'.join(query)}" if query else url


def database_url(text: str, what: str) -> str:
    """An SQLAlchemy URL for the PyMySQL driver. SQLite, which the simulator uses, passes as is."""
    if re.match(r"sqlite(\+\w+)?://", text):
        return text
    if not re.match(r"[\w+]+://", text):
        text = DatabaseInfo.parse(text, what).url
    parts = _MYSQL_URL.fullmatch(text)
    if not parts:
        raise RealmctlError(f"{what} is not the URL of a MySQL database", _DATABASE_FORMS)
    port = f":{parse_port(parts['port'], what)}" if parts["port"] else ""
    login = quote(parts["user"] or "", safe="%")
    if parts["password"]:
        # PyMySQL sends a password as Latin-1 and the core sends UTF-8, so spell out those bytes.
        password = unquote(parts["password"].encode(), encoding="latin-1")
        login += f":{quote(password, safe='')}"
    place = f"{parts['host']}{port}/{parts['name']}{parts['query'] or ''}"
    return f"mysql+pymysql://{login}@{place}" if login else f"mysql+pymysql://{place}"


def database_server_url(text: str, what: str) -> str:
    """As `database_url`, for a MySQL server; a database that it names is left out."""
    login, at, place = text.partition("://")[2].rpartition("@")
    address, mark, query = place.partition("?")
    url = database_url(f"mysql://{login}{at}{address.partition('/')[0]}/-", what)
    return url.removesuffix("-") + mark + query


def parse_port(text: str, what: str) -> int:
    if not re.fullmatch(r"[0-9]{1,5}", text) or not 0 < int(text) < 65536:
        raise RealmctlError(f"{what} has no valid port", "a port is a number from 1 to 65535")
    return int(text)


def parse_listen(text: str, what: str) -> tuple[str, int]:
    parts = re.fullmatch(r"(?:\[([0-9a-fA-F:.]+)\]|([\w.-]+)):(\w+)", text)
    if not parts:
        raise RealmctlError(f"{what} is not HOST:PORT", "write 127.0.0.1:3000, or [::1]:3000")
    return parts[1] or parts[2], parse_port(parts[3], what)


def http_url(text: str, what: str) -> str:
    try:
        parts = urlsplit(text)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or " " in text:
        raise RealmctlError(f"{what} is not an HTTP URL", "write http://host:port")
    return text


def service_url(text: str, what: str) -> str:
    """An HTTP URL whose host and port may be shown."""
    if "@" in "".join(urlsplit(http_url(text, what))[2:]):
        raise RealmctlError(
            f"{what} has a password with /, ? or # in it, which would be taken for the address",
            "write those as %2F, %3F and %23",
        )
    return text


def shown_url(url: str) -> str:
    """Without its login and query, for a log or a message."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def join_host(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def local_host(bound_host: str) -> str:
    """Where this machine reaches something that listens on `bound_host`."""
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(bound_host, bound_host)


def local_url(bound_host: str, port: int) -> str:
    return f"http://{join_host(local_host(bound_host), port)}"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
