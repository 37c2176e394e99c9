"""Hyperbrowser's API on loopback. It hands out a real Chromium."""

import json

from tests.models.vendors import as_json

KEY, TOKEN = "hb_0123456789", "t0ken-abcdef"
LIVE = f"https://live.test/view?token={TOKEN}"


class Cloud:
    def __init__(self, web, endpoint):
        self.created, self.stops, self.running = [], [], False
        self.faults = []  # answers to the first requests to stop
        self.delay = 0
        self.detail = {
            **dict.fromkeys(("createdAt", "updatedAt"), "2031-01-01T00:00:00Z"),
            **{"id": "s1", "teamId": "t1", "status": "active", "proxyDataConsumed": "0"},
            **{"sessionUrl": "https://app.test/s1", "liveUrl": LIVE, "token": TOKEN},
            "wsEndpoint": f"{endpoint}?token={TOKEN}",
        }
        web.route("/api/session", self._create)
        web.route("/api/session/s1/stop", self._stop)

    def _create(self, request):
        if (key := request.headers["x-api-key"]) != KEY:
            return as_json({"message": f"Bad key {key}"}, 401)
        self.created.append(json.loads(request.body))
        self.running = True
        return as_json(self.detail, delay=self.delay)

    def _stop(self, request):
        self.stops.append(request.method)
        if self.faults:
            return as_json({"message": "Busy"}, self.faults.pop())
        self.running = False
        return as_json({"success": True})
