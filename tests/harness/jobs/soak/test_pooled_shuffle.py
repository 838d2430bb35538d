from collections import Counter
from dataclasses import replace
from random import Random

from segbench.cards.deck import DECK
from segbench.cards.fairness import FAIR, count_deal, has_enough
from segbench.device.device import load_device
from segbench.jobs.soak.journal import Journal, SoakIdentity, read_journal
from segbench.jobs.soak.outcome import POOLED, record_of
from segbench.jobs.soak.plan import Corner, Plan
from segbench.jobs.soak.playing import Subject, play_unit
from segbench.jobs.soak.scenarios import cases_of
from segbench.jobs.soak.totals import Totals
from segbench.report.kinds import JOURNAL_FILE

CORNERS = [Corner(0, 3)]
PLAN = Plan(0, 1000, CORNERS)


def journal_of(deck, units):
    """No one unit has enough cards to judge."""
    journal, random = Journal(SoakIdentity("ht113ra", "", "", 0, CORNERS)), Random(0)
    for _ in range(units):
        totals = Totals()
        count_deal(totals.tally, random.sample(deck, 40))
        journal.whole_units.add(totals)
    return journal


def judged(journal):
    record = record_of(load_device("ht113ra"), PLAN, journal)
    return record, next(each for each in record.clauses if each.clause.id == FAIR)


def test_a_pool_passes_only_on_enough_cards():
    assert judged(journal_of(DECK, 5))[1].verdict == "unexercised"
    record, result = judged(journal_of(DECK, 20))
    assert (result.verdict, record.remarks) == ("pass", [])
    assert "detectable shortfall of a card" in [each.name for each in record.measurements]


def test_a_pool_that_was_saved_fails_with_no_unit_to_blame(tmp_path):
    journal_of(DECK[:-1], 20).save(tmp_path)
    journal = read_journal(tmp_path / JOURNAL_FILE)
    record, result = judged(journal)
    assert (record.outcome, record.remarks, cases_of(PLAN, journal.totals())) == ("fail", [POOLED], [])
    assert result.findings[0].expected.startswith("KC about")


def test_a_failure_that_an_earlier_release_stored_stands():
    journal = journal_of(DECK, 20)
    journal.whole_units.add(Totals(checks=Counter([FAIR]), violations=Counter([FAIR])))
    assert judged(journal)[1].verdict == "fail"


def test_a_unit_gives_its_counts_and_no_verdict_of_its_own():
    totals = play_unit(Subject.of(load_device("ht113ra"), None), PLAN, replace(PLAN.unit(1), hands=130))
    assert has_enough(totals.tally)
    assert not totals.checks[FAIR]
    assert FAIR not in [each.clause for each in totals.worst_measurements.values()]
