"""Beliefs from CSV files, data frames and other iterables."""

import pickle
import sqlite3
from contextlib import closing
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from argusim.agents import BeliefBase
from argusim.protocols import BadInput, Limits
from argusim.sim import Experiment, Scenario, batch, replay, simulate

FACTS = ["age({id}, {age})", "takes({id}, {drug}) @2"]
CLEAN = "id,age,drug\n007,70,Warfarin\np2,,aspirin\np3,4.50,\n"
BELIEFS = BeliefBase.parse(
    'age(007, 70); age(p3, 4.5); takes(007, "Warfarin") @2; takes(p2, aspirin) @2'
)
TABLE = {"file": "t.csv", "facts": FACTS}
RULE = "takes(P, aspirin) -> bleeds(P)"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text(CLEAN)


def scenario(beliefs="", **table):
    agents = {"a": {"beliefs": beliefs, "tables": [TABLE | table]}, "b": {}}
    return Scenario(protocol="warrant-inquiry", topic="bleeds(p2)", agents=agents)


def read(text, **table):
    Path("t.csv").write_bytes(text.encode())
    return scenario(**table).agents["a"].beliefs


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",,\n\n,,\n"),
        "Patients, by age\n\n" + CLEAN,
        CLEAN.replace("id,age,drug", '"ID",Age,DRUG'),
        CLEAN.replace("4.50,", "4.50"),
        CLEAN.replace("4.50", "４．５\xa0"),
        CLEAN + CLEAN,
        ("\ufeff" + CLEAN) * 2,
    ],
)
def test_a_file_as_it_is_saved(text):
    assert read(text) == BELIEFS


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('p,"4,5",x', "`decimal"),
        ('p,"1,234.5",x', "`decimal"),
        ("p,NA,x", "`missing"),
        ("p,01/02/2024,x", "looks like a date"),
        ("1.23457E+11,4,x", "rounded"),
        ("p,2024-02-30,x", "no date or time that exists"),
        ("p,31-Jan-50,x", "`date_format`"),
        ("1.2345678901234568e+17,4,x", "rounded"),
        ("drug,age,id", "another order"),
        pytest.param("p,4," + "x" * 131_073, "may have 131,072 characters", id="long"),
        ("p,#DIV/0!,x", "`missing"),
        ("p,(4.5),x", "negative"),
        ("Total,74.5,", "a total"),
        ("p,4,5,x", "has 4 cells"),
        ('p,4,"x\nq,5,y', "quotes"),
    ],
)
def test_a_doubtful_row_is_refused_on_its_line(row, cause):
    with pytest.raises(BadInput, match=cause) as raised:
        read(CLEAN + row)
    assert (raised.value.file, raised.value.line) == ("t.csv", 5)


def test_options_settle_doubts():
    text = "id;age;drug\np;1.234;NA"
    with pytest.raises(BadInput, match="two ways"):
        read(text)
    assert {*read(text, decimal=",", missing="NA")} == {"age(p, 1234) @1"}
    assert {*read(text, decimal=".", missing=[])} == {"age(p, 1.234) @1", 'takes(p, "NA") @2'}
    assert {*read("id;age;drug\np;-4,50;", decimal=",")} == {"age(p, -4.5) @1"}
    assert {*read("on\n1/2/24\n", facts='seen("{on}")')} == {'seen("1/2/24") @1'}


@pytest.mark.parametrize(
    ("fact", "cause"),
    [
        ("age({id}, {aeg})", "no column `aeg`; did you mean `age`"),
        ("age(ann, 4)", "names no column"),
        *((fact, "whole argument") for fact in ("{drug}({id})", "a(p{id})", "a({id}) @{age}")),
        *((fact, "whole argument") for fact in ('a("x {id}")', "a # {id}", "a({id}); b({id})")),
    ],
)
def test_bad_facts(fact, cause):
    with pytest.raises(BadInput, match=cause):
        scenario(facts=[fact])


def test_a_table_is_bounded():
    Path("t.csv").write_text("id\n" + "1\n" * 40)
    agents = {"a": {"tables": [TABLE | {"facts": "p({id})"}]}, "b": {}}
    with pytest.raises(BadInput, match="more beliefs than"):
        Scenario(protocol="inquiry", topic="a", agents=agents, limits=Limits(file_size=100))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("aX_\"'\\(){},;@#~&->\n é“0.", min_size=1, max_size=8).filter(str.strip))
def test_a_cell_is_one_constant(cell):
    for logic, fact in (("defeasible", 'p("{c}")'), ("classical", 'p("{c}") -> q')):
        base = BeliefBase.from_rows([{"c": cell}], fact, logic=logic)
        assert len(base) == 1 and BeliefBase.parse(str(base), logic) == base
    assert BeliefBase.from_rows([{"c": cell}], 'p("{c}")').query("p(other)").answer == "unknown"


