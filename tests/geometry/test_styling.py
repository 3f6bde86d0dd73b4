"""One problem, drawn in many styles."""

import hashlib
import os
import subprocess
import sys
from dataclasses import replace
from functools import cache
from io import BytesIO
from itertools import combinations, islice
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from app.geometry.check_results import verdict
from app.geometry.checks import check_all, check_problem
from app.geometry.construction import Blueprint, Style
from app.geometry.construction.program_writer import places_in
from app.geometry.illustrated import CannotMake
from app.geometry.problem import Problem
from app.geometry.styling import styled
from app.geometry.styling.crowding import is_crowded
from app.geometry.styling.freedoms import freedoms_of
from app.geometry.styling.wear import random_wear
from app.wolfram.graphics.png import to_png
from app.wolfram.program import scene_of
from app.wolfram.scene import Dot, Polygon
from tests.geometry.shorthand import problem
from tests.geometry.test_constructed_grids import PROBLEMS

TRIANGLE = problem(
    "△ABC; ∠ACB = 90°; AC = 4; BC = 3",
    "AB",
    "5",
    question="In triangle ABC, ∠ACB = 90°, AC = 4 and BC = 3. Find AB.",
    answer="AB² = AC² + BC² = 25, so AB = 5.",
)
PARALLELS = problem(
    "△ABC; D on AB; E on AC; DE ∥ BC; ∠ABC = 50°; ∠BAC = 60°",
    "∠AED",
    "70°",
    question="在△ABC中，点D在AB上，点E在AC上，DE∥BC，∠ABC=50°，∠BAC=60°，求∠AED的度数。",
    answer="∠ADE = ∠ABC = 50°，所以∠AED = 180° - 60° - 50° = 70°。",
)
CIRCLE = problem(
    "B on ⊙OA; C on ⊙OA; O on AB; ∠CAB = 35°; —BC",
    "∠ABC",
    "55°",
    question="AB is a diameter of circle O, C is on the circle, and ∠CAB = 35°. Find ∠ABC.",
    answer="55°",
)


@cache
def figures(source, count=8, every_given=False):
    found = list(islice(styled(source, "test", every_given), count))
    assert len(found) == count
    return found


def saying(words):
    return replace(TRIANGLE, question=f"{words} {TRIANGLE.question}")


def digest():
    drawn = [each for source in (PARALLELS, CIRCLE) for each in figures(source, 3)]
    return hashlib.sha256(repr([(each.problem, each.image) for each in drawn]).encode()).hexdigest()


@settings(max_examples=8, derandomize=True, deadline=None)
@given(st.sampled_from([TRIANGLE, PARALLELS, CIRCLE]), st.text(max_size=5), st.booleans())
def test_every_check_holds_for_the_program_and_the_words_that_are_handed_over(source, seed, every):
    for figure in islice(styled(source, seed, every), 2):
        assert verdict(check_all(figure.problem, scene_of(figure.program))) == "holds"
        assert Image.open(BytesIO(figure.image)).size == (figure.scene.width, figure.scene.height)
        assert min(label.size for label in figure.scene.labels) >= 10


def test_the_styles_differ_in_letters_fonts_colours_size_and_wear():
    drawn = figures(TRIANGLE, 30)
    assert len({each.problem.question for each in drawn}) > 8
    assert len({each.scene.labels[0].runs[0].font.split("-")[0] for each in drawn}) >= 4
    assert {Image.open(BytesIO(each.image)).format for each in drawn} == {"PNG", "JPEG"}
    assert {"RGBColor" in each.program for each in drawn} == {True, False}
    sides = [max(each.scene.width, each.scene.height) for each in drawn]
    assert min(sides) <= 150 < 400 < max(sides)


def side_ratios(layout):
    a, b, c = (layout[name] for name in "ABC")
    return abs(b - a) / abs(c - a), abs(c - b) / abs(c - a)


def test_a_constructed_program_gives_its_shape_and_its_unknowns_back():
    free = problem("△ABC; ∠BAC = 40°", "∠BAC", "40°")
    free = replace(free, facts=[*free.facts, 'EuclideanDistance["A","B"] == 2 x + 1', "x == 3"])
    blueprint = Blueprint(free)
    layout = {"A": 0j, "B": 7 + 0j, "C": 9.5 * np.exp(1j * np.radians(40)), "$x": 3, "$": 7}
    [placing] = blueprint.placings_in(blueprint.program(layout))
    assert side_ratios(placing) == pytest.approx(side_ratios(layout), rel=0.01)
    assert placing["$x"] == pytest.approx(3)


def test_styles_keep_the_shape_of_a_constructed_figure():
    question = "In triangle ABC, ∠BAC = 40°. Find ∠ABC + ∠ACB."
    free = problem("△ABC; ∠BAC = 40°", "∠ABC + ∠ACB", "140°", question=question, answer="140°")
    layout = {"A": 0j, "B": 4 + 0j, "C": 9 * np.exp(1j * np.radians(40)), "$": 7}
    figure = next(styled(free, "test", constructed=Blueprint(free).program(layout)))
    places = places_in(figure.program, Blueprint(figure.problem).givens.points).values()
    sides = [abs(a - b) for a, b in combinations(places, 2)]
    assert max(sides) / min(sides) == pytest.approx(9 / 4, rel=0.01)


