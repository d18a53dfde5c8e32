"""One machine's whole installation: web server, Celery workers and scheduler."""

import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Self

import waitress
from django.conf import settings
from django.core.servers.basehttp import get_internal_wsgi_application

from annotation import addresses
from annotation.errors import Refusal
from annotation.queues import QUEUES
from beholder.supervisor import Supervisor

EVERY_INTERFACE = {"0.0.0.0", "::"}


class Server:
    """Takes the port at once, so that a busy one is reported before any long preparation."""

    def __init__(self, host: str, port: int) -> None:
        try:
            self.web = waitress.create_server(
                get_internal_wsgi_application(),
                host=host,
                port=port,
                threads=4,
                connection_limit=900,
                asyncore_use_poll=True,
                ident="",
                clear_untrusted_proxy_headers=False,
                max_request_body_size=settings.MAX_UPLOAD_BYTES + 2**20,
            )
        except (OSError, OverflowError, ValueError) as error:
            raise Refusal(
                f"Cannot listen on {host}:{port}: {error}. Try another --port."
            ) from error
        name = "127.0.0.1" if host in EVERY_INTERFACE else f"[{host}]" if ":" in host else host
        settings.ALLOWED_HOSTS.append(name)
        addresses.remember_local_address(
            f"http://{name}:{getattr(self.web, 'effective_port', port)}"
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.web.close()

    def run(self, announce: Callable[[], None]) -> None:
        """Serve until Ctrl-C."""
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        workers = [["worker", "--queue", queue] for queue in QUEUES]
        with suppress(KeyboardInterrupt), Supervisor([*workers, ["scheduler"]]):
            announce()
            self.web.run()
