"""What a route is given: the studio, and the results that a page names."""

from pathlib import Path
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from vidanimator.engine.store.entries import Entry
from vidanimator.server.session.interim import Result
from vidanimator.server.session.studio import Studio


async def _studio(request: Request) -> Studio:
    return request.app.state.studio


Open = Annotated[Studio, Depends(_studio)]


def offered(studio: Studio, key: str, *names: str) -> Result:
    """A key only picks among the results that were announced, and is never part of a path."""
    for name in names:
        if entry := studio.offered.get((name, key)):
            return entry
    raise HTTPException(404, "That result is not of this project.")


def offered_file(studio: Studio, key: str, name: str, file: str) -> Path:
    """A file that the result's task wrote."""
    entry = offered(studio, key, name)
    assert isinstance(entry, Entry)
    return entry.folder / file