@pytest.mark.parametrize("library", [None, "pandas", "polars"])
def test_frames_and_mappings_agree(library):
    columns = {
        "id": ["007", "P2", None],
        "n": [4.0, float("nan"), 1e-05],
        "on": [date(2024, 1, 31), None, date(2024, 2, 1)],
        "at": [datetime(2024, 1, 31), datetime(2024, 1, 31, 9, 30), None],
        "ok": [True, None, False],
    }
    rows = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    if library:
        rows = pytest.importorskip(library).DataFrame(columns)
    facts = ["n({n})", "on({id}, {on})", "at({id}, {at})", "ok({ok})"]
    assert BeliefBase.from_rows(rows, *facts) == BeliefBase.parse(
        'n(4); n(0.00001); on(007, "2024-01-31"); ok(true); ok(false)\n'
        'at(007, "2024-01-31T00:00:00"); at("P2", "2024-01-31T09:30:00")'
    )


def test_other_kinds_of_value():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(
        {"a": pandas.array([2**60, None], "Int64"), "b": pandas.Series([0.1, 2], dtype="float32")}
    )
    expected = BeliefBase.parse(f"a({2**60}); b(0.1); b(2)")
    assert BeliefBase.from_rows(frame, ["a({a})", "b({b})"]) == expected
    assert {*BeliefBase.from_rows([{"a": Decimal("1.50")}, {}], "a({a})")} == {"a(1.5) @1"}
    with pytest.raises(BadInput, match="row 2: in the column `a`, a cell holds one value"):
        BeliefBase.from_rows([{"a": 1}, {"a": [1]}], "a({a})")
    with pytest.raises(BadInput, match="from_rows"):
        scenario(frame)


@pytest.mark.parametrize(
    ("cell", "form", "meant"),
    [
        *((cell, None, "1950-03-04") for cell in ("1950/03/04", "4 Mar 1950", "March 4, 1950")),
        *((cell, None, "1950-03-31") for cell in ("31.03.1950", "3/31/1950", "31-MAR-1950")),
        ("04.03.1950", "%d.%m.%Y", "1950-03-04"),
        ("04.03.1950 9:30", "%d.%m.%Y", "1950-03-04T09:30:00"),
        ("03/04/1950 02:30 PM", "%m/%d/%Y %I:%M %p", "1950-03-04T14:30:00"),
        ("19500304", "%Y%m%d", "1950-03-04"),
        ("1950-03-04 00:00:00", None, "1950-03-04"),
        ("1950-03-04T09:30:00.50Z", None, "1950-03-04T09:30:00.5+00:00"),
        ("12:05 AM", None, "00:05"),
    ],
)
def test_dates(cell, form, meant):
    assert {*read(f"id;on\n199911;{cell}", facts="p({id}, {on})", date_format=form)} == {
        f'p(199911, "{meant}") @1'
    }


def test_a_date_that_belies_the_format_is_refused():
    with pytest.raises(BadInput, match=r"t.csv:3: .*no date in the table's `date_format`"):
        read("on\n01/02/2024\n01/31/2024", facts="p({on})", date_format="%d/%m/%Y")


def test_encodings():
    Path("t.csv").write_bytes("id\nZoë".encode("cp1252"))
    assert {*scenario(facts="p({id})", encoding="cp1252").agents["a"].beliefs} == {'p("Zoë") @1'}
    for keys, cause in [
        ({}, "t.csv:2: .*`encoding`"),
        ({"encoding": "rot13"}, "no encoding"),
        ({"encoding": "cp1252", "date_format": "DD.MM.YYYY"}, "date_format: expected the codes"),
    ]:
        with pytest.raises(BadInput, match=cause):
            scenario(facts="p({id})", **keys)


def test_stray_quotes_do_not_swallow_rows():
    with pytest.raises(BadInput, match=r"t.csv:2: .*runs on to line 4"):
        read('id\tage\tdrug\na\t1\t"x\nb\t2\ty\nc\t3\tz"\n')


ROWS = [("007", 70, "Warfarin"), ("p2", None, "aspirin"), ("p3", 4.5, None)]


def held(file, **keys):
    return scenario(file=file, **keys).agents["a"].beliefs


def test_a_workbook():
    book = pytest.importorskip("openpyxl").Workbook()
    for row in [("Patients",), (), ("id", "age", "drug"), *ROWS]:
        book.active.append(row)
    book.save("t.xlsx")
    assert held("t.xlsx") == BELIEFS
    births = book.create_sheet("births")
    for row in [("born", "n"), (date(1950, 3, 4), 0), (None, "#DIV/0!")]:
        births.append(row)
    book.save("t.xlsx")
    assert {*held("t.xlsx", table="births", facts="b({born})")} == {'b("1950-03-04") @1'}
    with pytest.raises(BadInput, match=r"t.xlsx:3: .*column `n`"):
        held("t.xlsx", table="births", facts="n({n})")
    assert held("t.xlsx") == BELIEFS
    book.copy_worksheet(book.active)
    book.save("t.xlsx")
    with pytest.raises(BadInput, match=r"set `table`.*Sheet, Sheet Copy"):
        held("t.xlsx")


