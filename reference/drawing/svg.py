"""What the pictures share: a frame with colours for light and dark, and escaped text."""

import re
from collections.abc import Iterable
from html import escape

CHARACTER_WIDTH = 7.3  # of the 12px monospace font
_STYLE = (
    ".gj{--paper:#fff;--ink:#1c2430;--soft:#8793a3;--box:#f3f5f8;--input:#e3effd;--slope:#0b5cad;--back:#8a4b00;"
    "--bad:#c0182b;font:12px ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace}"
    "@media(prefers-color-scheme:dark){.gj{--paper:#14181f;--ink:#e6eaf0;--soft:#768294;--box:#222935;"
    "--input:#1b3350;--slope:#7db8f7;--back:#f0b565;--bad:#ff8791}}"
    ".gj text{fill:var(--ink)}.gj .paper{fill:var(--paper)}.gj .head{font-weight:700}"
    ".gj .box{fill:var(--box);stroke:var(--soft)}.gj .input{fill:var(--input)}"
    ".gj .marked{stroke:var(--bad);stroke-width:2.5}.gj .wire{fill:none;stroke:var(--soft);stroke-width:1.3}"
    ".gj .slope{fill:var(--slope)}.gj .back{fill:var(--back)}.gj .bad{fill:var(--bad);font-weight:700}"
    ".gj .grid{stroke:var(--soft);opacity:.3}.gj .curve{fill:none;stroke:var(--slope);stroke-width:2}"
    ".gj .trail{fill:none;stroke:var(--back);stroke-width:1.2}"
    ".gj .tangent{fill:none;stroke:var(--bad);stroke-width:1.6;stroke-dasharray:6 4}"
)


def frame(width: float, height: float, label: str, parts: Iterable[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="gj" role="img" aria-label="{_escaped(label)}" '
        f'width="{width:.0f}" height="{height:.0f}" viewBox="0 0 {width:.0f} {height:.0f}">'
        f'<style>{_STYLE}</style><rect class="paper" width="100%" height="100%" rx="6"/>{"".join(parts)}</svg>'
    )


def text(x: float, y: float, words: str, style: str = "", anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" class="{style}">{_escaped(words)}</text>'


def _escaped(words: str) -> str:
    return escape(re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]", "?", words))
