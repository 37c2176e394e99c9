"""The lab's literal reader as a model: it knows only what the prompt shows, and never retries."""

from contextlib import contextmanager

from chat_server import serve
from dialects import Surefoot
from scripted_model import ScriptedModel

from surefoot import ModelConfig


@contextmanager
def literal_reader(steps, files):
    """Yields the reader, and the `model` option that reaches it."""
    reader = ScriptedModel(Surefoot(files), steps)
    with serve(reader.complete) as base_url:
        yield reader, ModelConfig("compatible/scripted", base_url=base_url)
