"""Rows that a page's script submits, and whose answer does not come back."""

from surefoot import run_batch
from surefoot.testing import ScriptedModel, finish
from tests.support.web import Response

PAGE = """<input id=who title=Name><button onclick="save()">Save</button><p id=out></p><script>
async function save() {
  const answer = await fetch(API, {method: "POST", body: who.value}).catch(() => ({}));
  out.textContent = answer.ok ? "Member saved" : "Something went wrong";
}</script>"""


def site(web, api="/api"):
    def answer(request):
        if request.body == b"dropped":
            raise ConnectionResetError
        status = request.body.decode().removeprefix("status")
        headers = {"Location": "/down"} if status == "303" else {}
        return Response("", int(status) if status.isdigit() else 200, headers)

    web.route("/api", answer)
    web.add("/down", status=500)
    return web.add("/", PAGE.replace("API", repr(api)))


async def statuses(url, names, task="Type {name} into Name, then click Save", **options):
    rows = [{"name": name} for name in names]
    batch = run_batch(rows, task, url=url, workers=1, **options)
    return [result.status async for result in batch]


async def test_a_lost_answer_is_no_failure_to_retry(web, monkeypatch):
    monkeypatch.setattr("surefoot.planners.replay.follower.PATIENCE_S", 0)
    expected = {
        "status504": "interrupted",
        "Ada": "completed",
        "status502": "interrupted",
        "status422": "failed",
        "dropped": "interrupted",
        "status303": "interrupted",
        "Bram": "completed",
    }
    assert await statuses(site(web), expected) == list(expected.values())


async def test_a_model_may_not_send_it_again(web):
    save = {"type": "click", "label": "Save"}
    model = ScriptedModel(
        [{"type": "type", "label": "Name", "text": "{name}"}, save], save, finish()
    )
    assert await statuses(site(web), ["status504"], "Enrol {name}", model=model) == ["interrupted"]
    assert [each.body for each in web.requests if each.method == "POST"] == [b"status504"]


async def test_the_answer_of_another_site_may_be_lost_too(web):
    url = site(web, f"{web.other_origin}/api")
    assert await statuses(url, ["status504"]) == ["interrupted"]
