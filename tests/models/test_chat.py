import asyncio
import base64
import json
import socket
import traceback

import pytest
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from surefoot.errors import ModelError, Stop
from surefoot.models import clients, faults
from surefoot.models.chat import CACHE_POINT, ChatModel, UnusableReply
from surefoot.models.config import ModelConfig, resolve_model
from surefoot.models.meter import Meter, price
from tests.models.vendors import KEY, VENDORS, Says, as_json, bodies, fault, serve
from tests.support.web import Response

SCHEMA = {"type": "object", "properties": {"colour": {"type": "string"}}, "required": ["colour"]}
RED = {"colour": "red"}
PNG = b"\x89PNG\r\n\x1a\nnot much of a picture"

every_vendor = pytest.mark.parametrize("provider", VENDORS)
pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(faults, "FIRST_PAUSE_S", 0.001)


def put(chat, parts=("The task", CACHE_POINT, "The page")):
    return chat.ask(system="The rules", parts=parts, schema=SCHEMA, name="step")


async def ask(config, meter=None, **options):
    async with ChatModel(resolve_model(config), meter or Meter()) as chat:
        return await put(chat, **options)


@every_vendor
async def test_an_answer_with_its_usage_and_cost(web, provider):
    meter = Meter()
    assert await ask(serve(web, provider, Says(RED)), meter) == RED

    [request] = web.requests
    assert any(KEY in value for value in request.headers.values())
    for sent in ("The rules", "The task", "The page", "colour"):
        assert sent in request.body.decode()
    usage = meter.usage
    assert (usage.input_tokens, usage.cached_tokens) == (1000, 400)
    assert (usage.output_tokens, usage.reasoning_tokens, usage.requests) == (50, 20, 1)
    if provider in ("ollama", "compatible"):
        assert usage.cost_usd is None
    else:  # list prices change with the date, but cached tokens cost far less than the others
        without, in_full = (
            price(provider, VENDORS[provider][0], input_tokens=count, output_tokens=50)
            for count in (600, 1000)
        )
        assert without < usage.cost_usd < without + 0.3 * (in_full - without)


@every_vendor
async def test_an_image_is_sent(web, provider):
    await ask(serve(web, provider, Says(RED)), parts=["The task", PNG, "The page"])
    body = web.requests[0].body
    assert base64.b64encode(PNG) in body or base64.urlsafe_b64encode(PNG) in body


async def test_anthropic_caches_the_prefix_but_not_the_page(web):
    await ask(serve(web, "anthropic", Says(RED)))
    [body] = bodies(web)
    task, page = body["messages"][0]["content"]
    assert "cache_control" in body["system"][-1] and "cache_control" in task
    assert "cache_control" not in page and "cache_control" not in body


async def test_openai_caches_the_prefix_but_not_the_page_and_stores_nothing(web):
    await ask(serve(web, "openai", Says(RED)))
    [body] = bodies(web)
    task, page = body["input"][-1]["content"]
    assert body["prompt_cache_options"]["mode"] == "explicit"
    assert "prompt_cache_breakpoint" in task and "prompt_cache_breakpoint" not in page
    assert body["store"] is False


@every_vendor
async def test_passing_faults_are_retried(web, provider):
    meter = Meter()
    config = serve(web, provider, fault(503), fault(429), fault(500), Says(RED))
    assert await ask(config, meter) == RED
    assert (len(web.requests), meter.usage.requests) == (4, 1)


@every_vendor
async def test_a_lasting_fault_ends_after_four_attempts(web, provider):
    with pytest.raises(ModelError, match="HTTP 500: Disk on fire.*Try again later"):
        await ask(serve(web, provider, fault(500, "Disk on fire")))
    assert len(web.requests) == 4


async def test_retry_after_is_obeyed_unless_it_is_very_long(web):
    config = serve(web, "openai", fault(429, headers={"Retry-After": "1"}), Says(RED))
    started = asyncio.get_running_loop().time()
    assert await ask(config) == RED
    assert asyncio.get_running_loop().time() - started >= 0.9

    with pytest.raises(ModelError, match="limiting requests"):
        await ask(serve(web, "openai", fault(429, headers={"Retry-After": "3600"}), Says(RED)))


async def test_spent_credit_is_not_retried(web):
    spent = fault(429, "You exceeded your quota", code="insufficient_quota")
    with pytest.raises(ModelError, match="no credit left"):
        await ask(serve(web, "openai", spent))
    assert len(web.requests) == 1


@every_vendor
async def test_a_bad_key_names_its_variable_and_is_never_quoted(web, provider):
    config = serve(web, provider, fault(401, f"Incorrect key: {KEY}"))
    with pytest.raises(ModelError, match=r"did not accept the key.*Check \w+_API_KEY") as caught:
        await ask(config)
    assert KEY not in "".join(traceback.format_exception(caught.value))
    assert len(web.requests) == 1


async def test_a_model_that_ollama_lacks(web):
    with pytest.raises(ModelError, match="ollama pull qwen3"):
        await ask(serve(web, "ollama", fault(404, "model 'qwen3' not found")))


async def test_a_server_that_is_not_running():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(ModelError, match=f"could not be reached at {host}") as caught:
            await ask(ModelConfig("compatible/x", base_url=f"http://me:hunter22@{host}/v1"))
    assert "hunter22" not in str(caught.value)


