"""A server's configuration files, as the set-up commands find them."""

CONF = """\
[worldserver]
LoginDatabaseInfo     = "127.0.0.1;3306;acore;dbsecret;acore_auth"
CharacterDatabaseInfo = "127.0.0.1;3306;acore;dbsecret;acore_characters"
WorldDatabaseInfo     = "127.0.0.1;3306;acore;dbsecret;acore_world"
"""

COMPOSE = """\
services:
  ac-database:
    image: mysql:8.4
    ports:
      - ${DOCKER_DB_EXTERNAL_PORT:-3306}:3306
  ac-db-import:
    image: import
  ac-worldserver:
    image: worldserver
    env_file: ${DOCKER_AC_ENV_FILE:-server.env}
    environment:
      AC_LOGIN_DATABASE_INFO: "ac-database;3306;root;${DOCKER_DB_ROOT_PASSWORD:-password};auth"
      AC_CHARACTER_DATABASE_INFO: "ac-database;3306;root;${DOCKER_DB_ROOT_PASSWORD:-password};chars"
    ports:
      - ${DOCKER_SOAP_EXTERNAL_PORT:-7878}:7878
    volumes:
      - ${DOCKER_VOL_ETC:-./env/dist/etc}:/azerothcore/env/dist/etc
      - client-data:/azerothcore/env/dist/data/:ro
"""

SAVED_AS = {
    "clean": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "no final newline": lambda text: text.rstrip("\n").encode(),
    "blank lines": lambda text: text.replace("\n", "\n\n").encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "old code page": lambda text: f"# für Müller…\n{text}".encode("cp1252"),
}


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
