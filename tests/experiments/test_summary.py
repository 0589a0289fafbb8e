"""The summary's figures, against their definitions."""

import json
from dataclasses import replace
from math import sqrt
from pathlib import Path
from statistics import NormalDist, mean, stdev

import pytest

from argusim.protocols.inquiry import WarrantInquiry
from argusim.sim import BadInput, Experiment, batch
from argusim.sim.experiments.intervals import Sample, agresti_min, t_quantile, wilson

Z = NormalDist().inv_cdf(0.975)


def sample(values):
    found = Sample()
    for value in values:
        found.add(value)
    return found


@pytest.mark.parametrize(
    ("freedom", "tabled"),
    [(1, 12.706), (2, 4.303), (3, 3.182), (10, 2.228), (29, 2.045), (120, 1.980), (10**5, 1.960)],
)
def test_students_t_matches_the_tables(freedom, tabled):
    assert t_quantile(freedom) == pytest.approx(tabled, abs=5e-4)


@pytest.mark.parametrize("hits", [0, 3, 20])
def test_wilsons_bounds_are_where_the_score_test_turns(hits):
    share, low, high = wilson(sample([1] * hits + [0] * (20 - hits)))
    assert low <= share == hits / 20 <= high
    assert low < high
    for bound in (low, high):
        assert abs(share - bound) == pytest.approx(Z * sqrt(bound * (1 - bound) / 20), abs=1e-7)


def test_agresti_and_mins_interval_is_walds_on_the_padded_table():
    up, down, n = 7.5 / 42, 2.5 / 42, 42
    margin = Z * sqrt((up + down - (up - down) ** 2) / n)
    found = agresti_min(sample([1] * 7 + [-1] * 2 + [0] * 31))
    assert found == pytest.approx((5 / 40, up - down - margin, up - down + margin))


def test_differences_are_paired_over_the_instances_that_both_finished():
    variants = {"full": {}, "short": {"agents.*.strategy": "frugal", "limits.moves": 15}}
    generator = {"use": "defeasible", "size": 14, "depth": 2, "conflict": 0.7}
    grid = {"generator.agents": [3, 2]}
    experiment = Experiment(generator=generator, grid=grid, variants=variants, repetitions=14)
    rows = batch(experiment, workers=1)
    *_, full, short = rows.summary("moves").rows
    pairs = [(a, b) for a, b in zip(rows[2::4], rows[3::4], strict=True) if not b["limit"]]
    assert 2 < len(pairs) < 14
    assert (full["n"], full["pairs"], full["difference"]) == (14, 0, None)
    assert (short["n"], short["cut_off"], short["failed"]) == (len(pairs), 14 - len(pairs), 0)
    for values, figures in (
        ([b["moves"] for _, b in pairs], ("mean", "high")),
        ([b["moves"] - a["moves"] for a, b in pairs], ("difference", "difference_high")),
    ):
        margin = t_quantile(len(values) - 1) * stdev(values) / sqrt(len(values))
        assert [short[f] for f in figures] == pytest.approx([mean(values), mean(values) + margin])


def test_a_share_is_matched_by_value():
    metrics = {
        "half": lambda t, s: 0.5,
        "grade": lambda t, s: "Aa"[s.seed],
        "ok": lambda t, s: True,
    }
    rows = batch(
        Experiment(scenario="mammogram", grid={"seed": [0, 1]}, metrics=metrics), workers=1
    )
    shares = {
        **dict.fromkeys(("verdict=Defeated", "agrees = True", "half=.50", "ok=TRUE"), (1, 1)),
        **dict.fromkeys(("verdict=No_Argument", "agrees=false", "half=2", "grade=none"), (0, 0)),
        f"moves={rows[0]['moves']}.0": (1, 1),
        "grade=a": (0, 1),
    }
    for measure, means in shares.items():
        assert tuple(line["mean"] for line in rows.summary(measure).rows) == means, measure
    for measure in ("half=big", "ok=maybe", "verdict=cut-off", "topic=mamm"):
        with pytest.raises(BadInput, match="is never"):
            rows.summary(measure)


def test_the_verdicts_of_a_users_protocol_are_learnt_from_the_rows():
    class Mine(WarrantInquiry):
        def outcome(self):
            return replace(super().outcome(), verdict="Overruled")

    keys = {"scenario": "mammogram", "settings": {"protocol": Mine}}
    rows = batch(Experiment(**keys, measures=["verdict=overruled", "verdict=upheld"]), workers=1)
    assert [line["mean"] for line in rows.summary().rows] == [1, 0]
    with pytest.raises(BadInput, match="did you mean `Overruled`"):
        rows.summary("verdict=overuled")


def test_users_text_stays_text_in_the_table_the_page_and_the_plot(cli):
    name = r"</td>[bold]$\nope{$"
    keys = {"scenario": "mammogram", "repetitions": 2, "variants": {name: {}}, "title": name}
    Path("e.json").write_text(json.dumps(keys))
    status, out, _ = cli("batch", "e.json", "--workers", 1, "--plot", "e.png")
    assert (status, out.count(name) > 1, "Wilson" in out) == (0, True, True)
    assert Path("e.png").read_bytes().startswith(b"\x89PNG")
    assert cli("batch", "e.json", "--plot", "e.png")[0] == 2
    summary = batch(Experiment(**keys), workers=1).summary("moves")
    assert "&lt;/td&gt;[bold]" in summary._repr_html_()
    assert list(summary.plot().axes[0].lines[-1].get_xdata()) == [summary.rows[0]["mean"]]
    out = cli("batch", "e.json", "--workers", 1, "--json", "--measure", "moves")[1]
    assert json.loads(out)["summary"] == summary.rows
