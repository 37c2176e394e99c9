"""The journal and the output, with no browser."""

import csv
from contextlib import closing
from pathlib import Path

import pytest

from surefoot import RowResult, UsageError, run_batch
from surefoot.batch.journal import Journal
from surefoot.batch.lookalikes import refuse_lookalikes
from surefoot.batch.output import Output
from surefoot.batch.plan import Plan
from surefoot.batch.results import Report
from surefoot.batch.rows import read_rows

ROWS = read_rows([{"name": "Åse", "Status": "=1+1"}, {"name": "-5", "Status": " @x"}], ["name"])


def journal(instruction="Add {name}", fresh=False):
    return closing(Journal(Path("out.journal"), {"instruction": instruction}, fresh=fresh))


def result(row, **fields):
    return RowResult(status="completed", row=row.number, values=row.values, **fields)


def test_a_row_that_began_is_interrupted_until_it_ends():
    with journal() as first:
        first.begin(ROWS[0])
        first.begin(ROWS[1])
        first.end(ROWS[1], Report(status="completed", output=[1]))
    with journal() as second:
        assert second.entry(ROWS[0]).report.status == "interrupted"
        assert second.entry(ROWS[1]).report.output == [1]


@pytest.mark.parametrize("fresh", [False, True])
def test_a_journal_serves_one_run_at_a_time(fresh):
    with journal() as first:
        first.begin(ROWS[0])
    with journal() as first:
        with pytest.raises(UsageError, match="running already"):
            journal(fresh=fresh)
        assert first.entry(ROWS[0])


def test_another_task_takes_over_only_while_nothing_has_acted():
    with journal("Ad {name}") as misspelt:
        misspelt.end(ROWS[0], Report(status="failed"))
    with journal() as right:
        assert right.entry(ROWS[0]) is None
        right.begin(ROWS[0])
    with pytest.raises(UsageError, match="another instruction: 'Add {name}'"):
        journal("Delete {name}")
    with journal("Delete {name}", fresh=True) as anew:
        assert anew.entry(ROWS[0]) is None


@pytest.mark.parametrize(
    "before, after", [("007", "7"), ("1,50", "1.5"), ("2024-03-01", "3/1/2024"), ("true", "TRUE")]
)
async def test_a_row_that_a_spreadsheet_has_respelt_is_not_run_again(before, after):
    plan = Plan([{"code": before}], "Add {code}", {})
    with closing(Journal(Path("out.csv.journal"), plan.identity, fresh=False)) as earlier:
        earlier.end(plan.rows[0], Report(status="completed"))
    Path("out.csv").write_text("results")
    with pytest.raises(UsageError, match=f"Row 1 seems to have run already, with '{before}'"):
        await anext(run_batch([{"code": after}], "Add {code}", out="out.csv"))
    assert Path("out.csv").read_text() == "results"


def test_rows_that_only_resemble_an_earlier_one_may_run():
    new = read_rows([{"code": code} for code in ("10", "-1", "0.1", "1a", "1")], ["code"])
    refuse_lookalikes([{"code": "1"}], new)
    with pytest.raises(UsageError, match="Row 5"):
        refuse_lookalikes([{"code": "01"}], new)


def test_a_damaged_journal_is_refused_and_kept():
    Path("out.journal").write_text("not a database " * 20)
    with pytest.raises(UsageError, match="Cannot use the journal"):
        journal()
    assert Path("out.journal").read_text().startswith("not a database")


def test_the_csv_is_for_excel_and_holds_no_formula():
    results = [
        result(ROWS[0], output={"a": "é"}, message="+x;=y\n=z"),
        result(ROWS[1], output="\tz"),
    ]
    Output(Path("out.csv"), ROWS).close(results)
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbfname,Status (input),status,")
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        picked = ("name", "Status (input)", "output", "message")
        assert [[row[name] for name in picked] for row in csv.DictReader(file)] == [
            ["Åse", "'=1+1", '{"a": "é"}', "'+x;'=y\n'=z"],
            ["-5", "' @x", "'\tz", ""],
        ]


def test_a_locked_output_loses_nothing(caplog):
    Path("out.jsonl").mkdir()  # no more replaceable than a file that Excel holds
    output = Output(Path("out.jsonl"), ROWS)
    output.open([])
    output.add(result(ROWS[1]))
    output.close(map(result, ROWS))
    assert len(Path("out (2).jsonl").read_text("utf-8").splitlines()) == 2
    assert output.path == Path("out (2).jsonl") and "out (2).jsonl" in caplog.text
