"""The examples in docs/play.md."""

from tests.test_docs import examples


def test_the_debuggers_examples_pass_and_are_skipped_on_a_bench(pytester):
    pytester.makepyfile("\n".join(examples("docs/play.md", "python")))
    pytester.runpytest_subprocess().assert_outcomes(passed=2)
    pytester.runpytest_subprocess("--bench", "virtual").assert_outcomes(skipped=2)


def test_the_recording_passes(cli, tmp_path):
    (tmp_path / "example").write_text(examples("docs/play.md", "text")[0])
    assert "PASS" in cli("run", "ht113ra", tmp_path / "example").out
