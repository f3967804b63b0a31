import errno
import os
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from vidanimator.engine.store.codec import decode_value
from vidanimator.engine.store.entries import write_body
from vidanimator.engine.store.lease import open_store
from vidanimator.engine.store.pruning import measure_store, prune_store
from vidanimator.model.skin import Skin

KEY, OTHER = "a" * 32, "b" * 32


def add(store, key=KEY, value=None, inputs=()):
    with store.draft() as draft:
        (draft / "result.bin").write_bytes(b"a result")
        body = write_body(draft, np.arange(5) if value is None else value, ["mind the gap"], inputs)
        return store.add("stage", key, draft, body, inputs)


def files(root):
    return sorted(path.relative_to(root) for path in root.rglob("*"))


def test_values_come_back_with_their_types(tmp_path):
    skin = Skin(np.zeros((4, 4), np.uint8), np.ones((0, 4), np.float32), np.array(1.5))
    plain = ("é", b"\0\xff", b"", None, True, float("inf"), {"array": [1, (2,)], 3: {"module": "os"}}, ())
    with open_store(tmp_path) as store:
        read, number, rest = add(store, value=(skin, np.float32(24), plain)).load()
    assert (type(read), number, rest) == (Skin, 24.0, plain)
    assert (read.joints.dtype, read.weights.dtype) == (np.uint8, np.float32)
    assert (read.weights.shape, read.inverse_binds.shape) == ((0, 4), ())
    np.testing.assert_array_equal(read.joints, skin.joints)


@pytest.mark.parametrize("value", [{1, 2}, np.array([object()])])
def test_nothing_is_pickled(tmp_path, value):
    with pytest.raises((TypeError, ValueError)):
        write_body(tmp_path, value)


@pytest.mark.parametrize(("module", "name"), [("fractions", "Fraction"), ("vidanimator.engine.store.codec", "Any")])
def test_an_entry_can_name_only_our_dataclasses(tmp_path, module, name):
    with pytest.raises(TypeError, match="cannot load"):
        decode_value({"module": module, "class": name, "fields": {}}, np.zeros)


@pytest.mark.parametrize("name", ["entry.json", "arrays.npz", "result.bin"])
@pytest.mark.parametrize("damage", ["delete", "empty", "cut", "change"])
def test_any_damage_is_a_miss_and_is_repaired(tmp_path, name, damage):
    with open_store(tmp_path) as store:
        file = add(store).folder / name
        data = file.read_bytes()
        file.unlink()
        if damage != "delete":
            changed = data.replace(b"gap", b"cap") if name == "entry.json" else b"?" + data[1:]
            file.write_bytes({"empty": b"", "cut": data[:-3], "change": changed}[damage])
        assert store.find("stage", KEY) is None
        add(store)
        entry = store.find("stage", KEY)
        assert entry.load().tolist() == [0, 1, 2, 3, 4] and entry.warnings == ("mind the gap",)


def test_a_write_that_fails_leaves_nothing(tmp_path):
    with open_store(tmp_path) as store:
        with pytest.raises(OSError, match="No space"), store.draft() as draft:
            (draft / "half.bin").write_bytes(b"half")
            raise OSError(errno.ENOSPC, "No space left on device")
        assert list(tmp_path.rglob("half.bin")) == [] and store.find("stage", KEY) is None
        assert add(store)


def test_rivals_compute_a_key_once(tmp_path):
    made = []

    def make(store):
        made.append(store)
        time.sleep(0.3)
        return add(store, value=7)

    def run(_):
        with open_store(tmp_path) as store, store.exclusive(KEY):
            return (store.find("stage", KEY) or make(store)).load()

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(run, range(6))) == [7] * 6
    assert len(made) == 1


def test_pruning_spares_what_a_live_run_has_used(tmp_path):
    with open_store(tmp_path) as store:
        add(store), add(store, OTHER)
    with open_store(tmp_path) as store:
        entry = store.find("stage", KEY)
        assert prune_store(tmp_path).entries == 1
        assert entry.load().sum() == 10 and store.find("stage", OTHER) is None
    size = sum(file.stat().st_size for file in entry.folder.iterdir())
    assert prune_store(tmp_path).size == size and measure_store(tmp_path) == {}


def test_pruning_by_age_goes_by_last_use(tmp_path):
    with open_store(tmp_path) as store:
        for key in KEY, OTHER:
            os.utime(add(store, key).folder, (0, 0))
        store.find("stage", KEY)
    prune_store(tmp_path, unused_for=3600)
    assert [folder.stem for folder in (tmp_path / "stage").iterdir()] == [KEY]


def test_pruning_removes_nothing_of_the_user_s(tmp_path):
    root = tmp_path / "home"
    for name in f"photos/{KEY}/entry.json", "stage/notes.txt", ".locks/mine.lock", ".runs/monday.run/log":
        (root / name).parent.mkdir(parents=True)
        (root / name).touch()
    (tmp_path / "elsewhere" / f"{OTHER}.entry").mkdir(parents=True)
    (root / "link").symlink_to(tmp_path / "elsewhere")
    theirs = files(tmp_path)
    assert prune_store(root).entries == 0 and files(tmp_path) == theirs
    with open_store(root) as store:
        add(store)
    assert prune_store(root).entries == 1 and set(theirs) <= set(files(tmp_path))


def test_an_array_that_mostly_repeats_an_input_s_costs_its_changed_rows(tmp_path):
    whole = np.random.default_rng(0).random((10_000, 4))
    edited = whole.copy()
    edited[[5, 70], 2] = np.nan, -0.0
    with open_store(tmp_path) as store:
        first = add(store, value=whole)
        second = add(store, OTHER, (whole, edited), [first])
        third = add(store, "c" * 32, edited, [second])
        assert [each.tobytes() for each in (*second.load(), third.load())] == [
            a.tobytes() for a in (whole, edited, edited)
        ]
        assert measure_store(tmp_path)["stage"].size < 1.05 * whole.nbytes
        # Were the input computed again with other bits, the rows would be laid on the wrong array.
        assert store.find("stage", OTHER, [add(store, value=whole + 1)]) is None


def test_pruning_to_a_size_takes_the_oldest_first(tmp_path):
    with open_store(tmp_path) as store:
        for key, used in (KEY, 20), (OTHER, 10):
            os.utime(add(store, key).folder, (used, used))
    assert prune_store(tmp_path, keep=measure_store(tmp_path)["stage"].size - 1).entries == 1
    assert [folder.stem for folder in (tmp_path / "stage").iterdir()] == [KEY]
