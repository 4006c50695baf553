"""Sets a sheet in LaTeX, as text that takes the font and the line breaks of the paper it is in."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path

import jinja2

from ..charts import style
from .design import Design
from .sheet import Confusion, Paragraph, Rows, Sheet, Token, one_line, plus_minus, signed

VIEW_IN_TEXT = {"bars": "text", "force": "ranked"}
"""LaTeX draws no bars, so these views give way to those that say the same in text."""
_ESCAPES = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    # Braces keep these from forming ligatures, and from being read as a command's options.
    **{character: f"{{{character}}}" for character in "-,[]*"},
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
_VALUE_SHARE, _MOST_VALUES_SHARE = 0.24, 0.6  # of the line's width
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
            source.append(_token(token) + ("\\allowbreak\n" if following.text.isalnum() else "%\n"))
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
    count = len(block.panels)
    share = min(_VALUE_SHARE, _MOST_VALUES_SHARE / count)

    def row(text: str, cells: Sequence[str]) -> str:
        boxes = [
            rf"\parbox[t]{{{0.99 - count * share:.3f}\linewidth}}{{\raggedright\strut{{}}{text}}}"
        ]
        boxes += [rf"\parbox[t]{{{share:.3f}\linewidth}}{{\raggedleft {cell}}}" for cell in cells]
        return "%\n".join(boxes) + "\\par\\vspace{1pt}\n"

    names = [escaped(panel.name) for panel in block.panels]
    lines = [
        row(escaped(block.axis), names) if any(names) else rf"\hfill{{}}{escaped(block.axis)}\par"
    ]
    lines.append("\\nobreak\\vspace{1pt}\\hrule width\\linewidth\\vspace{2pt}\n")
    for place, tokens in enumerate(block.rows):
        cells = []
        for panel in block.panels:
            cell = escaped(f"{signed(panel.values[place])} {plus_minus(panel.margins[place])}")
            cells.append(rf"\textcolor{{gray}}{{{cell}}}" if panel.unsure[place] else cell)
        lines.append(row(_tokens(tokens), cells))
    return "".join(lines)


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
