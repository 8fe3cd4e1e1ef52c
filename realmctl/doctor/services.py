"""The two optional links: the worldserver's SOAP port, and the residents' model."""

import httpx

from realmctl.doctor.findings import Finding, failed, failure, ok, warning
from realmctl.settings import Settings
from realmctl.setup.addresses import is_loopback
from realmctl.setup.server import how_to_set
from reconciler.game import soap
from reconciler.render.table import printable
from reconciler.residents.model_calls import Endpoint, Unavailable
from reconciler.residents.openai import api_root

TIMEOUT_S = 5
_SOAP_FAULTS = {
    soap.SoapBadLogin: "soap.bad_login",
    soap.SoapLowLevel: "soap.low_level",
}


def check_soap(settings: Settings) -> Finding:
    server, url = settings.server, settings.soap_url
    in_docker = server is not None and server.has_own_network
    every_address = [("SOAP.IP", "0.0.0.0")] * in_docker
    is_off = server is not None and not server.config.flag("SOAP.Enabled", False)
    switch_on = how_to_set(server, [("SOAP.Enabled", "1"), *every_address])
    optional = "it is optional, and lets `realmctl gm` show a command's output"
    if url is None:
        if is_off:
            return warning("soap.off", f"SOAP is off; {optional}", switch_on)
        fix = "set it to the worldserver's SOAP.IP and SOAP.Port, such as http://127.0.0.1:7878"
        return warning("soap.unset", f"REALMCTL_SOAP_URL is not set; {optional}", fix)
    if not (settings.soap_user and settings.soap_password):
        fix = "set REALMCTL_SOAP_USER and REALMCTL_SOAP_PASSWORD to a game account's, of GM level 3"
        return warning("soap.no_login", f"there is no login for SOAP; {optional}", fix)
    try:
        soap.Soap(url, settings.soap_user, settings.soap_password, TIMEOUT_S).execute("server info")
    except (soap.SoapRefused, soap.SoapUnknownOutcome) as error:
        if is_off:
            return failure("soap.off", "REALMCTL_SOAP_URL is set, but SOAP is off", switch_on)
        if server and in_docker and is_loopback(server.config.text("SOAP.IP", "127.0.0.1")):
            message = "SOAP listens on the container's own loopback, which nothing outside reaches"
            return failure("soap.refused", message, how_to_set(server, every_address))
        if isinstance(error, soap.SoapRefused):
            return failed("soap.refused", error)
        fix = "check that REALMCTL_SOAP_URL is the SOAP port, and that the worldserver has started"
        return failure("soap.no_answer", "SOAP took the call and gave no usable answer", fix)
    except soap.SoapError as error:
        return failed(_SOAP_FAULTS.get(type(error), "soap.failed"), error)
    return ok("soap.works", f"{settings.soap_user} may run GM commands")


def check_ollama(url: str | None, model: str, key: str | None = None) -> Finding:
    if url is None:
        message = "the realm's residents use Ollama, and LLM_URL is not set"
        return failure("ollama.unset", message, "set it, such as LLM_URL=http://127.0.0.1:11434")
    where = httpx.URL(url).netloc.decode()
    try:
        reply = _get(f"{url}/api/tags", key)
        installed = {each["name"].lower() for each in reply.json()["models"]}
    except Unavailable as error:
        return failed("ollama.bad_key", error)
    except httpx.HTTPError:
        fix = "start it with `ollama serve`, or correct LLM_URL"
        return failure("ollama.unreachable", f"Ollama does not answer at {where}", fix)
    except (ValueError, LookupError, TypeError, AttributeError):
        message = f"what answers at {where} (HTTP {reply.status_code}) is not Ollama"
        return failure("ollama.not_ollama", message, "set LLM_URL to its root URL, with no /api")
    if installed.isdisjoint({model.lower(), f"{model.lower()}:latest"}):
        fix = f"run `ollama pull {model}` there, or name another as residents.model"
        return failure("ollama.no_model", f"Ollama at {where} lacks the model {model}", fix)
    return ok("ollama.works", f"Ollama at {where} has {model}")


def check_openai(url: str | None, model: str | None, key: str | None) -> Finding:
    """Only the list of models is asked for, which costs nothing."""
    if url is None:
        message = "the realm's residents use a chat completions server, and LLM_URL is not set"
        return failure("openai.unset", message, "set it, such as LLM_URL=http://127.0.0.1:8080")
    where = httpx.URL(url).netloc.decode()
    try:
        reply = _get(f"{api_root(url)}/models", key)
        if reply.status_code in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
            message = f"{where} refuses LLM_API_KEY" if key else f"{where} wants a key"
            return failure("openai.bad_key", message, "set LLM_API_KEY to one that it accepts")
        served = [str(each["id"]).removeprefix("models/") for each in reply.json()["data"]]
    except Unavailable as error:
        return failed("openai.bad_key", error)
    except httpx.HTTPError:
        fix = "start the model's server, or correct LLM_URL"
        return failure("openai.unreachable", f"nothing answers at {where}", fix)
    except (ValueError, LookupError, TypeError):
        message = f"what answers at {where} (HTTP {reply.status_code}) lists no models"
        return warning("openai.no_list", message, "try it with `realmctl decide NAME --dry-run`")
    # llama.cpp serves its one model under any name.
    if model not in served and len(served) != 1:
        fix = f"set residents.model to one of: {', '.join(map(printable, served[:5])) or '(none)'}"
        message = f"{where} lists no model {model}" if model else f"{where} has no one model"
        return warning("openai.no_model", message, fix)
    return ok(
        "openai.works", f"{where} serves {model if model in served else printable(served[0])}"
    )


def _get(url: str, key: str | None) -> httpx.Response:
    return httpx.get(url, headers=Endpoint(url, key).headers, timeout=TIMEOUT_S, trust_env=False)
