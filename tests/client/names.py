"""Players' names, which the server gives only when asked."""

from tests.client.opcodes import Op
from tests.client.packets import pack


class Names:
    def __init__(self, connection):
        self._connection, self._known = connection, {}
        connection.on(Op.SMSG_NAME_QUERY_RESPONSE, self._learn)

    def get(self, guid):
        """None until the server has answered, and empty for a character that is no more."""
        if guid not in self._known:
            self._known[guid] = None
            self._connection.send(Op.CMSG_NAME_QUERY, pack("Q", guid))
        return self._known[guid]

    def of(self, guid):
        self._connection.until(lambda: self.get(guid) is not None, what=f"the name of {guid}")
        return self._known[guid]

    def _learn(self, packet):
        guid, unknown = packet.packed_guid(), packet.one("B")
        self._known[guid] = "" if unknown else packet.string()
