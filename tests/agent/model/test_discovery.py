"""A server's models and their context, in each dialect."""

import threading
from urllib.parse import parse_qsl

import pytest

from saywell.agent.anthropic.chat import AnthropicChat
from saywell.agent.model import listing, server_chat
from saywell.agent.openai.chat import OpenAIChat
from saywell.agent.responses.chat import ResponsesChat
from saywell.app.system.errors import AgentError
from tests.rig.agents.scripted_model import ScriptedModel, cut, raw, status, wait

NEVER = threading.Event()


@pytest.fixture(params=[OpenAIChat, AnthropicChat, ResponsesChat])
def dialect(request):
    return request.param


async def test_a_context_that_the_user_enlarged_is_noticed(talk_to, monkeypatch):
    monkeypatch.setattr(server_chat, "DISCOVERY_WAIT_SECONDS", 10)
    talk = talk_to(["Hi"], server={"models": [{"id": "m", "max_model_len": 100}]})
    assert "too long" in await talk.fails("word " * 500)
    talk.model.models[0]["max_model_len"] = 8192
    assert await talk.says("word " * 500) == "Hi"


def in_studio(*loaded):
    return {
        "/api/v1/models": {"models": [{"key": "m", "max_context_length": 9000, "loaded_instances": loaded}]}
    }


STUDIO = [{"id": "m", "owned_by": "organization_owner"}]
OLLAMA = [{"id": "m:latest", "owned_by": "library"}]
SERVERS = {
    "vLLM": ([{"id": "other", "max_model_len": 1}, {"id": "m", "max_model_len": 8192}], {}, 8192),
    "OpenRouter": ([{"id": "m", "context_length": 200_000}], {}, 200_000),
    "llama.cpp": ([{"id": "m", "meta": {"n_ctx": 2048, "n_ctx_train": 8192}}], {}, 2048),
    "older llama.cpp": (
        [{"id": "m", "owned_by": "llamacpp", "meta": {"n_ctx_train": 8192}}],
        {"/props": {"default_generation_settings": {"n_ctx": 2048}}},
        2048,
    ),
    "Anthropic": ([{"id": "m-20251001", "max_input_tokens": 200_000}, {"id": "m-2"}], {}, 200_000),
    "LM Studio": (STUDIO, in_studio({"id": "m", "config": {"context_length": 4000}}), 4000),
    "LM Studio before loading": (STUDIO, in_studio(), 4096),
    "LM Studio, loaded under another name": (
        STUDIO,
        in_studio({"id": "m:2", "config": {"context_length": 8000}}),
        8000,
    ),
    "older LM Studio": (
        STUDIO,
        {
            "/api/v0/models": {
                "data": [{"id": "m", "max_context_length": 9000, "loaded_context_length": 4000}]
            }
        },
        4000,
    ),
    "Ollama": (OLLAMA, {"/api/ps": {"models": [{"name": "m:latest", "context_length": 32768}]}}, 32768),
    "Ollama before loading": (OLLAMA, {"/api/ps": {"models": []}}, 4096),
    "one list for every GET": (["m"], {"/api/ps": {"data": [{"id": "m"}]}}, None),
    "nonsense": (["m"], {"/v1/models": {"data": [3, {"id": [], "context_length": "big"}]}}, None),
    "no list": (["m"], {"/v1/models": cut()}, None),
}


@pytest.mark.parametrize("kind", SERVERS)
async def test_the_context_size_is_learned_where_the_server_tells_it(kind, dialect, monkeypatch):
    monkeypatch.setattr(server_chat, "DISCOVERY_WAIT_SECONDS", 10)
    models, pages, tokens = SERVERS[kind]
    with ScriptedModel(models=models, pages=pages) as model:
        chat = dialect(model.url, "m")
        await chat.start()
        await chat.close()
    assert chat.context_tokens == tokens


async def test_a_turn_does_not_wait_for_a_list_of_models_that_never_comes(talk_to, monkeypatch):
    monkeypatch.setattr(listing, "LOOKUP_SECONDS", 3600)
    assert await talk_to(["Hi"], server={"pages": {"/v1/models": wait(NEVER)}}).says() == "Hi"


@pytest.mark.parametrize("before", [[], [{"name": "m:latest", "context_length": 2048}]], ids=["idle", "busy"])
async def test_ollama_loads_the_model_before_a_long_message_is_refused(talk_to, monkeypatch, before):
    monkeypatch.setattr(server_chat, "DISCOVERY_WAIT_SECONDS", 10)

    def load(out):
        talk.model.pages["/api/ps"] = {"models": [{"name": "m:latest", "context_length": 32768}]}
        status(200, {"done": True})(out)

    pages = {"/api/ps": {"models": before}, "/api/generate": load}
    talk = talk_to(["Hi"], server={"models": OLLAMA, "pages": pages})
    assert await talk.says("word " * 5000) == "Hi"
    assert "context of 32,768 tokens" in await talk.fails("word " * 50_000)


