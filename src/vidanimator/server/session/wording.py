"""The pipeline's messages as the page shows them: they name its controls and the user's files, and never a key."""

import re
from pathlib import Path

from vidanimator.conf.schema.project import READERS
from vidanimator.server.session.inputs.media import MEDIA

# Whole messages, by a pattern that finds them. An empty one is not shown, since the page shows the same itself.
_REWORDED = {
    r".*video\.person chooses another\.": "",
    r".*video\.clip names another\.": "",
    r"(.*) is a mesh with no animation.*": r"\1 has no animation; drop a mesh on the character's side.",
    r"cast\.\d+\.person .*": "Someone in the cast is not in the video; choose them in the top bar, and remove them.",
    r"In the video's own picture .*": "With the scene My video, Mirror, Loop and In place must be off.",
    r"motion\.loop would take a cast .*": "A cast cannot loop.",
    r"\S+\.person points at .*, but nobody was found there in (.*?);.*": r"The chosen person was not found in \1.",
    r"(The chosen person is not in .*), though someone else is;.*": r"\1.",
    r".*scene\.option is video, which needs .*": "The scene My video needs a video; first choose another in Results.",
    r"The project has both cast and clips;.*": "A project has several people or several clips, and not both.",
    r"\S+\.person is \d+, but this part of (.*) shows .*": r"The chosen person is not in this part of \1.",
    r"(.*)(?: \(|, so )character\.up=.*; set them if wrong\.": r"\1. Turn it if it is wrong.",
    r"The \w+ output needs (.*), or leave \w+ out\.": r"It needs \1, and start the studio again.",
    r"\d+ of the \d+ positions in .* are not vertices of this mesh;.*": "Its vertices are not on this mesh.",
    r"The weight patch for \w+ selects nothing.*": "It selects no vertex of this mesh.",
    r"The joint patch for \w+ puts it far outside the mesh;.*": "It puts the joint far outside this mesh.",
    r".*[/\\](.*) is not a NumPy array of numbers;.*": r"Its selection, \1, is missing or damaged.",
}
# For a key: what the page calls it, and what to do where a message's remedy names it.
_CONTROLS = {
    "video.start": ("the trim's start", "trim the clip in Upload"),
    "video.end": ("the trim's end", "trim the clip in Upload"),
    "video.person": ("the chosen person", "choose someone else in Upload"),
    "video.joints": ("the list of joints", "export it again with the usual names and order of joints"),
    "character.up": ("its up axis", "turn it in Upload"),
    "character.forward": ("its forward axis", "turn it in Upload"),
    "character.base": ("the base's height", "Adjust, in Upload, changes that"),
    "character.keep": ("the objects to keep", "Adjust, in Upload, changes that"),
    "character.leave_out": ("the objects left out", "Adjust, in Upload, changes that"),
    "character.bones": ("the list of bones", "correct its Bones in Upload, or make a new rig there"),
    "export.names": ("the bones' names", "choose Standard names, or make a new rig in Upload"),
    "export.root_motion": ("root motion", "switch off Root motion, or make a new rig in Upload"),
    "motion.speed": ("the speed", "raise Speed in Transfer"),
    "camera.yaw": ("the camera's angle", "change the camera's Angle"),
    "scene.option": ("the scene", "choose another scene in Results"),
    "render.aspect": ("this shape", "choose another shape"),
}
_NO_CONTROL = ("a setting", "that is set in the project file")
_KEY = re.compile(rf"(?<![\w./\\-])({'|'.join(re.escape(key) for key in READERS if '.' in key)}|--[a-z-]+)\b(=\S+)?")
_UPLOAD_FOLDER = rf"[/\\]({MEDIA}[/\\][^/\\]+[/\\])?"  # of no use to someone who knows a file by its name


def for_the_page(message: str, folder: Path | None = None) -> str:
    """`folder` is the project's."""
    if folder:
        message = re.sub(re.escape(str(folder)) + _UPLOAD_FOLDER, "", message)
    for pattern, reworded in _REWORDED.items():
        if found := re.fullmatch(pattern, message):
            return found.expand(reworded)
    fault, _, remedy = message.rpartition("; ")
    if fault and (key := _KEY.search(remedy)):
        message = f"{fault}; {_CONTROLS.get(key[1], _NO_CONTROL)[1]}."
    named = _KEY.sub(lambda key: _CONTROLS.get(key[1], _NO_CONTROL)[0], message)
    return named[0].upper() + named[1:] if _KEY.match(message) else named
