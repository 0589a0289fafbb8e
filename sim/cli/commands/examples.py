import sys
import tomllib
from typing import Annotated

import typer

from ....protocols.errors import known_name
from ...scenario.bundled import example_paths


def command(
    name: Annotated[str | None, typer.Argument(help="Print this example's file.")] = None,
) -> None:
    """List the bundled examples, or print one to start your own from."""
    paths = example_paths()
    if name is not None:
        sys.stdout.buffer.write(paths[known_name(name, paths, "example")].read_bytes())
        return
    width = max(map(len, paths))
    for name, path in paths.items():
        keys = tomllib.loads(path.read_text("utf-8"))
        print(f"{name:{width}}  {keys.get('protocol', ''):19}  {keys['title']}")
