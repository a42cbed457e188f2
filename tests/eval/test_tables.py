import csv
import io

from markdown_it import MarkdownIt

from eval.tables import Table

AWKWARD = r"=1+1 | <b>*a*</b> [x](y) 5% & \input{z}_"
TABLE = Table("Gains", ["System", "Change"], [[AWKWARD, "-0.100"], ["@sum\n\x1b[2J", "+0.250"]], "A note.")


def test_text_is_aligned_and_holds_no_control_code():
    table = Table("Gains", ["System", "Change"], [["a\x1b", "+0.2"]], "A note.")
    assert table.text() == "Gains\nSystem  Change\na\\x1b     +0.2\nA note.\n"


def test_csv_keeps_numbers_and_disarms_formulas():
    assert list(csv.reader(io.StringIO(TABLE.csv())))[1:] == [[f"'{AWKWARD}", "-0.100"], [r"'@sum \x1b[2J", "+0.250"]]


def test_markdown_renders_as_the_same_text():
    tokens = MarkdownIt().enable("table").parse(TABLE.markdown())
    cells = [[(part.type, part.content) for part in token.children] for token in tokens if token.type == "inline"]
    assert cells[3:5] == [[("text", AWKWARD)], [("text", "-0.100")]]


def test_latex_holds_no_command_of_the_text():
    row = (
        r"=1+1 \textbar{} \textless{}b\textgreater{}{*}a{*}\textless{}/b\textgreater{} {[}x](y) 5\% \& "
        r"\textbackslash{}input\{z\}\_ & $-0.100$ \\"
    )
    assert row in TABLE.latex().splitlines()
