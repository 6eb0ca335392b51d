"""Tables and sentences as HTML, for the page and for a report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote

from likelihood.dashboard import text
from likelihood.dashboard.chart import Style
from likelihood.lazy import lazy

Cell = str | int | float | None
DF_MEANING = (
    "Degrees of freedom: one for each parameter that the null fixes, but two for an end of the "
    "range of possible values."
)
_DASHES = {"solid": "solid", "dot": "dotted"}


@dataclass(frozen=True)
class Sentence:
    text: str
    verdict: bool = False
    quiet: bool = False

    def html(self) -> str:
        kind = "lk-quiet" if self.quiet else "lk-verdict" if self.verdict else ""
        return f'<p class="lk-readout {kind}">{text.html(self.text)}</p>'


@dataclass(frozen=True)
class Table:
    """Plain text and numbers. The first column names the rows."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    terms: Mapping[str, str] = field(default_factory=dict)
    styles: Sequence[Style | None] = ()
    highlight: int | None = None
    verdict: bool = False

    def csv(self) -> str:
        return text.spreadsheet([self.columns, *self.rows])

    def html(self) -> str:
        title = text.html(self.title)
        head = "".join(map(self._heading, range(len(self.columns))))
        body = "".join(self._row(index) for index in range(len(self.rows)))
        name = "-".join("".join(c if c.isalnum() else " " for c in self.title.lower()).split())
        return (
            f'<div class="lk-table"><div class="lk-scroll" role="group" tabindex="0" '
            f'aria-label="{title}"><table><caption>{title}</caption><thead><tr>{head}</tr></thead>'
            f'<tbody>{body}</tbody></table></div><div class="lk-foot">{self._glossary()}'
            f'<button type="button" data-file="{name[:60]}.csv" data-csv="{quote(self.csv())}" '
            f'aria-label="CSV of {title}">CSV</button></div></div>'
        )

    @lazy
    def _kinds(self) -> list[str]:
        """Each column's class: one that holds a sentence is set to the left, and may wrap."""
        longest = (
            max(len(_shown(cell)) for cell in cells)
            for cells in zip([""] * len(self.columns), *self.rows, strict=True)
        )
        return [
            ' class="lk-long"' * (index > 0 and size > 32) for index, size in enumerate(longest)
        ]

    def _heading(self, index: int) -> str:
        column = self.columns[index]
        term = self.terms.get(column)
        shown = text.html(column)
        inner = f'<abbr title="{text.html(term)}">{shown}</abbr>' if term else shown
        return f'<th scope="col"{self._kinds[index]}>{inner}</th>' if column else "<td></td>"

    def _row(self, index: int) -> str:
        name, *cells = map(_shown, self.rows[index])
        if index < len(self.styles) and (style := self.styles[index]):
            border = f"{_DASHES.get(style.dash, 'dashed')} {style.colour}"
            name = f'<span class="lk-sample" style="border-top:3px {border}"></span>{name}'
        opening = '<tr class="lk-best">' if index == self.highlight else "<tr>"
        rest = "".join(
            f'<td{self._kinds[i]} data-name="{text.html(self.columns[i])}">{cell}</td>'
            for i, cell in enumerate(cells, 1)
        )
        return f'{opening}<th scope="row">{name}</th>{rest}</tr>'

    def _glossary(self) -> str:
        """A tooltip cannot be reached by touch or by keyboard, so the terms are listed too."""
        items = "".join(
            f"<li><b>{text.html(term)}</b>: {text.html(meaning)}</li>"
            for term, meaning in self.terms.items()
        )
        return (
            items and f"<details><summary>What the terms mean</summary><ul>{items}</ul></details>"
        )


def _shown(cell: Cell) -> str:
    if isinstance(cell, str):
        return text.html(cell)
    return f"{cell:,}".replace("-", text.MINUS) if isinstance(cell, int) else text.number(cell)
