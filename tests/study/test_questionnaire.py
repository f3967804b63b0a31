import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.study.conftest import AGE, SEEN
from vidanimator.errors import InputError
from vidanimator.study.questionnaire import WORDING
from vidanimator.study.responses import Responses, check_unchanged, read_responses


def send(server, participant, kind, about="", **more):
    return server.client.post("/api/events", json={"participant": participant, "kind": kind, "about": about, **more})


def test_fifty_at_once_lose_nothing_even_to_a_kill(server, study, built):
    together = threading.Barrier(50)

    def take_part(number):
        name, given = f"synthetic-{number}", {question: (number + n) % 7 for n, question in enumerate(study.ratings())}
        together.wait()
        replies = [send(server, name, "start"), *(send(server, name, "played", clip.id) for clip in study.clips)]
        replies += [send(server, name, "answer", about, value=value, seconds=1.5) for about, value in given.items()]
        assert {reply.status_code for reply in [*replies, send(server, name, "finish")]} == {204}
        return name, given

    with ThreadPoolExecutor(50) as pool:
        given = dict(pool.map(take_part, range(50)))
    orders = {
        str(server.client.get("/api/sitting", params={"participant": name}).json()["study"]["clips"]) for name in given
    }
    server.kill()
    sittings = read_responses(built / "responses.db")[1]
    assert {each.participant: each.answers for each in sittings} == given and len(orders) > 40
    assert all(each.minutes > 0 and set(each.seconds.values()) == {1.5} for each in sittings)

    study.clips[0].id = "clip-new"
    with pytest.raises(InputError, match="answers to other clips"):
        Responses(built / "responses.db", study)


def test_responses_are_read_from_a_folder_whose_name_looks_like_a_url(study, tmp_path):
    (folder := tmp_path / "50%20 #1 舞蹈").mkdir()
    Responses(folder / "responses.db", study).close()
    assert read_responses(folder / "responses.db") == (study, [])


def test_it_gives_nothing_away_and_takes_only_answers(server):
    text = server.client.get("/api/sitting?participant=synthetic").text
    assert "clip-0" in text and not re.search("baseline|refined|case0|humanoid", text)
    for path in "/study.json", "/key.csv", "/responses.db", "/clips/..%2fstudy.json", "/api/project", "/openapi.json":
        assert server.client.get(path).status_code == 404
    assert server.client.get("/clips/clip-0.mp4", headers={"Range": "bytes=0-1"}).status_code == 206
    rating = "clip-0/left/similarity"
    for event, value, status in [
        (("played", "clip-0"), "", 409),
        (("start",), "", 204),
        (("unplayable", "clip-0"), "", 204),
        (("answer", rating), 3, 409),
        (("played", "clip-0"), "", 204),
        (("unplayable", "clip-0"), "", 204),
        *((("answer", rating), value, 422) for value in (7, -1, 2.5, "3", True)),
        (("answer", rating), 0, 204),
        (("answer", "number/Age"), "old", 422),
        (("answer", "number/Age"), "121", 422),
        (("answer", "choice/Seen?"), "n", 422),
        (("answer", "open"), "x" * 5001, 422),
        (("answer", "open"), "x" * 70_000, 413),
        (("finish",), "", 409),
    ]:
        assert send(server, "synthetic", *event, value=value).status_code == status, (event, value)
    assert server.client.get("/api/sitting?participant=SYNTHETIC").json()["progress"]["answers"] == {rating: 0}
    assert "id in this link" in server.client.get("/api/sitting?participant=<b>").json()["detail"]


def test_an_answer_that_was_held_up_does_not_replace_a_later_one(server):
    send(server, "synthetic", "start")
    now = server.client.get("/api/sitting?participant=synthetic").json()["now"]
    for text, given in ("first", now - 9), ("third", now - 1), ("second", now - 5):
        assert send(server, "synthetic", "answer", "open", value=text, given=given).status_code == 204
    assert server.client.get("/api/sitting?participant=synthetic").json()["progress"]["answers"] == {"open": "third"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"wording": WORDING | {"lowest": WORDING["highest"], "highest": WORDING["lowest"]}}, "wording.lowest was"),
        ({"wording": WORDING | {"similarity": "It is unlike the person."}}, "wording.similarity was"),
        ({"wording": WORDING | {"left": "Right"}}, "wording.left was"),
        ({"background": [AGE, SEEN.model_copy(update={"options": ["n"]})]}, "question 'Seen\\?'"),
        ({"background": [SEEN]}, "question 'Age'"),
        ({"seed": 1}, "other clips"),
    ],
)
def test_a_study_with_answers_keeps_their_meaning(study, tmp_path, change, message):
    with closing(Responses(tmp_path / "responses.db", study)) as responses:
        check_unchanged(tmp_path / "responses.db", study.model_copy(update=change))
        responses.start("synthetic")
    with pytest.raises(InputError, match=message):
        check_unchanged(tmp_path / "responses.db", study.model_copy(update=change))
    harmless = {"title": "Another", "wording": WORDING | {"next": "On"}, "background": [SEEN, AGE]}
    check_unchanged(tmp_path / "responses.db", study.model_copy(update=harmless))
