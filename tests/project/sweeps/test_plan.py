import pytest

from vidanimator.engine.batch.jobs import Runner
from vidanimator.errors import InputError
from vidanimator.project.output.folder import OutputFolder
from vidanimator.project.sweeps.plan import read_sweep

CLIPS = ["${x}.mp4", "B.MP4", "a,b.mp4", "take=2.mov", "舞蹈 (1).mp4"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    clips = [f"clips/{name}" for name in (*CLIPS, "notes.txt", "._B.MP4")]
    for name in (*clips, "cast/a.obj", "cast/a.mtl", "cast/b.glb"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "p.yaml").write_text("video: clips/B.MP4\ncharacter: cast/a.obj\npolish: {arms: false}\n")
    return tmp_path


@pytest.fixture
def sweep(folder):
    return lambda *overrides, file="p.yaml": read_sweep(folder / file, overrides, folder / "out")


def tried(sweep):
    return [value for each in sweep.combinations for value in each.values.values()]


@pytest.mark.parametrize(
    ("override", "expected"),
    [
        ("motion.fps=24,30,24.0", ["24", "30"]),
        ("motion.fps=range(24,61,12)", ["24", "36", "48", "60"]),
        ("video.start=range(0,0.3,0.1)", ["0", "0.1", "0.2"]),
        ("motion.fps=sort(30,12)", ["12", "30"]),
        ("Motion.In_Place=true, no", ["true", "false"]),
        ("polish=choice(default,none)", ["default", "none"]),
        ("camera=glob(*,exclude=f*)", ["dolly", "orbit"]),
        ("character.up=y,-y", ["y", "-y"]),
        ("render.aspect=16:9,square", ["landscape", "square"]),
        ("outputs=[glb],[glb,bvh]", ["[glb]", "[glb, bvh]"]),
        ("video=clips/*", [f"clips/{name}" for name in CLIPS]),
        ("video.path=glob(clips/*.mp4)", [f"clips/{name}" for name in CLIPS if "mov" not in name]),
        ("video=clips/*.mov", ["clips/take=2.mov"]),
        ("video='clips/a,b.mp4', clips/舞蹈 (1).mp4", ["clips/a,b.mp4", "clips/舞蹈 (1).mp4"]),
        ("video=[clips/${x}.mp4,clips/take=2.mov]", ["clips/${x}.mp4", "clips/take=2.mov"]),
        ("character=cast", ["cast/a.obj", "cast/b.glb"]),
        ("video=clips/a,b.mp4", []),
        ("outputs=[glb,bvh]", []),
    ],
)
def test_the_grammar(sweep, override, expected):
    assert tried(sweep(override)) == expected


def test_values_reach_the_projects(sweep):
    patch = "{kind:pose,time:1,joint:Head,rotate:[0,20,0],note:'a, b'}"
    jobs = sweep("polish=default,none", f"patches=[],[{patch}]", "motion.fps=12").combinations
    seen = [(job.project.polish.arms, [each.note for each in job.project.patches]) for job in jobs]
    assert seen == [(True, []), (True, ["a, b"]), (False, []), (False, ["a, b"])]
    assert {job.project.motion.fps for job in jobs} == {12} and len({job.name for job in jobs}) == 4


def test_a_file_means_what_the_command_does_and_yields_to_it(sweep, folder):
    (folder / "sweeps").mkdir()
    (folder / "sweeps/s.yaml").write_text(
        "project: ../p.yaml\noutputs: [glb]\nrunner: {address: 'tcp://127.0.0.1:1'}\n"
        "sweep:\n  character: [../cast/*]\n  motion: {fps: 'range(10,30,10)'}\n"
    )
    written = sweep(file="sweeps/s.yaml")
    assert written.combinations == sweep("character=cast/*", "motion.fps=10,20", "outputs=[glb]").combinations
    assert written.runner == Runner("dask", None, "tcp://127.0.0.1:1")
    changed = sweep("character.path=cast/b.glb", "runner.workers=3", "runner=joblib", file="sweeps/s.yaml")
    assert (tried(changed), changed.runner) == (["10", "20"], Runner("joblib", 3, None))


def test_a_job_keeps_its_name_as_a_glob_grows_and_results_are_not_inputs(sweep, folder):
    [before] = sweep("video=**/*.mov").combinations
    (folder / "out" / before.name).mkdir(parents=True)
    for name in "clips/new.mov", f"out/{before.name}/video.mov":
        (folder / name).touch()
    OutputFolder(folder / "earlier").write({"video.mov": b"a result"})
    after = sweep("video=**/*.mov").combinations
    assert len(after) == 2 and after[1].name == before.name


def test_values_that_do_not_go_together_fail_only_their_job(sweep):
    jobs = sweep("video.start=1,3", "video.end=2").combinations
    assert [isinstance(job.project, InputError) for job in jobs] == [False, True]


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["polsh=default,none"], "nearest valid key is polish"),
        (["polish=default,non"], "nearest valid value is none"),
        (["motion.fps=interval(1,2)"], "range"),
        (["motion.fps=range(1,"], "write values like"),
        (["motion.fps=range(5,1)"], "no values"),
        (["motion.fps=range(1,10000000000)"], "5000 jobs"),
        (["motion.fps=shuffle(range(1,1000000000))"], "5000 jobs"),
        (["motion.fps=range(1,10,0)"], "step cannot be 0"),
        (["motion.fps=range(1,nan)"], "5000 jobs|write values like"),
        (["motion.fps=range(1,200)", "camera.yaw=range(0,200)"], "39800 jobs"),
        (["video=clips/*.avi"], "matches no file"),
        (["video=a.mp4", "video.path=b.mp4"], "given twice"),
        (["b.mp4"], "KEY=A,B"),
        (["runner.worker=2"], "nearest valid key is runner.workers"),
        (["runner=joblib", "runner.address=x"], "belongs to the option dask"),
        (["video.start=3,4", "video.end=2"], "not after the start"),
    ],
)
def test_refusals(sweep, overrides, message):
    with pytest.raises(InputError, match=message):
        sweep(*overrides)