@pytest.mark.parametrize("form", [None, "%d.%m.%Y", "%Y-%d-%m"])
def test_a_count_of_days_in_a_cell_that_is_formatted_as_a_date(form):
    book = pytest.importorskip("openpyxl").Workbook()
    book.active.append(["born"])
    book.active.append([18326])
    book.active["A2"].number_format = "dd.mm.yyyy"
    book.save("t.xlsx")
    assert {*held("t.xlsx", facts="b({born})", date_format=form)} == {'b("1950-03-04") @1'}


def test_a_bare_count_of_days_is_refused_where_dates_are_expected():
    keys = {"facts": "b({id}, {born})", "date_format": "%d.%m.%Y"}
    for other in ("04.03.1950", "18327"):
        with pytest.raises(BadInput, match=r"t.csv:2: .*column `born`, `18326` may be a spread"):
            read(f"id,born\nann,18326\nbo,{other}", **keys)
    assert {*read("id,born\n18326,04.03.1950", **keys)} == {'b(18326, "1950-03-04") @1'}
    assert not read("id,born\n18326,", **keys)
    assert {*read("id,born\nann,18326", facts=keys["facts"])} == {"b(ann, 18326) @1"}


def test_a_parquet_file():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(ROWS, columns=["id", "age", "drug"])
    frame.assign(dose=pandas.Series([0.1] * 3, dtype="float32")).to_parquet("t.parquet")
    assert held("t.parquet") == BELIEFS
    assert {*held("t.parquet", facts="d({dose})")} == {"d(0.1) @1"}
    with pytest.raises(BadInput, match="takes `table`"):
        held("t.parquet", table="patients")


def test_a_database():
    with closing(sqlite3.connect("t #1.db")) as database, database:
        database.execute("create table patients (id, age, drug)")
        database.executemany("insert into patients values (?, ?, ?)", ROWS)
        database.execute("create view totals as select count(*) as n from patients")
        database.row_factory = sqlite3.Row
        assert BeliefBase.from_rows(database.execute("select * from patients"), FACTS) == BELIEFS
    assert held("t #1.db", table="patients") == BELIEFS
    assert {*held("t #1.db", table="totals", facts="n({n})")} == {"n(3) @1"}
    with pytest.raises(BadInput, match="did you mean `patients`"):
        held("t #1.db", table="patient")
    with pytest.raises(BadInput, match=r"absent.db"):
        held("absent.db")
    assert not Path("absent.db").exists()


@pytest.mark.parametrize("suffix", ["xlsx", "parquet", "db"])
def test_a_damaged_file(suffix):
    Path(f"t.{suffix}").write_text(CLEAN)
    with pytest.raises(BadInput, match=f"t.{suffix}: .*cannot be read as"):
        held(f"t.{suffix}")


def test_floats_lose_nothing_in_silence():
    pandas, polars = pytest.importorskip("pandas"), pytest.importorskip("polars")
    short = pandas.Series([0.1, None], dtype="float32")
    kinds = ["float[pyarrow]", "float16", "category", "Float32"]
    frames = [pandas.DataFrame({"a": short.astype(kind)}) for kind in kinds]
    for frame in [*frames, polars.DataFrame({"a": [0.1, None]}, {"a": polars.Float32})]:
        assert {*BeliefBase.from_rows(frame, "a({a})")} == {"a(0.1) @1"}
    assert {*BeliefBase.from_rows(pandas.DataFrame({"a": [7, None]}), 'a("{a}")')} == {'a("7") @1'}
    for ids in pandas.Series([1, 2**53 + 1, None]), pandas.Series([1, 2**24 + 1], dtype="float32"):
        with pytest.raises(BadInput, match=r"row 2: in the column `a`, .* lost digits"):
            BeliefBase.from_rows(pandas.DataFrame({"a": ids}), "a({a})")


def test_any_iterable_serves_as_beliefs():
    for beliefs in (iter(["a", "b"]), {"a": 1, "b": 2}.keys(), map(str, "ab")):
        assert scenario(beliefs).agents["a"].beliefs - BELIEFS == BeliefBase.parse("a; b")
    meeting = {"topic": "a", "agents": {"x": {"beliefs": iter(["a"])}}}
    society = Scenario(protocol="inquiry", agents={"x": {}, "y": {}}, dialogues={"d": meeting})
    assert len(society.replace(seed=1).parts["d"].agents["x"].beliefs) == 1


