"""PyMySQL's connection, less the 40 ms that each spends on loading certificates that it ignores."""

import ssl
from typing import Any

import pymysql


class MysqlConnection(pymysql.Connection):
    def _create_ssl_ctx(self, options: Any) -> Any:
        """With no TLS option in the address, PyMySQL encrypts if it can and verifies nothing."""
        if options != {}:
            return super()._create_ssl_ctx(options)  # type: ignore[misc]
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        return context
