from unittest.mock import Mock

from tests.rigging.kept.artists import artists_file
from vidanimator.project.load import project_from_file
from vidanimator.server.session.inputs import source


def change(client, **values):
    client.ask("PATCH", "settings", json={"label": "Change", "values": values})
    return client.settled()


def test_an_animated_model_is_a_source_and_its_bones_can_be_corrected(empty, monkeypatch):
    monkeypatch.setattr(source, "read_animation", reading := Mock(wraps=source.read_animation))
    for slot in "video", "character":
        assert empty.upload(slot, "rig.glb", artists_file()).is_success
    state = empty.settled()
    assert (state["source"]["animations"], state["source"]["animation"]) == (["Nod"], "Nod")
    assert reading.call_count == 1
    assert "forearm_twist.L" in empty.ask("GET", f"bones/{state['results']['own_rig']}")
    state = change(empty, **{"character.bones": {"LeftToeBase": "none"}, "video.clip": "Nod"})
    roles = empty.ask("GET", f"roles/{state['results']['bound']}")
    assert roles["Head"] == "mixamorig:Head" and "LeftToeBase" not in roles
    empty.post("samples/video/idle")
    empty.settled()
    assert project_from_file(empty.file).video.clip is None