@every_vendor
@pytest.mark.parametrize("reply", [Response("<h1>Sign in to the Wi-Fi</h1>"), as_json([1])])
async def test_a_reply_that_is_no_models_is_a_model_error(web, provider, reply):
    with pytest.raises(ModelError):
        await ask(serve(web, provider, reply))


@every_vendor
async def test_a_model_that_never_answers_meets_the_deadline(web, provider):
    with pytest.raises(ModelError, match="did not answer in time"):
        await ask(serve(web, provider, Response(delay=60), timeout_s=0.15))
    assert len(web.requests) <= 2


async def test_cancelling_interrupts_a_request(web):
    asking = asyncio.create_task(ask(serve(web, "compatible", Response(delay=60))))
    while not web.requests:
        await asyncio.sleep(0.01)
    asking.cancel()
    await asyncio.wait([asking], timeout=10)
    assert asking.cancelled()


@every_vendor
async def test_a_refusal_gives_up_and_is_paid_for(web, provider):
    meter = Meter()
    with pytest.raises(Stop, match="I will not") as caught:
        await ask(serve(web, provider, Says(text="I will not.", ending="refusal")), meter)
    assert (caught.value.reason, meter.usage.requests) == ("gave_up", 1)


async def test_a_prompt_that_google_blocks_gives_up(web):
    with pytest.raises(Stop, match="refused"):
        await ask(serve(web, "google", as_json({"promptFeedback": {"blockReason": "SAFETY"}})))


@every_vendor
@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        (Says(RED, ending="length"), "cut off"),
        (Says(text=""), "empty"),
        (Says(text="It is red."), "not one JSON object"),
    ],
)
async def test_unusable_replies(web, provider, reply, problem):
    with pytest.raises(UnusableReply, match=problem):
        await ask(serve(web, provider, reply))


@every_vendor
async def test_fenced_json_in_place_of_a_tool_call(web, provider):
    reply = Says(text='Here:\n```json\n{"colour": "red"}\n```')
    assert await ask(serve(web, provider, reply)) == RED


@pytest.mark.parametrize("rejected", [["tools"], ["tools", "response_format"]])
async def test_a_server_that_rejects_a_form_is_asked_in_a_plainer_one(web, rejected):
    def answer(body):
        for key in rejected:
            if key in body:
                return fault(400, f"Unsupported parameter: {key}")
        return Says(text=json.dumps(RED))

    async with ChatModel(resolve_model(serve(web, "compatible", answer)), Meter()) as chat:
        assert await put(chat) == RED
        learning = len(web.requests)
        assert await put(chat) == RED
    assert len(web.requests) == learning + 1
    assert "colour" in json.dumps(bodies(web)[-1]["messages"])


@pytest.mark.parametrize("provider", ["openai", "anthropic", "google"])
async def test_a_vendor_that_rejects_a_schema_gets_it_another_way(web, provider):
    def answer(body):
        return fault(400, "Invalid schema") if "tools" in body else Says(text=json.dumps(RED))

    assert await ask(serve(web, provider, answer)) == RED


async def test_other_rejections_are_not_sent_again(web):
    with pytest.raises(ModelError, match="rejected the request.*more information"):
        await ask(serve(web, "compatible", fault(400, "See the manual for more information")))
    assert len(web.requests) == 1


async def test_a_server_that_drops_tools_gets_the_schema_in_words(web):
    def answer(body):
        return Says(text=json.dumps(RED) if "colour" in str(body["messages"]) else "Which?")

    async with ChatModel(resolve_model(serve(web, "compatible", answer)), Meter()) as chat:
        for _ in range(2):
            with pytest.raises(UnusableReply):
                await put(chat)
        assert await put(chat) == RED


async def test_a_model_that_cannot_read_images_goes_on_without(web, caplog):
    def answer(body):
        return fault(400, "Image input is not supported") if "image_url" in str(body) else Says(RED)

    assert await ask(serve(web, "compatible", answer), parts=["The task", PNG]) == RED
    assert "cannot read images" in bodies(web)[-1]["messages"][-1]["content"]
    assert "cannot read images" in caplog.text


@pytest.mark.parametrize("provider", ["compatible", "ollama"])
async def test_nothing_of_openai_goes_to_another_server(web, monkeypatch, provider):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: private\nX-Gateway: private")
    await ask(serve(web, provider, Says(RED), api_key=None))
    assert "private" not in str(web.requests)


@every_vendor
async def test_only_the_given_server_is_reached_and_the_client_is_closed(
    web, monkeypatch, provider
):
    reached, built = set(), []
    connect, build = socket.socket.connect, clients.build
    monkeypatch.setattr(socket.socket, "connect", lambda s, to: reached.add(to) or connect(s, to))
    monkeypatch.setattr(clients, "build", lambda choice: built.append(build(choice)) or built[0])
    await ask(serve(web, provider, Says(RED)))
    assert reached == {("127.0.0.1", web.server_port)}
    assert built[0].connections.is_closed


async def test_the_users_own_model_keeps_its_settings_and_stays_open(web):
    provider = OpenAIProvider(serve(web, "compatible", Says(RED)).base_url, KEY)
    model = OpenAIChatModel("local", provider=provider, settings={"seed": 7})
    assert [await ask(model), await ask(model)] == [RED, RED]
    assert bodies(web)[0]["seed"] == 7
    assert not provider.client.is_closed()


async def test_another_provider_that_pydantic_ai_knows(web):
    url = serve(web, "compatible", Says(RED)).base_url
    assert await ask(ModelConfig("vllm/local", KEY, url)) == RED
