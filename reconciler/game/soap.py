"""GM commands through the worldserver's SOAP port. Each failure says whether the command ran."""

import re
from pathlib import Path

import httpx
from zeep import Client, Transport
from zeep.exceptions import Error as ZeepError
from zeep.exceptions import Fault

from reconciler.model.errors import RealmctlError

_WSDL = Path(__file__).with_suffix(".wsdl")
_DETAIL = re.compile(rb"<detail>.*</detail>", re.DOTALL)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class SoapError(RealmctlError):
    """Any failure of a SOAP call."""


class SoapRefused(SoapError):
    """Nothing was sent, or what answered is not the worldserver: the command did not run."""


class SoapBadLogin(SoapError):
    """The account or its password is wrong: the command did not run."""


class SoapLowLevel(SoapError):
    """The account's GM level is below 3: the command did not run."""


class SoapCommandFailed(SoapError):
    """The console answered with an error, which is in `output`."""

    def __init__(self, output: str) -> None:
        super().__init__(f"the command failed: {output}" if output else "the command failed")
        self.output = output


class SoapUnknownOutcome(SoapError):
    """The command was sent and no answer came. It may have run, or may still run."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"{cause}, so the command may or may not have run",
            "check its effect before you send it again",
        )


class Soap:
    def __init__(self, url: str, user: str, password: str, timeout_s: float = 30) -> None:
        client = Client(str(_WSDL), transport=_Transport(user, password, timeout_s))  # type: ignore[no-untyped-call]
        self._service = client.create_service("{urn:AC}ConsoleBinding", url)  # type: ignore[no-untyped-call]

    def execute(self, command: str) -> str:
        """The console's output, with LF line ends and no final one."""
        if _NOT_XML.search(command):
            raise SoapRefused("the command holds a control character", "SOAP carries only text")
        try:
            return _console_text(self._service.executeCommand(command=command))
        except Fault as fault:
            raise SoapCommandFailed(_console_text(fault.message)) from None
        except ZeepError:
            raise SoapUnknownOutcome("the SOAP answer was unreadable") from None


class _Transport(Transport):
    """Posts with httpx. Unlike zeep's own `post`, it logs no envelope: they can hold passwords."""

    def __init__(self, user: str, password: str, timeout_s: float) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._user = user
        self._auth = httpx.BasicAuth(user, password)
        self._timeout_s = timeout_s

    def post(self, address: str, message: bytes, headers: dict[str, str]) -> httpx.Response:
        where = httpx.URL(address).netloc.decode()
        try:
            # A connection for each call: the server serves one at a time, and an idle one that
            # stayed open would hold up every other client for five seconds.
            response = httpx.post(
                address,
                content=message,
                headers=headers | {"Connection": "close"},
                auth=self._auth,
                timeout=self._timeout_s,
                trust_env=False,
                follow_redirects=False,
            )
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise SoapRefused(
                f"cannot connect to SOAP at {where}: {error}",
                "check that the worldserver runs with SOAP.Enabled = 1, and that SOAP.IP and "
                "SOAP.Port match REALMCTL_SOAP_URL; in Docker, set AC_SOAP_IP=0.0.0.0",
            ) from None
        except httpx.TimeoutException:
            cause = f"SOAP at {where} gave no answer in {self._timeout_s:g} s"
            raise SoapUnknownOutcome(cause) from None
        except httpx.HTTPError:
            raise SoapUnknownOutcome(f"SOAP at {where} dropped the connection") from None
        self._check(response, where)
        # The core repeats a fault's text in <detail> without escaping it, which spoils the XML.
        content = _DETAIL.sub(b"", response.content)
        return httpx.Response(response.status_code, content=content)

    def _check(self, response: httpx.Response, where: str) -> None:
        status = response.status_code
        if status == httpx.codes.UNAUTHORIZED:
            raise SoapBadLogin(
                f"SOAP at {where} refused the login of {self._user}",
                "set REALMCTL_SOAP_USER and REALMCTL_SOAP_PASSWORD to a game account's",
            )
        if status == httpx.codes.FORBIDDEN:
            raise SoapLowLevel(
                f"the account {self._user} needs GM level 3 to use SOAP",
                f"on the server's console, run: account set gmlevel {self._user} 3 -1",
            )
        if response.is_redirect or response.is_client_error:
            raise SoapRefused(
                f"{where} answered HTTP {status}, so it is not the worldserver's SOAP port",
                "correct REALMCTL_SOAP_URL; the usual port is 7878",
            )
        # zeep takes an empty 202 for success, and any other XML with status 500 for a fault.
        expected = {200: b"executeCommandResponse", 500: b"faultstring"}.get(status)
        if not expected or expected not in response.content:
            raise SoapUnknownOutcome(f"{where} answered HTTP {status} without a SOAP result")


def _console_text(text: str | None) -> str:
    return (text or "").replace("\r\n", "\n").rstrip("\n")
