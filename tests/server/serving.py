"""A real studio server on a free port. It runs in this process, so that Prefect and torch start only once."""

import threading
from contextlib import contextmanager

import httpx

from vidanimator.engine.store.lease import open_store
from vidanimator.listening import listen
from vidanimator.project.load import project_from_file
from vidanimator.server.launch import Server
from vidanimator.server.session.document import Document
from vidanimator.server.session.studio import Studio

DEADLINE = 240  # seconds, so that a hang fails


class Client:
    """Asks as the page does."""

    def __init__(self, address, file):
        self.address, self.file = address, file
        self.http = httpx.Client(base_url=f"{address}api", timeout=DEADLINE, trust_env=False)

    def ask(self, method, route, **keywords):
        reply = self.http.request(method, route, **keywords)
        assert reply.is_success, reply.text
        return reply.json()

    def post(self, route, **body):
        return self.ask("POST", route, json=body)

    def upload(self, slot, name, content):
        return self.http.put(f"uploads/{slot}", params={"name": name}, content=content)

    def until(self, condition, state=None):
        state = state or self.ask("GET", "state")
        quiet = 0
        while not condition(state):
            seen, state = state, self.ask("GET", "state", params={key: state[key] for key in ("epoch", "revision")})
            quiet = quiet + 1 if state["revision"] == seen["revision"] else 0
            assert quiet < DEADLINE / 10, state
        return state

    def settled(self):
        return self.until(lambda state: all(job["status"] != "running" for job in state["jobs"].values()))

    def download(self, output):
        self.post(f"jobs/export-{output}/start")
        state = self.settled()
        assert output in state["results"], state["jobs"]
        return self.http.get(f"downloads/{output}/{state['results'][output]}").content

    def patches(self):
        """As they are on disk."""
        return project_from_file(self.file).patches


@contextmanager
def serving(file, artifacts):
    with listen(0) as listener, open_store(artifacts) as store:
        client = Client(f"http://127.0.0.1:{listener.getsockname()[1]}/", file)
        server = Server(Studio(Document(file), store))
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            with client.http:
                yield client
        finally:
            server.should_exit = True
            thread.join()
