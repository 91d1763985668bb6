"""`scribblescope serve`."""

from pathlib import Path
from typing import Annotated

import typer

from scribblescope.cli.console import tell


def serve(
    study: Annotated[
        Path | None,
        typer.Argument(
            dir_okay=False,
            help="The study file, made if it is new.",
            show_default="scribblescope/my-study.study in your home folder",
        ),
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="Listen on this port.", show_default="8765, if free"),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the studio in the browser.")] = True,
    lan: Annotated[
        bool, typer.Option("--lan", help="Let tablets and phones on this network join by QR code.")
    ] = False,
    lan_address: Annotated[
        str | None,
        typer.Option(metavar="IP", help="As --lan, on only this one of the computer's addresses."),
    ] = None,
) -> None:
    """Open the studio in the browser: record, score, review and report."""
    import ipaddress
    import threading

    from scribblescope.core.wording import text
    from scribblescope.study.store.database import Study
    from scribblescope.web.door import Door
    from scribblescope.web.keys import Keys
    from scribblescope.web.server import AlreadyOpenError, run_studio

    if lan_address:
        try:
            usable = not ipaddress.IPv4Address(lan_address).is_unspecified
        except ValueError:
            usable = False
        if not usable:
            raise typer.BadParameter(text("serve.bad_address"), param_hint="--lan-address")
    lan = lan or bool(lan_address)

    def ready(port: int, joined: bool) -> None:
        door = Door(keys)
        tell(text("serve.running", url=door.address(port), path=opened.path))
        if lan or joined:
            tell(text("serve.still_joined" if joined else "serve.lan"))
        if browser:  # some browsers do not return until they are closed
            threading.Thread(target=door.open_in_browser, args=(port,), daemon=True).start()

    with Study(study or Path.home() / "scribblescope" / "my-study.study", create=True) as opened:
        keys = Keys(opened.path)
        try:
            run_studio(opened, keys, port=port, lan=lan, lan_address=lan_address, ready=ready)
        except AlreadyOpenError as other:
            door = Door(keys)
            tell(text("serve.already", path=opened.path, url=door.address(other.port)))
            if browser:
                door.open_in_browser(other.port)