def test_subtraction_keeps_levels_and_declarations():
    base = BeliefBase.parse("use_criterion(specificity); a; a @2; b")
    assert base - base == BeliefBase.parse("use_criterion(specificity)")
    assert base - "a; c" == BeliefBase.parse("use_criterion(specificity); a @2; b")
    with pytest.raises(BadInput, match="cannot be combined"):
        _ = base - BeliefBase.parse("a", "classical")


def test_a_function_that_compares_arguments_outlasts_union_and_subtraction():
    def longer(one, other):
        return len(one.support) > len(other.support)

    base = BeliefBase.parse("~a; b; b -> a").compared_by(longer)
    assert [one.query("a").answer for one in (base, base | "c", base - "c")] == ["yes"] * 3


def test_beliefs_and_tables_are_replaced_apart():
    profile = pickle.loads(pickle.dumps(scenario("a").agents["a"]))
    Path("t.csv").write_text("id,age,drug\nq,1,")
    assert profile.replace(beliefs="b").beliefs == BELIEFS | BeliefBase.parse("b")
    assert profile.replace(tables=[TABLE]).beliefs == BeliefBase.parse("a; age(q, 1)")
    assert profile.replace(tables=[]).beliefs == BeliefBase.parse("a")
    assert profile.replace(sincere=False).beliefs is profile.beliefs
    with pytest.raises(BadInput, match="did you mean `sincere`"):
        profile.replace(sincer=False)


def test_a_society_reads_tables_in_each_logic():
    dialogues = {
        "one": {"protocol": "warrant-inquiry", "topic": "bleeds(p2)"},
        "two": {"protocol": "information-seeking", "topic": "takes(p2, aspirin)"},
        "none": {"protocol": "speech-acts", "topic": "a", "agents": {"b": {"tables": []}}},
    }
    dialogues["one"]["agents"] = {"a": {"beliefs": RULE}}
    society = Scenario(agents={"a": {}, "b": {"tables": [TABLE]}}, dialogues=dialogues)
    assert [len(part.agents["b"].beliefs) for part in society.parts.values()] == [4, 4, 0]
    assert society.parts["two"].agents["b"].beliefs.logic == "classical"
    assert simulate(society).dialogues["one"].outcome.verdict == "warranted"


def test_an_experiment_carries_its_tables():
    Path("u.csv").write_text(CLEAN.replace("aspirin", "tea"))
    grid = {"agents.a.tables": [[TABLE], [TABLE | {"file": "u.csv"}]]}
    experiment = Experiment(scenario=scenario(RULE), grid=grid)
    dealt = Experiment(scenario=scenario(RULE), deal={"agents": 2})
    Path("t.csv").unlink(), Path("u.csv").unlink()
    assert [row["verdict"] for row in batch(experiment, workers=1)] == ["warranted", "no-argument"]
    [row] = batch(dealt, workers=1)
    assert sum(len(p.beliefs) for p in dealt.scenario_of(row["run"]).agents.values()) == 5


@pytest.mark.parametrize("where", ["scenario", "settings"])
def test_a_batch_notices_a_changed_table(where):
    def run():
        keys = {"scenario": scenario(RULE)}
        if where == "settings":
            keys = {"scenario": "mammogram", "settings": {"agents.*.tables": [TABLE]}}
        return batch(Experiment(**keys), "rows.csv", workers=1)

    assert list(run()) == list(run())
    Path("t.csv").write_text(CLEAN.replace("70", "71"))
    with pytest.raises(BadInput, match="changed"):
        run()


def test_a_logs_line_may_be_longer_than_a_file():
    simulate(scenario(RULE), log="log")
    Path("log").write_bytes(b" " * Limits().file_size + Path("log").read_bytes())
    assert replay("log").outcome.verdict == "warranted"
    with pytest.raises(BadInput, match="file_size"):
        BeliefBase.load("log")


@pytest.mark.parametrize("wrong", [3, None, [3], b"a"])
def test_what_is_no_text_is_bad_input(wrong):
    base = BeliefBase.parse("a") | "b"
    for read in (BeliefBase.parse, base.__sub__, base.__or__):
        with pytest.raises(BadInput, match="expected text"):
            read(wrong)


@pytest.mark.parametrize("cell", ["02.03.2004", "2/3/2004", "02-Mar-04"])
def test_the_suggested_date_format_reads_the_cell(cell):
    with pytest.raises(BadInput, match="two ways") as refusal:
        BeliefBase.from_rows([{"day": cell}], "born({day})")
    suggested = refusal.value.reason.split('"')[1]
    read = BeliefBase.from_rows([{"day": cell}], "born({day})", date_format=suggested)
    assert read == BeliefBase.parse('born("2004-03-02")')
