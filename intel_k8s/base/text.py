"""Turning the bytes of a file that someone saved into text."""

import json


def decode_text(data: bytes, errors: str = "strict") -> str:
    """Decode UTF-8, UTF-16 or UTF-32, as JSON and YAML tell them apart, and drop the byte order mark."""
    return data.decode(json.detect_encoding(data), errors)
