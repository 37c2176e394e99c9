import subprocess
import sys

import pytest

from surefoot.errors import UsageError
from surefoot.models.config import ModelConfig, resolve_model
from surefoot.models.meter import Meter, price
from surefoot.models.replies import UnusableReply, read_object


@pytest.mark.parametrize(
    ("env", "name"),
    [
        ({"OPENAI_API_KEY": "k", "ANTHROPIC_API_KEY": "k"}, "openai/gpt-6.2-sol"),
        ({"OPENAI_API_KEY": " ", "ANTHROPIC_API_KEY": "k"}, "anthropic/claude-sonnet-5-6"),
        ({"GEMINI_API_KEY": "k"}, "google/gemini-3.8-flash"),
    ],
)
def test_one_key_is_enough_for_a_priced_default(env, name):
    choice = resolve_model(None, env)
    assert (choice.name, choice.api_key, choice.priced()) == (name, "k", True)


def test_no_key_means_no_model():
    assert resolve_model(None, {"SUREFOOT_MODEL": ""}) is None


def test_the_option_beats_the_variable_which_beats_a_key():
    env = {"SUREFOOT_MODEL": " Ollama/hf.co/me/tiny:q4 ", "OPENAI_API_KEY": "k\n"}
    assert resolve_model(None, env).name == "ollama/hf.co/me/tiny:q4"
    assert resolve_model("openai/gpt-6-luna", env).api_key == "k"
    assert resolve_model(ModelConfig("openai/gpt-6-luna", "mine"), env).api_key == "mine"


@pytest.mark.parametrize("url", ["http://box:1", "http://box:1/", "http://box:1/v1/"])
def test_ollamas_address_with_or_without_its_path(url):
    assert resolve_model("ollama/x", {"OLLAMA_BASE_URL": url}).base_url == "http://box:1/v1"


@pytest.mark.parametrize(
    ("option", "advice"),
    [
        ("gpt-6.2-sol", "provider/name"),
        ("openai/", "provider/name"),
        ("", "provider/name"),
        ("opneai/gpt", "no model provider 'opneai'. Use one of openai, anthropic"),
        ("anthropic/claude-sonnet-5-6", "Set ANTHROPIC_API_KEY"),
        ("deepseek/deepseek-chat", "DEEPSEEK_API_KEY"),
        ("compatible/x", "Set SUREFOOT_BASE_URL"),
        (ModelConfig("compatible/x", base_url="localhost:8080"), "full address"),
        (ModelConfig("compatible/x", base_url="http://localhost:80a"), "full address"),
        (ModelConfig("openai/x", api_key="sk-a\nb"), "Copy it again"),
        (ModelConfig("ollama/x", timeout_s=0), "above 0"),
        (42, "not int"),
    ],
)
def test_mistakes_name_the_next_move(option, advice):
    with pytest.raises(UsageError, match=advice):
        resolve_model(option, {})


def test_no_repr_holds_the_key():
    config = ModelConfig("openai/x", api_key="sk-private")
    assert "private" not in repr(config) + repr(resolve_model(config, {}))


@pytest.mark.parametrize("name", ["openai/unheard-of", "compatible/gpt-6.2-sol", "ollama/qwen3"])
def test_unknown_prices(name):
    assert not resolve_model(ModelConfig(name, "k", "http://127.0.0.1/v1"), {}).priced()


def test_no_sdk_is_imported_until_preload_which_leaves_the_collector_as_it_was():
    program = """
import gc, sys, threading
from surefoot.models.chat import ChatModel
from surefoot.models.config import resolve_model
choice = resolve_model("openai/gpt-6.2-sol", {"OPENAI_API_KEY": "k"})
assert not {"pydantic_ai", "openai", "genai_prices", "jsonschema"} & sys.modules.keys()
choice.preload()
for thread in threading.enumerate()[1:]:
    thread.join()
assert "openai" in sys.modules and "anthropic" not in sys.modules
assert gc.isenabled() and not gc.get_freeze_count()
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)


def test_the_meter_adds_up_and_one_unknown_price_makes_the_total_unknown():
    meter = Meter()
    assert meter.usage is None
    for _ in range(2):
        meter.add("anthropic", "claude-sonnet-5-6", input_tokens=1000, output_tokens=100, seconds=1)
    each = price("anthropic", "claude-sonnet-5-6", input_tokens=1000, output_tokens=100)
    assert meter.usage.cost_usd == pytest.approx(2 * each)
    assert (meter.usage.input_tokens, meter.usage.inference_time_ms) == (2000, 2000)
    meter.add("anthropic", "unheard-of", input_tokens=1, output_tokens=1)
    meter.add("anthropic", "claude-sonnet-5-6", input_tokens=1, output_tokens=1)
    assert (meter.usage.cost_usd, meter.usage.requests) == (None, 4)


def test_writing_to_the_cache_costs_more():
    meter = Meter()
    tokens = {"input_tokens": 1000, "cache_write_tokens": 1000, "output_tokens": 0}
    meter.add("anthropic", "claude-sonnet-5-6", **tokens)
    plain = price("anthropic", "claude-sonnet-5-6", input_tokens=1000, output_tokens=0)
    assert meter.usage.cost_usd == pytest.approx(plain * 1.25)


@pytest.mark.parametrize(
    "text",
    [
        '{"a": "x\ny"}',
        '```\n{"a": "x\\ny"}\n```',
        'Sure: {"a": "x\\ny"} Anything else?',
        '<think>{"a": 0}?</think>\n{"a": "x\\ny"}',
        'I type {name}.\r\n```json\r\n{"a": "x\\ny"}\r\n```',
    ],
)
def test_the_object_is_found_in_text(text):
    assert read_object(text) == {"a": "x\ny"}


@pytest.mark.parametrize(
    "text",
    [
        '{"a": {"b": 1}, "c"',
        '{"a": 1} or {"a": 2}',
        '```\n{"a": 1}\n```\n```\n{}\n```',
        "[" * 10**5,
    ],
    ids=["broken", "two", "two fenced", "deep"],
)
def test_no_guess_is_made_among_objects(text):
    with pytest.raises(UnusableReply):
        read_object(text)
