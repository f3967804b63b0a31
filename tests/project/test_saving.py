import pytest

from vidanimator.project.saving import dump, load, set_key


@pytest.mark.parametrize(
    ("before", "key", "value", "after"),
    [
        ("video: a.mp4", "video.end", 2, "video: {path: a.mp4, end: 2}"),
        ("video: a.mp4", "video.end", None, "video: a.mp4"),
        ("video: a.mp4", "video.path", "b.mp4", "video: b.mp4"),
        ("Video:\n  End: 1\n  path: a.mp4", "video.end", 2, "Video:\n  End: 2\n  path: a.mp4"),
        ("motion.fps: 24", "motion.fps", 12, "motion.fps: 12"),
        ("device: cpu\nmotion: {loop: true}", "motion.loop", None, "device: cpu"),
        ("scene: room.glb", "scene.scale", 2, "scene: {path: room.glb, scale: 2}"),
        ("patches: []", "camera.option", "orbit", "camera: orbit\npatches: []"),
        ("character: fox", "character.up", "z", "character: fox\ncharacter.up: z"),
    ],
)
def test_a_key_is_set_as_the_file_spells_it(tmp_path, before, key, value, after):
    (tmp_path / "character").mkdir()
    (tmp_path / "character" / "fox.yaml").touch()
    set_key(document := load(before), key, value, tmp_path)
    assert dump(document) == after + "\n"