async def test_lm_studio_loads_the_model_before_a_long_message_is_refused(talk_to, monkeypatch):
    monkeypatch.setattr(server_chat, "DISCOVERY_WAIT_SECONDS", 10)

    def studio(body):
        talk.model.pages |= in_studio({"id": "m", "config": {"context_length": 16_000}})
        return "Hi" if body.get("stream") else status(200, {})

    talk = talk_to(studio, server={"models": STUDIO, "pages": in_studio()})
    assert await talk.says("word " * 5000) == "Hi"
    assert "context of 16,000 tokens" in await talk.fails("word " * 50_000)


@pytest.mark.parametrize("dialect", [OpenAIChat])
async def test_a_reply_fails_when_lm_studio_counts_more_tokens_than_its_context_holds(talk_to, monkeypatch):
    monkeypatch.setattr(server_chat, "DISCOVERY_WAIT_SECONDS", 10)
    usage = raw('data: {"usage": {"prompt_tokens": 3900, "completion_tokens": 200}}\n\n')
    pages = in_studio({"id": "m", "config": {"context_length": 4000}})
    talk = talk_to([["Hi", usage]], server={"models": STUDIO, "pages": pages})
    assert "outgrew the model's context of 4,000 tokens" in await talk.fails()
    assert talk.model.requests[0]["stream_options"] == {"include_usage": True}


async def test_lm_studios_own_words_for_a_full_context_are_understood(talk_to):
    talk = talk_to(lambda body: status(400, "Cannot truncate prompt with n_keep (15028) >= n_ctx (7424)"))
    assert "context of 7,424 tokens" in await talk.fails()


def paged(reply):
    """A /models whose JSON is a function of the query."""
    return {"/v1/models": lambda out: status(200, reply(dict(parse_qsl(out.path.partition("?")[2]))))(out)}


def by_cursor(query):
    name = {None: "b", "b": "c", "c": "a"}[query.get("after_id")]
    return {"data": [{"id": name, "max_input_tokens": ord(name)}], "has_more": name != "a", "last_id": name}


def by_link(query):
    offset = int(query.get("offset", 0))
    link = f"/api/v1/models?offset={offset + 1}&limit=1" if offset < 2 else None
    return {"data": [{"id": "bca"[offset]}], "links": {"next": link}}


LISTS = {
    "one page": (
        lambda _: {"data": [{"id": "b"}, {"id": "c"}, 3, {"id": None}, {"id": "a"}]},
        ["b", "c", "a"],
    ),
    "Anthropic's pages": (by_cursor, ["b", "c", "a"]),
    "OpenRouter's pages": (by_link, ["b", "c", "a"]),
    "a cursor that is ignored": (lambda _: by_cursor({}), ["b"]),
    "a bare list": (lambda _: [{"id": "a"}], ["a"]),
    "Ollama with no models": (lambda _: {"object": "list", "data": None}, []),
}


@pytest.mark.parametrize("case", LISTS)
async def test_the_list_of_models_is_whole_and_in_the_servers_order(talk_to, case):
    reply, names = LISTS[case]
    assert await talk_to(server={"pages": paged(reply), "key": "k"}, api_key="k").chat.list_models() == names


async def test_the_context_of_a_model_on_a_later_page_is_found(talk_to, monkeypatch):
    monkeypatch.setattr(server_chat, "DISCOVERY_WAIT_SECONDS", 10)
    chat = talk_to(server={"pages": paged(by_cursor)}, name="a").chat
    await chat.start()
    assert chat.context_tokens == ord("a")


NO_LISTS = {
    "401": (status(401), "needs an API key. Put a valid one in MY_KEY"),
    "404": (status(404), "has no list of models"),
    "500": (status(500, "Broken"), "failed .HTTP 500.: Broken"),
    "web page": (status(200, "<html>", "text/html"), "gave no list of models"),
    "other JSON": ({"error": "Unexpected endpoint"}, "gave no list of models"),
    "cut": (cut(), "was cut"),
    "endless": (
        paged(lambda query: {"data": [], "has_more": True, "last_id": query.get("after_id", "") + "x"})[
            "/v1/models"
        ],
        "over 50 pages",
    ),
}


@pytest.mark.parametrize("case", NO_LISTS)
async def test_a_list_that_cannot_be_had_says_why(talk_to, case):
    page, message = NO_LISTS[case]
    with pytest.raises(AgentError, match=message):
        await talk_to(server={"pages": {"/v1/models": page}}, key_hint="MY_KEY").chat.list_models()


async def test_a_list_that_never_comes_is_given_up(talk_to, monkeypatch):
    monkeypatch.setattr(listing, "LIST_SECONDS", 0.05)
    with pytest.raises(AgentError, match="did not answer within"):
        await talk_to(server={"pages": {"/v1/models": wait(NEVER)}}).chat.list_models()


async def test_a_template_that_shows_no_history_is_not_taken_for_a_full_context(talk_to, monkeypatch):
    monkeypatch.setattr(server_chat, "DISCOVERY_WAIT_SECONDS", 10)
    pages = {"/api/ps": {"models": []}, "/api/chat": {"_debug_info": {"rendered_template": "Hello"}}}
    assert await talk_to(["Hi"], server={"models": OLLAMA, "pages": pages}).says() == "Hi"
