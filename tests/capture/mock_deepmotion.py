"""A stand-in for Animate 3D on the loopback address, after the vendor's REST API document (Alpha v1.5.7)."""

import base64
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

CLIENT, SECRET, COOKIE, SIGNATURE = "client-1a2b", "secret-3c4d", "dmsess=s%3Asession", "signed-5e6f"


class Service(ThreadingHTTPServer):
    """`script` lists what the status calls answer; its last entry repeats.

    `broken` maps a route to an HTTP error, and `flaky` to those of its next calls. `lost` replies to a start are
    never sent, and a new job is missing from the first `lag` lists.
    """

    def __init__(self, bvh):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.bvh = f"http://127.0.0.1:{self.server_port}", bvh
        self.credits, self.script, self.broken = 100, ["STARTING", "PROGRESS", "RETRY", "SUCCESS"], {}
        self.jobs, self.uploads, self.storage_headers, self.calls = [], {}, [], 0
        self.flaky, self.lost, self.lag, self.null_details = {}, 0, 0, False
        self.models = [{"Id": platform, "platform": platform} for platform in ("roblox", "custom", "deepmotion")]
        self.silent, self.released = set(), threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.released.set()
        self.shutdown()
        self.server_close()

    def status(self):
        status = self.script.pop(0) if len(self.script) > 1 else self.script[0]
        if isinstance(status, int):
            return {"status": "FAILURE", "details": {"exc_message": [status], "exc_type": "PipelineError"}}
        details = {"PROGRESS": {"step": 3, "total": 10}, "RETRY": {"exc_message": "511"}}
        return {"status": status, "details": details.get(status, {})}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        service, address = self.server, urlsplit(self.path)
        route, _, rest = address.path[1:].partition("/")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        service.calls += 1
        if route in service.silent:
            return service.released.wait()
        if route in service.broken:
            return self.answer({"message": "Something went wrong"}, service.broken[route])
        if service.flaky.get(route):
            return self.answer(b"", service.flaky[route].pop(0))
        if route == "storage":
            service.storage_headers.append(dict(self.headers))
            if self.command == "PUT":
                service.uploads[service.url + self.path] = body
            return self.answer(service.bvh if self.command == "GET" else b"")
        if route == "session":
            known = self.headers["Authorization"] == "Basic " + base64.b64encode(f"{CLIENT}:{SECRET}".encode()).decode()
            return self.answer(b"", cookie=True) if known else self.answer(b"", 401)
        if COOKIE not in self.headers.get("Cookie", ""):
            return self.answer(b"", 401)
        match self.command, route, rest:
            case "GET", "account", "creditBalance":
                self.answer({"credits": service.credits})
            case "GET", "character", "listModels":
                self.answer(service.models)
            case "GET", "upload", "":
                self.answer({"url": f"{service.url}/storage/{parse_qs(address.query)['name'][0]}?{SIGNATURE}"})
            case "POST", "process", "" if (job := json.loads(body))["url"] in service.uploads:
                service.jobs.append(job)
                service.lost -= 1
                if service.lost < 0:
                    self.answer({"rid": f"job{len(service.jobs)}"})
            case "GET", "list", "":
                service.lag -= 1
                names = [urlsplit(job["url"]).path.rpartition("/")[2] for job in service.jobs if service.lag < 0]
                status = service.status()["status"]
                jobs = [{"rid": f"job{n}", "fileName": name, "status": status} for n, name in enumerate(names, 1)]
                self.answer({"count": len(jobs), "list": jobs})
            case "GET", "status", rid if service.null_details:
                self.answer({"count": 1, "status": [{"rid": rid, **service.status(), "details": None}]})
            case "GET", "status", rid:
                self.answer({"count": 1, "status": [{"rid": rid, **service.status()}]})
            case "GET", "download", rid:
                files = [{kind: f"{service.url}/storage/{rid}.{kind}?{SIGNATURE}"} for kind in ("fbx", "bvh")]
                self.answer({"count": 1, "links": [{"rid": rid, "urls": [{"name": "video", "files": files}]}]})
            case _:
                self.answer(b"", 404)

    do_POST = do_PUT = do_GET

    def answer(self, content, status=200, cookie=False):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/octet-stream" if body is content else "application/json")
        self.send_header("Content-Length", str(len(body)))
        if cookie:
            self.send_header("Set-Cookie", f"{COOKIE}; Path=/; HttpOnly")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass
