import re
from pathlib import Path

import pytest
from typer.main import get_command

from qa.interfaces.cli import build_app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)


def commands(*words):
    """Each command line that runs something, with its command."""
    command = get_command(build_app(words))
    for word in words:
        command = command.commands[word]
    if not hasattr(command, "commands"):
        yield " ".join(["qa", *words]), command
    for name in getattr(command, "commands", ()):
        yield from commands(*words, name)


def test_every_command_and_option_is_documented():
    names = {name for line, command in commands() for name in (line, *(o for p in command.params for o in p.opts))}
    assert sorted(name for name in names if name.startswith(("qa ", "--")) and name not in MANUAL) == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", re.sub(r"`[^`]*`", "", page.read_text("utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []
