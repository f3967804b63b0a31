"""128-bit digests of bytes, files and plain data. XXH3 reads at the speed of the disk."""

import hashlib
import json
from pathlib import Path

import xxhash


def digest_bytes(data: bytes) -> str:
    return xxhash.xxh3_128_hexdigest(data)


def digest_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()


def digest_json(data: object) -> str:
    return digest_bytes(json.dumps(data, sort_keys=True).encode())
