"""A scene as PNG.

Labels reach resvg as outlines. So it loads no font, cannot drop a character, and draws exactly
the ink that was measured.
"""

import string

import resvg

from app.wolfram.graphics.svg import paint, to_svg
from app.wolfram.graphics.typesetting.glyphs import font_name, glyph
from app.wolfram.scene import Label, Scene

UNTRANSFORMED = 1, 0, 0, 0, 1, 0


def _as_outlines(label: Label) -> str:
    paths = []
    for run in label.runs:
        x, fill = run.x, paint("fill", run.color)
        for character in run.text if run.visible else "":
            shape = glyph(character, run.font)
            scale = run.size / shape.units
            if shape.outline:
                paths.append(
                    f'<path transform="matrix({scale:.6f} 0 0 {-scale:.6f} {x:.2f} {run.y:.2f})"'
                    f' d="{shape.outline}" {fill} fill-rule="nonzero"/>'
                )
            x += shape.advance * run.size
    return "".join(paths)


def to_png(scene: Scene) -> bytes:
    """The scene as an opaque image of `scene.width` by `scene.height` pixels."""
    tree = resvg.usvg.Tree.from_str(to_svg(scene, _as_outlines), resvg.usvg.Options.default())
    return resvg.render(tree, UNTRANSFORMED)


def warm_up() -> None:
    """Read the commonest characters, so that a worker's first figure is as quick as the rest."""
    for font in (font_name(), font_name(bold=True), font_name(italic=True)):
        for character in string.ascii_uppercase + string.digits + "°∠△":
            glyph(character, font)
