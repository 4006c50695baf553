"""Sets a sheet in LaTeX, as text that takes the font and the line breaks of the paper it is in."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path

import jinja2
import numpy as np

from ..charts import style
from ..charts.panels import Panel
from .design import Design
from .sheet import Confusion, Paragraph, Rows, Sheet, Token, one_line, tint

VIEW_IN_TEXT = {"bars": "text", "force": "ranked"}
"""LaTeX draws no bars, so these views give way to those that say the same in text."""
_ESCAPES = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # not a command's options
    "-": r"-\hspace{0pt}",  # two of these, or two commas, would form a ligature
    ",": r",\kern0pt{}",
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    "−": r"\ensuremath{-}",
    "±": r"\ensuremath{\pm}",
}
_LONGEST_BOX = 24  # characters; a longer word may break, so that it stays within the line
_VALUE_SHARE, _MOST_VALUES_SHARE, _GAP_SHARE = 0.31, 0.62, 0.01  # of the line's width
_DIGITS, _MOST_DECIMALS, _CELL_TINT = 3, 8, 0.4
_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    block_start_string="((*",
    block_end_string="*))",
    variable_start_string="((",
    variable_end_string="))",
    comment_start_string="((=",
    comment_end_string="=))",
    trim_blocks=True,
    keep_trailing_newline=True,
)


def latex(sheet: Sheet, design: Design) -> str:
    heading = [rf"\textbf{{{escaped(sheet.title)}}}", *map(escaped, sheet.subtitles)]
    parts = ["\\par\n".join(heading), *map(_block, sheet.blocks)]
    caveats = list(sheet.caveats)
    if sheet.has_intervals:
        caveats.insert(0, "± gives the 95% interval.")
    parts += [_tokens(sheet.key, space="\\quad\n"), escaped(" ".join(caveats))]
    size = design.font_size
    return _templates.get_template("figure.tex").render(
        body="\n\\par\\smallskip\n".join(filter(None, parts)),
        size=r"\small" if size is None else rf"\fontsize{{{size:g}}}{{{1.25 * size:g}}}",
        width=design.width and f"{design.width_points:.1f}",
        human=style.HUMAN.removeprefix("#").upper(),
        generator=style.GENERATOR.removeprefix("#").upper(),
    )


def escaped(text: str) -> str:
    """Text that LaTeX prints as it is. None of it can become a command."""
    return "".join(map(_character, unicodedata.normalize("NFC", one_line(text))))


def _character(character: str) -> str:
    if character in _ESCAPES or character.isascii():
        return _ESCAPES.get(character, character)
    return rf"\wordshapChar{{{character}}}{{{ord(character):04X}}}"


def _block(block: object) -> str:
    if isinstance(block, Confusion):
        return _confusion(block)
    assert isinstance(block, Paragraph | Rows)
    heading = rf"\textbf{{{escaped(block.heading)}}}\par" + "\n" if block.heading else ""
    return heading + (_tokens(block.tokens) if isinstance(block, Paragraph) else _rows(block))


def _tokens(tokens: Sequence[Token], space: str = "\n") -> str:
    """One token on each line of the source."""
    source = []
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        if following is None or token.space == "\n":
            source.append(_token(token) + ("\\par\n" if following else ""))
        elif token.space and token.unit == following.unit is not None:  # the unit's tint goes on
            source.append(_token(token, "\\ ") + "\\allowbreak\n")
        elif token.space:
            source.append(_token(token) + "{}" + space)
        else:
            may_break = following.text.isalnum() and not (token.text + following.text).isascii()
            source.append(_token(token) + ("\\allowbreak\n" if may_break else "%\n"))
    return "".join(source)


def _token(token: Token, ending: str = "") -> str:
    starts = range(0, len(token.text), _LONGEST_BOX)
    pieces = [escaped(token.text[start : start + _LONGEST_BOX]) for start in starts]
    pieces[-1] += ending
    return "\\allowbreak{}".join(_decorated(piece, token) for piece in pieces)


def _decorated(source: str, token: Token) -> str:
    if token.tint:
        colour = "".join(f"{round(255 * channel):02X}" for channel in token.tint)
        source = rf"\wordshapTint{{{colour}}}{{{source}}}"
    for command, applies in (
        ("textbf", token.bold),
        ("wordshapUnread", token.unread),
        ("wordshapMarked", token.marked),
        ("wordshapKept", token.kept),
    ):
        if applies:
            source = f"\\{command}{{{source}}}"
    return source


def _rows(block: Rows) -> str:
    """Each row is a paragraph of its own, so that a long list can run over pages."""
    names = [escaped(panel.name) for panel in block.panels]
    lines = [rf"\hfill{{}}{escaped(block.axis)}\par\nobreak" + "\n"]
    if any(names):
        lines.append(_row("", names) + "\\nobreak\n")
    lines.append("\\vspace{1pt}\\hrule width\\linewidth\\nobreak\\vspace{2pt}\n")
    largest = max(float(np.abs(panel.values).max(initial=0)) for panel in block.panels)
    decimals = int(np.clip(_DIGITS - 1 - np.floor(np.log10(largest or 1)), 0, _MOST_DECIMALS))
    for place, tokens in enumerate(block.rows):
        cells = [_cell(panel, place, decimals) for panel in block.panels]
        lines.append(_row(_tokens(tokens), cells) + "\\vspace{1pt}\n")
    return "".join(lines)


def _row(text: str, cells: Sequence[str]) -> str:
    share = min(_VALUE_SHARE, _MOST_VALUES_SHARE / len(cells))
    boxes = [(1 - len(cells) * (share + _GAP_SHARE), rf"\raggedright\strut{{}}{text}")]
    boxes += [(share, rf"\raggedleft{{}}{cell}") for cell in cells]
    sources = (rf"\parbox[t]{{{width:.3f}\linewidth}}{{{content}}}" for width, content in boxes)
    return "\\hfill\n".join(sources) + "\\par"


def _cell(panel: Panel, place: int, decimals: int) -> str:
    value, margin = panel.values[place], panel.margins[place]
    strength = _CELL_TINT * (style.UNSURE_TINT if panel.unsure[place] else 1)
    number = f"{value:+z.{decimals}f}".replace("-", "−")
    cell = _token(Token(number, tint=tint(value, strength) if value else None))
    return cell + escaped(f" ±{margin:.{decimals}f}" if margin else "")


def _confusion(block: Confusion) -> str:
    counts = block.counts
    rows = [["Label", *map(str, counts.columns)]]
    rows += [[str(label), *(f"{count:,}" for count in row)] for label, row in counts.iterrows()]
    header, *body = (" & ".join(map(escaped, row)) + " \\\\\n" for row in rows)
    columns = counts.shape[1]
    return (
        f"\\begin{{tabular}}{{l{'r' * columns}}}\n"
        f" & \\multicolumn{{{columns}}}{{c}}{{Predicted}} \\\\\n"
        f"{header}\\hline\n{''.join(body)}\\end{{tabular}}"
    )
