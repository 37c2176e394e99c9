from surefoot import run_batch


async def test_a_host_that_a_row_chooses_obeys_the_allowed_domains(web):
    home = web.add("/form", "<label>Name <input></label>")
    away = web.add("/away", status=302, headers={"Location": f"{web.other_origin}/outside"})
    rows = [{"link": link} for link in (f"{web.other_origin}/other", away, home)]
    options = {"url": "{link}", "allowed_domains": ["127.0.0.1"], "workers": 1}
    results = [result async for result in run_batch(rows, "Type 'Ann' into Name", **options)]

    assert [(result.status, result.acted) for result in results] == [
        ("failed", False),
        ("failed", False),
        ("completed", True),
    ]
    assert "not among the allowed domains" in results[0].message
    assert "not among the allowed domains" in results[1].message
    assert not {"/other", "/outside"} & {request.path for request in web.requests}
