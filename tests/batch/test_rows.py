from datetime import datetime, time, timedelta
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest

from surefoot import UsageError
from surefoot.batch.job import Job
from surefoot.batch.rows import read_rows

NAMES = ["first_name", "code"]
EXPECTED = [{"first_name": "Håkon", "code": "007"}, {"first_name": "Hélène", "code": "1,50"}]
CLEAN = 'First name,Code\nHåkon,007\nHélène,"1,50"\n'


def read(content, names=NAMES, name="rows.csv", **options):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_rows(name, names, **options)


def variables(rows):
    return [row.variables for row in rows]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r").rstrip(),
        "FIRST NAME;code\nHåkon;007\nHélène;1,50\n",
        " firstName \tCODE\nHåkon\t007\nHélène\t1,50\n",
        'First name, Code\nHåkon, 007\nHélène, "1,50"\n',
        '"Best" members\n' + CLEAN,
        "\ufeffFirst name;Code\nHåkon;007\n\ufeffFirst name;Code\nHélène;1,50\n",
        "sep=;\nMembers, by name\n;\n\nFirst name;Code;\nHåkon;007;\n;;\n\nHélène;1,50;\n",
        'Code,Town,First name\n007,"a;b\nc",Håkon\nCode,Town,First name\n"1,50",,Hélène\n',
    ],
)
def test_a_file_gives_the_same_rows_however_it_was_saved(content):
    assert variables(read(content)) == EXPECTED


@pytest.mark.parametrize(
    "name, encoding",
    [
        *[("Иван Петров", "cp1251"), ("Łukasz Żółć", "cp1250"), ("£10", "cp1252")],
        *[("דוד כהן", "cp1255"), ("Jānis Bērziņš", "cp1257"), ("山田太郎", "cp932")],
    ],
)
def test_one_name_among_plain_ones_tells_the_code_page(name, encoding, caplog):
    plain = "Ann Lee;ann@example.com\r\n" * 200
    content = f"name;email\r\n{plain}{name};a@example.com\r\n".encode(encoding)
    assert variables(read(content, ["name"]))[-1] == {"name": name}
    assert "looks wrong, give --encoding" in caplog.text


def test_a_named_encoding_is_obeyed():
    assert read("a\nÅ".encode("cp850"), ["a"], encoding="cp850")[0].variables == {"a": "Å"}


def test_values_stay_as_typed():
    rows = read('amount\n1,50\n" x "\n"a""b"\n{code}\n', ["amount"])
    assert [row.variables["amount"] for row in rows] == ["1,50", " x ", 'a"b', "{code}"]


def test_json_lines_and_mappings():
    text = '{"First Name": "a\u2028b", "code": 1.50}\r\n\n{"code": null, "first_name": true}'
    assert variables(read(text, name="rows.jsonl")) == [
        {"first_name": "a\u2028b", "code": "1.50"},
        {"first_name": "true", "code": ""},
    ]
    rows = read_rows(iter([{"first name": float("nan"), "Code": 7}, {}]), NAMES)
    assert variables(rows) == [{"first_name": "", "code": "7"}]


def test_a_workbook_gives_what_its_cells_show():
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    sheet.append(["Members"])
    sheet.append(["First name", "Code"])
    cells = [
        *[(7, "000", "007"), (1.5, "#,##0.00", "1.50"), (0.1 + 0.2, "General", "0.3")],
        *[(0.07, "0%", "7%"), (-1.256, "0.0", "-1.256"), (100, "General", "100")],
        *[(datetime(2024, 3, 1), "dd/mm/yyyy", "2024-03-01"), (True, "General", "TRUE")],
        *[("007", "@", "007"), (None, "General", "")],
        *[(21341234, "00000\\-0000", "02134-1234"), (123456, "0# ## ## #", "01 23 45 6")],
        *[(750, "[$-409]00000;@", "00750"), (12.5, '_("$"* #,##0.00_);(0.00)', "12.50")],
        *[(0.075, "0.0\\ %", "7.5%"), (7, '0"%"', "7"), (1e-5, "General", "0.00001")],
        *[(time(9, 30), "h:mm", "09:30"), (timedelta(hours=30), "[h]:mm:ss", "30:00:00")],
        *[(1234, "# ##0", "1234"), ("a_x000D_\nb", "General", "a\r\nb")],
    ]
    for value, number_format, _ in cells:
        sheet.append(["Ann", value])
        sheet.cell(sheet.max_row, 2).number_format = number_format
    book.save("rows.xlsx")
    assert [r.variables["code"] for r in read_rows("rows.xlsx", NAMES)] == [c[2] for c in cells]


def save_workbook(change):
    book = openpyxl.Workbook()
    for cells in (["First name", "Code", "Note"], ["Ann", 1, "=B2*2"], [None, 2, "#N/A"]):
        book.active.append(cells)
    change(book.active)
    book.save("rows.xlsx")


def test_a_merged_cell_belongs_to_each_of_its_rows_and_unused_cells_do_no_harm():
    save_workbook(lambda sheet: sheet.merge_cells("A2:A3"))
    assert [row.variables["first_name"] for row in read_rows("rows.xlsx", NAMES)] == ["Ann", "Ann"]


