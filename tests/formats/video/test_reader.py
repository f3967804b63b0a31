import struct
import wave
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

from vidanimator.errors import InputError
from vidanimator.formats.video.reader import clip_span, probe_video, read_frames, read_pixels
from vidanimator.formats.video.writer import MP4, WEBM, write_mp4, write_video
from vidanimator.sample_files import SAMPLE_VIDEO

CODEC_OPTIONS = {".mov": {"x265-params": "log-level=0"}, ".h264": {"bf": "0"}}


def picture(time, width, height):
    """Its left half's grey tells the time, and its top right corner is red."""
    pixels = np.zeros((height, width, 3), np.uint8)
    pixels[:, : width // 2] = min(round(100 * time), 255)
    pixels[: height // 2, width // 2 :] = (255, 0, 0)
    return pixels


def write(path, codec="libx264", pixels="yuv420p", fps=30, times=None, size=(64, 48), rotation=0, options=None):
    times = np.arange(round(2 * fps)) / float(fps) if times is None else times
    with av.open(str(path), "w", format="mp4" if path.suffix == ".MP4" else None, options=options or {}) as file:
        stream = file.add_stream(codec, fps, options=CODEC_OPTIONS.get(path.suffix, {}))
        stream.width, stream.height = size[::-1] if rotation % 180 else size
        stream.pix_fmt = pixels
        if rotation:
            stream.set_display_rotation(rotation)
        for time in times:
            frame = av.VideoFrame.from_ndarray(np.rot90(picture(time, *size), -rotation // 90).copy(), format="rgb24")
            frame.pts, frame.time_base = round(time * fps), 1 / Fraction(fps)
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    return path


def assert_shown_as_written(path, start=0.0, end=2.0, count=60, size=(64, 48), grey=8):
    frames = list(read_frames(path, start, end))
    assert len(frames) == count
    for time, image in frames:
        assert image.size == size
        assert np.asarray(image)[10:30, 5:20].mean() == pytest.approx(100 * time, abs=grey)
        assert image.getpixel((size[0] - 8, 8))[0] > 200 > image.getpixel((size[0] - 8, size[1] - 8))[0]


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("舞蹈 (1).MP4", {}),
        ("a.mov", {"codec": "libx265", "pixels": "yuv420p10le"}),
        ("a.webm", {"codec": "libvpx-vp9", "options": {"live": "1"}}),
        ("a.mkv", {"pixels": "yuv444p", "size": (65, 47)}),
        ("a.avi", {"codec": "mpeg4"}),
        ("h264.avi", {}),
        ("a.ts", {}),
        ("a.mp4", {"rotation": 90}),
        ("a.mp4", {"rotation": 180}),
        ("a.mp4", {"rotation": 270}),
    ],
)
def test_every_container_and_rotation_shows_the_same_frames(tmp_path, name, settings):
    path, size = write(tmp_path / name, **settings), settings.get("size", (64, 48))
    info = probe_video(path)
    assert (info.width, info.height) == size
    assert info.duration == pytest.approx(2, abs=1 / 30)
    assert_shown_as_written(path, size=size)
    assert_shown_as_written(path, 0.99, 1.49, 15, size)


@pytest.mark.parametrize("matrix", [(-1, 0, 0, 1), (1, 0, 0, -1), (0, 1, 1, 0), (0, -1, -1, 0)])
def test_a_display_matrix_that_mirrors_moves_each_point_as_it_says(tmp_path, matrix):
    data, (a, b, c, d) = bytearray(write(tmp_path / "a.mp4", times=[0, 1 / 30]).read_bytes()), matrix
    struct.pack_into(">5i", data, data.index(b"tkhd") + 44, *(value << 16 for value in (a, b, 0, c, d)))
    (tmp_path / "a.mp4").write_bytes(data)
    image, info = next(read_frames(tmp_path / "a.mp4", 0, 1))[1], probe_video(tmp_path / "a.mp4")
    assert image.size == (info.width, info.height) == ((64, 48) if a else (48, 64))
    red = np.argwhere(np.asarray(image)[..., 0] > 128).mean(axis=0)[::-1] + 0.5 - np.divide(image.size, 2)
    assert red == pytest.approx(np.array([16, -12]) @ [[a, b], [c, d]], abs=0.5)


def test_frames_of_another_size_are_fitted_into_the_first_one_s(tmp_path):
    sizes = [(64, 48), (32, 24), (96, 144)]
    parts = [write(tmp_path / "a.h264", times=np.arange(10) / 30, size=size).read_bytes() for size in sizes]
    (tmp_path / "a.h264").write_bytes(b"".join(parts))
    with av.open(tmp_path / "a.h264") as bare, av.open(path := tmp_path / "call.ts", "w") as file:
        stream = file.add_stream_from_template(bare.streams.video[0])
        for index, packet in enumerate(packet for packet in bare.demux() if packet.size):
            packet.stream, packet.time_base, packet.pts, packet.dts = stream, Fraction(1, 30), index, index
            file.mux(packet)
    red = [np.asarray(image)[..., 0] > 128 for _, image in read_frames(path, 0, 9)]
    assert {each.shape for each in red} == {(48, 64)}
    assert [np.flatnonzero(red[index][8])[[0, -1]].tolist() for index in (5, 15, 25)] == [[32, 63], [32, 63], [32, 47]]


# BT.2408 gives the signals of 18% grey (26 cd/m²) and of white. The third is a pure BT.709 red.
@pytest.mark.parametrize(
    ("transfer", "grey", "white", "red"),
    [("arib-std-b67", 0.38, 0.75, (0.609, 0.252, 0.139)), ("smpte2084", 0.38, 0.58, (0.533, 0.326, 0.220))],
)
def test_hdr_is_shown_in_ordinary_colours_with_room_for_highlights(tmp_path, transfer, grey, white, red):
    bars = np.array([[(grey,) * 3, (white,) * 3, (0.9,) * 3, red]]).repeat(16, axis=0).repeat(16, axis=1)
    frame = av.VideoFrame.from_ndarray(np.rint(255 * bars).astype(np.uint8), format="rgb24")
    tags = {"color_trc": transfer, "color_primaries": "bt2020", "colorspace": "bt2020nc", "qp": "0"}
    with av.open(tmp_path / "a.mp4", "w") as file:
        stream = file.add_stream("libx264", 30, options=tags, width=64, height=16, pix_fmt="yuv420p10le")
        file.mux(stream.encode(frame.reformat(format="yuv420p10le", dst_colorspace="BT2020")) + stream.encode())
    grey, white, lamp, red = np.asarray(next(read_frames(tmp_path / "a.mp4", 0, 1))[1], int)[8, 8::16]
    assert grey == pytest.approx([255 * (26 / 203) ** (1 / 2.4)] * 3, abs=5)
    assert white.min() > 220 and lamp.min() > white.max() + 10
    assert red[0] > 190 and red[1:].max() < 40


@pytest.mark.parametrize("encoding", [MP4, WEBM])
def test_no_tag_of_the_source_follows_its_sound(tmp_path, encoding):
    with av.open(source := tmp_path / "a.mkv", "w") as file:
        stream = file.add_stream("aac", 48_000)
        for tags in file.metadata, stream.metadata:
            tags.update(location="+48.8577+002.295/", artist="private", title="private")
        frame = av.AudioFrame.from_ndarray(np.zeros((2, 4800), np.float32), "fltp", "stereo")
        frame.sample_rate = 48_000
        file.mux(stream.encode(frame) + stream.encode())
    write_video(encoding, [picture(0, 64, 48)] * 3, 30, tmp_path / "out", source)
    with av.open(tmp_path / "out") as written:
        found = str([written.metadata, written.streams.video[0].metadata, written.streams.audio[0].metadata])
    assert b"private" in source.read_bytes() and "private" not in found and "48.85" not in found


def test_4k_frames_are_scaled_down(tmp_path):
    path = write(tmp_path / "a.mp4", codec="mpeg4", times=[0, 1 / 30], size=(3840, 2160))
    assert probe_video(path).width == 3840
    assert [image.size for _, image in read_frames(path, 0, 1)] == [(1920, 1080)] * 2


def test_a_gif(tmp_path):
    first, *rest = (Image.fromarray(picture(index / 10, 64, 48)) for index in range(20))
    first.save(tmp_path / "a.gif", append_images=rest, duration=100)
    assert probe_video(tmp_path / "a.gif").duration == pytest.approx(2)
    assert_shown_as_written(tmp_path / "a.gif", count=20)
    assert_shown_as_written(tmp_path / "a.gif", 1.0, 2.0, 10)


@pytest.mark.parametrize(("fps", "kept"), [(24, 48), (Fraction(30000, 1001), 60), (60, 60), (120, 60)])
def test_every_rate_lasts_as_long_and_fast_ones_are_thinned(tmp_path, fps, kept):
    path = write(tmp_path / "a.mp4", fps=fps)
    assert probe_video(path).duration == pytest.approx(2, abs=0.01)
    assert len(list(read_frames(path, 0, 2, least_step=1 / 36))) == kept


def test_a_variable_rate_keeps_each_frame_s_own_time(tmp_path):
    path = write(tmp_path / "a.mp4", fps=60, times=[*np.arange(0, 1, 0.1), *np.arange(60, 120) / 60])
    assert probe_video(path).duration == pytest.approx(2, abs=1 / 30)
    assert_shown_as_written(path, count=70)


def test_an_overlong_clip_is_refused_until_it_is_trimmed(tmp_path):
    path = write(tmp_path / "a.mp4", fps=1, times=np.arange(700))
    info = probe_video(path)
    with pytest.raises(InputError, match=r"700 s, and the limit is 600 s; trim"):
        clip_span(path, info, None, None)
    assert clip_span(path, info, 200, 900) == (200, 700)
    with pytest.raises(InputError, match=r"video\.start is 800"):
        clip_span(path, info, 800, None)


@pytest.mark.parametrize(("name", "options"), [("a.mp4", {}), ("a.mp4", {"movflags": "faststart"}), ("a.mkv", {})])
def test_a_cut_off_download_is_refused(tmp_path, name, options):
    path = write(tmp_path / name, codec="mpeg4", times=np.arange(300) / 30, options=options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match="cut off"):
        probe_video(path)


def test_files_that_are_not_videos_are_refused(tmp_path):
    with wave.open(str(tmp_path / "song.wav"), "wb") as song:
        song.setparams((1, 2, 8000, 0, "NONE", ""))
        song.writeframes(bytes(16000))
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "notes.txt").write_text("Not a video.\n" * 500)
    (tmp_path / "list.mp4").write_text(f"ffconcat version 1.0\nfile {write(tmp_path / 'a.mp4').name}\n")
    Image.new("RGB", (64, 48)).save(tmp_path / "photo.jpg")
    Image.new("RGB", (64, 48)).save(tmp_path / "still.gif")
    faults = {"song.wav": "no picture", "empty.mp4": "empty", "gone.mp4": "exists", "still.gif": "single picture"}
    for name, fault in (faults | dict.fromkeys(["notes.txt", "list.mp4", "photo.jpg"], "not a video")).items():
        with pytest.raises(InputError, match=f"{name} .*{fault}"):
            probe_video(tmp_path / name)


def test_tags_that_are_not_utf8_lose_neither_picture_nor_sound(tmp_path):
    (video := tmp_path / "old.mp4").write_bytes(SAMPLE_VIDEO.read_bytes().replace(b"VideoHandler", b"Vid\xe9oHandler"))
    write_mp4((np.array(image) for _, image in read_frames(video, 0, 0.2)), 30, tmp_path / "new.mp4", video)
    with av.open(tmp_path / "new.mp4") as written:
        assert written.streams.video[0].frames == 6 and written.streams.audio


def test_a_damaged_stretch_is_left_out_with_one_warning(tmp_path, listener):
    whole = sum(1 for _ in read_pixels(SAMPLE_VIDEO, 0, np.inf, reporter=listener))
    assert listener.warnings == []
    content = bytearray(SAMPLE_VIDEO.read_bytes())
    content[len(content) // 2 : len(content) // 2 + 30_000] = bytes(30_000)
    (video := tmp_path / "hole.mp4").write_bytes(content)
    assert whole / 2 < sum(1 for _ in read_pixels(video, 0, np.inf, reporter=listener)) < whole
    assert len(listener.warnings) == 1 and "damaged" in listener.warnings[0]
