"""What a wiring settles about how each symbol looks."""

from itertools import permutations

from segbench.jobs.learn.layout import Place
from segbench.jobs.learn.typefaces import DIGIT, Typeface
from segbench.jobs.learn.wiring import Stroke, Wiring
from segbench.trace.picture import each_segment, union


def strokes_of(wiring: Wiring, place: Place) -> dict[str, int]:
    """The segments that each of the place's strokes could be, by its letter."""
    return {letter: wiring.candidates[Stroke(place, letter)] for letter in wiring.letters[place.typeface]}


def segments_of(wiring: Wiring, place: Place) -> int:
    """Every segment that could be part of the place."""
    return wiring.further_strokes(place) | union(strokes_of(wiring, place).values())


def undecided_strokes(wiring: Wiring, place: Place) -> dict[str, int]:
    return {letter: each for letter, each in strokes_of(wiring, place).items() if each.bit_count() > 1}


def shown_patterns(wiring: Wiring, place: Place) -> dict[str, int]:
    """Which of those segments were lit, for each symbol that the place showed while all were probed."""
    segments = segments_of(wiring, place)
    return {
        symbol: lit & segments
        for symbol, (lit, dark) in wiring.sightings[place].items()
        if symbol and not segments & ~(lit | dark)
    }


def wanted_symbols(wiring: Wiring, typeface: Typeface) -> list[str]:
    return list(dict.fromkeys([*typeface.alphabet, *wiring.symbols_seen(typeface)]))


def known_shapes(wiring: Wiring, typeface: Typeface) -> dict[str, str]:
    """The letters of the lit strokes, for each symbol whose whole shape is certain."""
    places = wiring.places_of(typeface)
    further = {place: wiring.further_strokes(place) for place in places}
    shapes = {}
    for symbol in wanted_symbols(wiring, typeface):
        lights = {letter: wiring.lights(typeface, letter, symbol) for letter in wiring.letters[typeface]}
        has_no_further_stroke = symbol in typeface.shapes or any(
            symbol in wiring.sightings[place] and not further[place] & ~wiring.sightings[place][symbol].dark
            for place in places
        )
        if has_no_further_stroke and None not in lights.values():
            shapes[symbol] = "".join(letter for letter, lit in lights.items() if lit)
    return shapes


def either_shapes(wiring: Wiring) -> dict[str, str]:
    """The digit that each shape would be, for both shapes of a 6, 7 or 9 that was not seen."""
    known = known_shapes(wiring, DIGIT)
    return {
        shape: digit
        for digit, usual in DIGIT.shapes.items()
        if digit not in known
        for shape in ("".join(sorted(usual.lower())), "".join(filter(str.islower, usual)))
    }


def digits_by_elimination(wiring: Wiring, place: Place) -> dict[int, str]:
    """The patterns that just one digit could make in this place, under any wiring that is still possible."""
    strokes, shapes = strokes_of(wiring, place), known_shapes(wiring, place.typeface)
    segments, digits = segments_of(wiring, place) & wiring.ever_lit, place.typeface.alphabet
    if segments.bit_count() != len(strokes) or not all(digit in shapes for digit in digits):
        return {}
    makers: dict[int, set[str]] = {}
    for order in permutations(1 << segment for segment in each_segment(segments)):
        wired = dict(zip(strokes, order, strict=True))
        if all(strokes[letter] & segment for letter, segment in wired.items()):
            for digit in digits:
                makers.setdefault(sum(wired[letter] for letter in shapes[digit]), set()).add(digit)
    stated = shown_patterns(wiring, place).values()
    return {lit: min(made) for lit, made in makers.items() if len(made) == 1 and lit not in stated}


def unmapped_segments(wiring: Wiring, place: Place) -> int:
    """Those that might be a stroke not yet found, in a symbol whose shape is not yet known."""
    further = wiring.further_strokes(place)
    if not further:
        return 0
    segments, shapes = 0, known_shapes(wiring, place.typeface)
    for symbol in set(wanted_symbols(wiring, place.typeface)) - set(shapes):
        sighting = wiring.sightings[place].get(symbol)
        segments |= further & ~sighting.dark if sighting else further
    return segments