@pytest.mark.parametrize(
    "change, message",
    [
        (lambda sheet: sheet.cell(3, 2, "=1+1"), "formula in B3 has no saved value"),
        (lambda sheet: sheet.cell(3, 2, "#N/A"), "B3 holds the error #N/A"),
        (lambda sheet: setattr(sheet.row_dimensions[3], "hidden", True), "Row 3 is hidden"),
        (lambda sheet: sheet.cell(5, 1, "Exported on 1 March"), "Row 5 looks like a total or a"),
    ],
)
def test_a_cell_that_is_no_value_is_named(change, message):
    save_workbook(change)
    with pytest.raises(UsageError, match=message):
        read_rows("rows.xlsx", NAMES)


def test_a_workbook_with_a_damaged_sheet_is_refused():
    save_workbook(lambda sheet: None)
    with ZipFile("rows.xlsx") as whole, ZipFile("cut.xlsx", "w") as cut:
        for name in whole.namelist():
            cut.writestr(name, whole.read(name)[: -200 if "sheet1" in name else None])
    with pytest.raises(UsageError, match="not a readable workbook"):
        read_rows("cut.xlsx", NAMES)


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.csv", "Title\nFirst name;Town\nAnn;Oslo", "no column 'code'; it has 'First name', 'T"),
        ("a.csv", "first_name,code,CODE\na,b,c", "the column 'code' twice"),
        ("a.csv", "first_name,code\na,b\n\nc,1,50", "Line 4 has 3 values, but the header has 2"),
        ("a.csv", "first_name,code\na", "Line 2 has 1 value,"),
        ("a.csv", 'first_name,code\na,"b\nc,d\n', "Line 2 is not valid CSV"),
        ("a.csv", "first_name,code\na,1\nb,2\nTotal,3\n", "Line 4 looks like a total"),
        ("a.csv", "first_name,code\n,(kg)\nb,2\n", "Line 2 looks like units"),
        ("a.csv", "", "has no rows"),
        ("a.xls", bytes(range(32)) * 20, "is not text"),
        ("a.xlsx", "first_name,code", "not a readable workbook"),
        ("a.jsonl", '{"first_name": 1, "code": 2}\n{"code": 2}', "Line 2 has no column 'first_n"),
        ("a.jsonl", '{"first_name": 1, "code": 2, "code": 3}', "the column 'code' twice"),
        ("a.jsonl", '{"first_name": "\\ud83d", "code": 2}', "Line 1 has half of a character"),
        ("a.jsonl", "[1]", "Line 1 is not a JSON object"),
    ],
)
def test_a_fault_is_named(name, content, message):
    with pytest.raises(UsageError, match=message):
        read(content, name=name)


def test_rows_keep_their_keys_when_the_file_is_rearranged():
    before = read("first_name,code\na,1\nb,2\na,1\n")
    after = read("Town,CODE,First Name\nx,2,b\ny,1,a\nz,1,a\n")
    assert len({row.key for row in before}) == 3
    assert [row.key for row in after] == [before[index].key for index in (1, 0, 2)]


def test_rows_keep_their_keys_when_an_editor_changes_what_nobody_sees():
    before, after = read('first_name,code\né,"1\n2"'), read('first_name,code\ne\u0301 ,"1\r\n2"')
    assert before[0].key == after[0].key


def test_a_key_must_tell_different_rows_apart():
    first, changed = (read(f"id,code\n1,{code}", ["code"], key=["ID"])[0] for code in "ab")
    assert first.key == changed.key
    with pytest.raises(UsageError, match="Line 2 and line 3 differ, but have the same key"):
        read("id,code\n1,a\n1,b", ["code"], key=["id"])


def test_only_names_are_columns():
    job = Job(instruction='Send {"a": 1} and {} to {who} as {user} with {KEY}', url="x.test/{id}")
    job.constants["user"] = "me"
    assert job.columns(["KEY"]) == ["who", "id"]


def test_a_value_in_the_address_stays_a_value():
    job = Job(instruction="x", url="shop.test/items/{id}/edit?q={id}#top")
    encoded = "a%2Fb%3Fc%3D1%26d%23%20%C3%A5"
    address = f"https://shop.test/items/{encoded}/edit?q={encoded}#top"
    assert job.address({"id": "a/b?c=1&d# å"}) == address
    for value in ("..", ""):
        with pytest.raises(UsageError, match="would lead elsewhere"):
            job.address({"id": value})
    assert job.names_its_site


def test_a_variable_may_be_the_start_of_the_address():
    job = Job(instruction="x", url="{site}/items?q={q}", constants={"site": "http://a.test:81/"})
    assert job.address({"q": "a&b"}) == "http://a.test:81/items?q=a%26b"
    assert job.names_its_site


def test_a_column_may_be_the_whole_address_but_names_no_site():
    job = Job(instruction="x", url="{link}")
    assert job.address({"link": "https://a.test/?x=1"}) == "https://a.test/?x=1"
    with pytest.raises(UsageError, match="not a web address"):
        job.address({"link": "javascript:void(0)"})
    assert not job.names_its_site
    assert not Job(instruction="x", url="https://{tenant}.test/").names_its_site
