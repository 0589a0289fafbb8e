import shutil
from functools import cache

import pytest
from helpers import FIXED, brief

from argusim.sim import Scenario, example, simulate

NAMES = [
    "</script><img src=x onerror=alert(1)>",
    "end",
    '=1+1 [bold]"q" \\N; #35; 5% $x$ &amp; _`{é}',
    "Ζωή 医者",
]
CONSTANT = '"</script> [bold] \\"q\\" \\\\n; # 5% <b> &lt; $x$ Ζωή"'


@pytest.fixture(scope="session")
def runs():
    """Gives a bundled example's transcript, running each only once."""
    return cache(lambda name: simulate(brief(name)))


@pytest.fixture(scope="session")
def village(tmp_path_factory):
    """The whole run of a population, and its log."""
    log = tmp_path_factory.mktemp("village") / "run.jsonl"
    return simulate(example("village-well"), log=log), log


@pytest.fixture(params=FIXED)
def name(request):
    return request.param


@pytest.fixture(scope="session")
def awkward_scenario():
    """Names and a constant that are syntax somewhere, and two arguments that attack each other."""
    claim = f"p({CONSTANT})"
    hands = [claim, f"~{claim}", "secret", ""]
    return Scenario(
        protocol="warrant-inquiry",
        topic=claim,
        title=NAMES[0],
        glossary={"p": NAMES[0], "secret": "never said"},
        agents={name: {"beliefs": hand} for name, hand in zip(NAMES, hands, strict=True)},
    )


@pytest.fixture(scope="session")
def awkward(awkward_scenario):
    return simulate(awkward_scenario)


@pytest.fixture(scope="session")
def society_scenario():
    return Scenario(
        protocol="warrant-inquiry",
        agents={"ann": {"beliefs": "a; c"}, "bob": {"beliefs": "a -> b"}, "cy": {"beliefs": "~c"}},
        dialogues={
            "first": {"topic": "b", "participants": ["ann", "bob"]},
            "second & last": {"topic": "c", "participants": ["ann", "cy"]},
        },
    )


@pytest.fixture(scope="session")
def society(society_scenario):
    return simulate(society_scenario)


@pytest.fixture(scope="session")
def installed():
    """Gives the path of a program, and skips the test if there is none."""
    return lambda program: shutil.which(program) or pytest.skip(f"{program} is not installed")


@pytest.fixture(scope="module")
def browser(installed):
    from playwright.sync_api import sync_playwright

    program = installed("chromium")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def tab(browser):
    tab = browser.new_page(viewport={"width": 1360, "height": 900}, offline=True)
    tab.set_default_timeout(15_000)
    return tab
