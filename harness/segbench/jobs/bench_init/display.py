"""Asks what reads the glass and hears the buzzer."""

import re
from dataclasses import replace

from segbench.drivers.analyzer import BUZZER, SYNC
from segbench.jobs.bench_init import camera, fixture, other_drivers
from segbench.jobs.bench_init.analyzers import DRIVERS, FoundAnalyzer
from segbench.jobs.bench_init.dialogue import NONE
from segbench.jobs.bench_init.draft import Draft, Table
from segbench.jobs.bench_init.interview import Interview
from segbench.jobs.bench_init.name_lists import expanded, shortened, wiring
from segbench.support.errors import InputError, quoted


def ask_display(talk: Interview, draft: Draft) -> Draft:
    found = {each.driver: each for each in talk.found.analyzers}
    options = {name: f"{each.title}, with {len(each.channels)} channels" for name, each in found.items()}
    options["analyzer"] = "A logic analyzer that was not found"
    if fixture.can_read(draft.device):
        options["fixture"] = fixture.TITLE
    options["camera"] = camera.TITLE
    options = other_drivers.added_to(options, "display")
    choice = talk.choose("What reads the glass?", options, next(iter(options)))
    if choice in found or choice == "analyzer":
        return _ask_pins(talk, draft, found.get(choice) or _ask_analyzer(talk))
    if choice == "fixture":
        return fixture.ask_fixture(talk, draft)
    if choice == "camera":
        return camera.ask_camera(talk, draft)
    return other_drivers.ask_driver(talk, draft, choice, "display")


def _ask_analyzer(talk: Interview) -> FoundAnalyzer:
    def driver(text: str) -> str:
        if not re.fullmatch(r"[a-z][\w-]*(:\S+)?", text) or text.partition(":")[0] == "demo":
            raise InputError(f"{quoted(text)} is not an analyzer's driver; `sigrok-cli -L` lists them")
        return text

    def channels(text: str) -> list[str]:
        names = expanded(text)
        if len(set(names)) < len(names) or any(re.search(r"[\s=]", name) for name in names):
            raise InputError("give each channel once, with commas between them, or a range such as D0-D15")
        return names

    name = talk.ask("Its driver in sigrok-cli?", driver, DRIVERS[0])
    return FoundAnalyzer(name, "logic analyzer", talk.ask("Its channels?", channels, "D0-D7"))


def _ask_pins(talk: Interview, draft: Draft, analyzer: FoundAnalyzer) -> Draft:
    panel, channels = draft.device.face.panel, analyzer.channels
    glass = [*(f"COM{n}" for n in range(panel.coms)), *(f"SEG{n}" for n in range(panel.segs))]
    if len(channels) <= panel.coms:
        talk.say(f"  ! this glass needs {panel.coms + 1} channels at least: one for each COM, and a SEG")
        return draft
    pins = [*glass, BUZZER, *draft.device.lines]
    notes = {"channels": "the channel on each of the unit's pins"}
    if "conn=" in analyzer.driver:
        notes["driver"] = "a USB address after conn= changes when the analyzer is plugged in again"
    table = Table(f"The glass, through sigrok-cli: {analyzer.title}", {"driver": analyzer.driver}, notes)

    def accept(text: str) -> dict[str, str]:
        wired = wiring(text, "pin", {pin: pin for pin in (*pins, SYNC)}, channels)
        by_pin = {pin: channel for channel, pin in wired.items()}
        draft.having(analyzer=table.changed(channels={p: c for p, c in by_pin.items() if p != SYNC}))
        return by_pin

    talk.say(
        "",
        f"The unit's pins are {shortened(pins)}. The Arduino fixture adds {SYNC}.",
        "Probe every COM, and as many SEGs as you can. Write - for an unused channel.",
    )
    question = f"Which pins are on {shortened(channels)}, in that order?"
    wired = talk.ask(question, accept, shortened([*glass, BUZZER][: len(channels)]))
    talk.say_wiring({channel: pin for pin, channel in wired.items()})
    draft = replace(draft, tables={"analyzer": table.changed(channels=wired)})
    return fixture.ask_fixture(talk, draft) if SYNC in wired else draft


def ask_sound_and_lines(talk: Interview, draft: Draft) -> Draft:
    """Only if a driver is installed that could add them."""
    questions = {"sound": "What hears the buzzer?"}
    if draft.device.lines:
        questions["lines"] = f"What watches {shortened(draft.device.lines)}?"
    played = {part for choice in draft.plan().choices for part in choice.parts}
    for part, question in questions.items():
        if part not in played and other_drivers.offering(part):
            choice = talk.choose(question, other_drivers.added_to({NONE: "Nothing"}, part), NONE)
            if choice != NONE:
                draft = other_drivers.ask_driver(talk, draft, choice, part)
                played = {part for choice in draft.plan().choices for part in choice.parts}
    return draft
