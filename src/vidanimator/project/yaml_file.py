"""Reading a user's YAML file, with every value as text."""

from itertools import takewhile
from pathlib import Path
from typing import Any

import yaml
from yaml.reader import Reader

from vidanimator.errors import InputError

MAX_BYTES = 4 << 20
MAX_VALUES = 500_000  # once its aliases are written out


class _TextLoader(yaml.BaseLoader):
    """Leaves every value as text for its key's reader, so that `note: no` and `time: 010` mean what they say."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping, seen = super().construct_mapping(node, deep), set()
        for key, _ in node.value:
            if key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
            seen.add(key.value)
        return mapping


def read_yaml(path: Path, remedy: str) -> tuple[dict[str, Any], list[str]]:
    """The file's mapping, and the comments above it."""
    return parse_yaml(read_yaml_bytes(path, remedy), path, remedy)


def read_yaml_bytes(path: Path, remedy: str) -> bytes:
    if not path.is_file():
        raise InputError(f"{path} {'is not a file' if path.exists() else 'does not exist'}; {remedy}.")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than a project may be ({MAX_BYTES >> 20} MB); {remedy}.")
    return path.read_bytes()


def parse_yaml(content: bytes, path: Path, remedy: str) -> tuple[dict[str, Any], list[str]]:
    try:
        data = yaml.load(content, _TextLoader)
        if _size(data, {}) > MAX_VALUES:
            raise InputError(f"{path} holds over {MAX_VALUES:,} values, its aliases counted; use fewer.")
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = "indent with spaces" if "'\\t'" in str(error.problem) else "correct it"
        if "\N{NO-BREAK SPACE}".encode() in content:
            hint = "the file has non-breaking spaces, as text from a web page does, so type them again"
        if "double-quoted" in str(error.context):
            hint = "write a path with / or in single quotes"
        if "'{'" in str(error.problem):
            hint = "inside braces or brackets, put a reference in quotes, as '${video.end}'"
        raise InputError(f"{path} is not valid YAML at line {line} ({error.problem!s:.100}); {hint}.") from None
    except yaml.YAMLError:
        raise InputError(f"{path} is not UTF-8 text; {remedy}, saved as UTF-8.") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply; {remedy}.") from None
    if not isinstance(data, dict):
        raise InputError(f"{path} {'holds no keys' if data else 'is empty'}; {remedy}.")
    return data, header_comments(yaml_text(content))


def header_comments(text: str) -> list[str]:
    return list(takewhile(lambda line: line.startswith("#"), filter(None, map(str.strip, text.splitlines()))))


def yaml_text(content: bytes) -> str:
    """Of a file that `parse_yaml` has accepted, in the encoding that YAML's rules give it."""
    return Reader(content).prefix(len(content)).removeprefix("\ufeff").removesuffix("\0")


def _size(value: Any, known: dict[int, int]) -> int:
    if isinstance(value, dict | list) and id(value) not in known:
        known[id(value)] = sum(_size(item, known) for item in (value.values() if isinstance(value, dict) else value))
    return 1 + known.get(id(value), 0)
