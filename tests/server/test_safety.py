"""Every request here goes to the server that the test has started, and every file is the test's own."""

import http.client
import json
import shutil
from urllib.parse import quote

import pytest

from tests.server.projects import files_in, textured_pyramid, write_motion, zipped
from vidanimator.listening import listen
from vidanimator.sample_files import SAMPLE_VIDEO
from vidanimator.server.guard import MESSAGE_LIMIT
from vidanimator.server.session.inputs import unpacking

SECRET = "not the studio's to read"


def raw(client, method, target, headers=()):
    """A request as it is written: httpx would tidy the path and put the length right."""
    connection = http.client.HTTPConnection("127.0.0.1", client.http.base_url.port, timeout=60)
    try:
        connection.request(method, target, headers=dict(headers))
        reply = connection.getresponse()
        return reply.status, reply.read().decode()
    finally:
        connection.close()


def test_listens_on_loopback_only():
    with listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_a_foreign_host_or_origin_is_refused(empty, folder):
    port = empty.http.base_url.port
    for headers in [
        {"Host": f"studio.example:{port}"},
        {"Host": f"127.0.0.1.studio.example:{port}"},
        {"Host": f"studio.example:{port}", "Origin": f"http://studio.example:{port}"},
        {"Origin": "https://studio.example"},
        {"Origin": f"http://127.0.0.1:{port + 1}"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ]:
        assert empty.http.get("state", headers=headers).status_code == 403, headers
        assert empty.http.post("samples/character/flower", headers=headers).status_code == 403, headers
    assert not files_in(folder)
    own = {"Host": f"localhost:{port}", "Origin": f"http://localhost:{port}", "Sec-Fetch-Site": "same-origin"}
    assert empty.http.get("state", headers=own).status_code == 200


def test_the_page_cannot_be_framed_or_load_from_elsewhere(empty):
    policy = empty.http.get(empty.address).headers["Content-Security-Policy"]
    assert {"default-src 'self' blob: data:", "script-src 'self'", "frame-ancestors 'none'"} == set(policy.split("; "))


def test_no_route_reads_outside_the_project(dancer, tmp_path):
    (secret := tmp_path / "secret.txt").write_text(SECRET)
    climb = "../" * 20 + secret.relative_to(secret.anchor).as_posix()
    routes = ["source", "preview", "motion", "model", "downloads/glb", "downloads", "samples/video"]
    for prefix in "", *(f"/api/{route}" for route in routes):
        for path in climb, quote(climb, safe=""), climb.replace("..", "%2e%2e"), secret.as_posix(), "../app.py":
            status, body = raw(dancer, "GET", f"{prefix}/{path}")
            assert status == 404 and SECRET not in body, (prefix, path)


def test_the_page_cannot_name_a_file(dancer, folder, tmp_path):
    before, path = files_in(folder), str(tmp_path / "a.glb")
    patch = {"kind": "weight", "part": "Head", "vertices": str(tmp_path / "a.npy")}
    named = [{key: path} for key in ("video", "character.path", "artifacts", "scene", "capture.model_dir")]
    for values in *named, {"scene": {"path": path}}, {"patches": [patch]}:
        reply = dancer.http.patch("settings", json={"label": "", "values": values})
        assert "cannot be set from the studio" in reply.json()["message"], values
    assert dancer.http.post("edits/motion", json={"patch": patch}).status_code == 422
    assert files_in(folder) == before


@pytest.mark.parametrize("name", ["../../../up.bvh", "..\\..\\..\\up.bvh", "{}/up.bvh"])
def test_an_uploads_name_cannot_place_it(empty, folder, tmp_path, name):
    content = write_motion(tmp_path / "dance.bvh").read_bytes()
    assert empty.upload("video", name.format(tmp_path), content).json()["source"]["name"] == "up.bvh"
    assert [file.parent.parent for file in tmp_path.rglob("up.bvh")] == [folder / "media"]


@pytest.mark.parametrize("entry", ["../../../out.txt", "a/../../../../out.txt", "..\\..\\..\\out.txt", "{}/out.txt"])
def test_a_zip_entry_cannot_leave_its_folder(empty, tmp_path, entry):
    reply = empty.upload("character", "hero.zip", zipped(textured_pyramid() | {entry.format(tmp_path): b"out"}))
    assert reply.status_code == 400 and "An entry of hero.zip points outside it" in reply.json()["message"]
    assert not files_in(tmp_path)


@pytest.mark.parametrize("texture", ["../../../private.png", "{}/private.png"])
def test_a_mesh_cannot_bring_in_a_file_from_outside(empty, folder, tmp_path, texture):
    files = textured_pyramid(texture.format(tmp_path))
    (tmp_path / "private.png").write_bytes(files.pop("red.png"))
    reply = empty.upload("character", "hero.zip", zipped(files))
    assert reply.status_code == 400 and "private.png, which lies outside the upload" in reply.json()["message"]
    assert not files_in(folder)


def test_a_gltf_cannot_bring_in_a_file_from_outside(empty, tmp_path):
    (tmp_path / "private.bin").write_bytes(bytes(36))
    scene = {"asset": {"version": "2.0"}, "buffers": [{"uri": "../../../private.bin", "byteLength": 36}]}
    scene["bufferViews"] = [{"buffer": 0, "byteLength": 36}]
    scene["accessors"] = [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}]
    scene |= {"nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]}
    reply = empty.upload("character", "hero.gltf", json.dumps(scene).encode())
    assert "private.bin, which lies outside the upload" in reply.json()["message"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("clip.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:8\n#EXTINF:8,\n{}\n#EXT-X-ENDLIST\n"),
        ("clip.mp4", "ffconcat version 1.0\nfile '{}'\n"),
    ],
)
def test_a_playlist_cannot_bring_in_a_video_from_outside(empty, folder, tmp_path, name, text):
    private = shutil.copy(SAMPLE_VIDEO, tmp_path / "private.mp4")
    assert empty.upload("video", name, text.format(private).encode()).status_code == 400
    assert not files_in(folder)


def test_a_request_past_its_limit_is_refused_before_it_is_sent(empty, folder):
    stated = empty.ask("GET", "catalogue")["upload_limit"]
    status, body = raw(empty, "PUT", "/api/uploads/video?name=a.mp4", {"Content-Length": stated + 1})
    assert status == 413 and "2048 MiB" in body
    assert raw(empty, "POST", "/api/edits/weights", {"Content-Length": MESSAGE_LIMIT + 1})[0] == 413
    assert raw(empty, "PUT", "/api/uploads/video?name=a.mp4", {"Transfer-Encoding": "chunked"})[0] == 411
    assert not files_in(folder)


def test_a_zip_is_measured_by_what_it_holds(empty, folder, monkeypatch):
    monkeypatch.setattr(unpacking, "UPLOAD_LIMIT", 100_000)
    for filling in {"zeros": bytes(100_000)}, dict.fromkeys(map(str, range(unpacking.MOST_ENTRIES)), b""):
        reply = empty.upload("character", "hero.zip", zipped(textured_pyramid() | filling))
        assert "GiB in hero.zip" in reply.json()["message"]
    assert not files_in(folder)