def test_a_program_that_names_no_points_is_passed_over():
    figure = next(styled(CIRCLE, "test", constructed="Graphics[Circle[]]"))
    assert figure.image == figures(CIRCLE, 3)[0].image


def test_another_process_gives_the_same_bytes():
    script = "from tests.geometry.test_styling import digest; print(digest())"
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed.strip() == digest()
    assert next(styled(CIRCLE, "another")).image != figures(CIRCLE, 3)[0].image


def test_every_given_is_printed_on_request():
    for figure in figures(PARALLELS, 6, True):
        assert {"50°", "60°"} <= {label.text for label in figure.scene.labels}


def test_a_centre_has_a_dot_in_every_style():
    assert all(any(isinstance(s, Dot) for s in each.scene.shapes) for each in figures(CIRCLE))
    assert not all(any(isinstance(s, Dot) for s in f.scene.shapes) for f in figures(TRIANGLE, 30))


def test_a_figure_whose_words_give_a_direction_stays_upright():
    for figure in figures(saying("BC is horizontal, and A is directly above C."), 8):
        names = figure.problem.question
        b, c, a = (
            next(each.anchor for each in figure.scene.labels if each.text == name)
            for name in (names[0], names[1], names[22])
        )
        assert abs(b[1] - c[1]) < 0.3 * abs(b[0] - c[0])
        assert c[1] - a[1] > 3 * abs(c[0] - a[0])


@pytest.mark.parametrize(
    ("words", "turning", "colouring", "tinting"),
    [
        ("The figure below has a right angle, and vertical angles.", True, True, True),
        (r"Use $\left(x\right)$ in the right triangle.", True, True, True),
        ("如右图，已知△ABC。", True, True, True),
        ("B is on the right.", False, True, True),
        ("A ladder leans on a wall.", False, True, True),
        ("将它顺时针旋转。", False, True, True),
        ("It is drawn on a square grid.", False, True, True),
        ("AC is red.", True, False, False),
        ("Triangle ABC is shaded.", True, True, False),
    ],
)
def test_the_words_decide_what_may_change(words, turning, colouring, tinting):
    free = freedoms_of(Blueprint(saying(words)))
    assert (free.turning, free.colouring, free.tinting) == (turning, colouring, tinting)


def test_a_colour_that_the_text_names_is_the_only_one():
    for figure in figures(saying("AC is red."), 8):
        assert "{Red, " in figure.program
        assert "RGBColor" not in figure.program
        assert not any(isinstance(shape, Polygon) for shape in figure.scene.shapes)


def test_the_numbers_on_axes_are_never_too_small():
    for figure in figures(PROBLEMS["coordinates to read"][0], 6):
        assert min(label.size for label in figure.scene.labels) >= 12


def test_a_figure_is_crowded_only_when_it_is_small():
    blueprint = Blueprint(PARALLELS)
    layout = next(blueprint.layouts())
    assert is_crowded(*blueprint.annotated(layout, Style(width=70, height=70)))
    assert not is_crowded(*blueprint.annotated(layout, Style()))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 29), st.integers())
def test_wear_leaves_each_label_dark_and_in_its_shape(index, seed):
    scene = figures(TRIANGLE, 30)[index].scene
    png = to_png(scene)
    worn = random_wear(max(label.size for label in scene.labels), Random(seed)).applied_to(png)
    for label in scene.labels:
        before, after = (
            np.asarray(Image.open(BytesIO(each)).convert("L").crop(label.box), float).ravel()
            for each in (png, worn)
        )
        assert np.corrcoef(before, after)[0, 1] > 0.85
        assert np.ptp(after) > 100


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (replace(TRIANGLE, facts=()), "No figure can be constructed"),
        (replace(TRIANGLE, value="6", answer="6"), "passes the checks"),
    ],
)
def test_a_problem_with_no_sound_figure_is_refused(source, reason):
    with pytest.raises(CannotMake, match=reason):
        next(styled(source, "test"))


def test_a_segment_that_spells_so_is_no_word():
    source = problem(
        "O halves SU; SU = 10",
        "SO",
        "5",
        question="O is the midpoint of SU, and SU = 10. Find SO.",
        answer="Since O is the midpoint of SU, SO = SU/2 = 5.",
    )
    assert verdict(check_problem(source)) == "holds"


def test_a_figure_that_is_one_segment_has_no_inside_to_tint():
    facts = ['"M" == Midpoint[{"A", "B"}]', 'EuclideanDistance["A", "M"] == 4']
    question = "M is the midpoint of segment AB, and AM = 4. Find AB."
    line = Problem(question, "AB = 8.", "", facts, 'EuclideanDistance["A", "B"]', "8")
    figures = list(islice(styled(line, "line"), 16))
    assert len(figures) == 16
    assert not any("Polygon" in each.program for each in figures)
