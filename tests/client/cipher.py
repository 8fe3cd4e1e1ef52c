"""The cipher of packet headers: RC4 without its first 1,024 bytes, keyed apart for each way."""

import hmac

FROM_SERVER = bytes.fromhex("CC98AE04E897EACA12DDC09342915357")
TO_SERVER = bytes.fromhex("C2B3723CC6AED9B5343C53EE2F4367CE")


def _key_stream(key):
    box, j = list(range(256)), 0
    for i in range(256):
        j = (j + box[i] + key[i % len(key)]) % 256
        box[i], box[j] = box[j], box[i]
    i = j = 0
    while True:
        i = (i + 1) % 256
        j = (j + box[i]) % 256
        box[i], box[j] = box[j], box[i]
        yield box[(box[i] + box[j]) % 256]


def header_cipher(way, session_key):
    """A function that enciphers or deciphers the next bytes of that way's headers."""
    stream = _key_stream(hmac.digest(way, session_key, "sha1"))

    def apply(data):
        return bytes(byte ^ next(stream) for byte in data)

    apply(bytes(1024))
    return apply
