"""The ground truths of the RL formats, as the trainers' own graders take them."""

import json
import re
import tarfile

import math_verify
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from latex2sympy2_extended import NormalizationConfig
from mathruler.grader import extract_boxed_content, grade_answer

from app.answers.reading import read_value
from app.answers.values import Quantity
from app.exports.formats.base import answer_of
from app.exports.formats.messages import TRL
from app.exports.formats.rewards import EASYR1, TRL_GRPO
from app.exports.rows import NO_VARIANT, TRAIN, Row
from tests.shared import SHARED, needs_shared


def stored(answer, choices=None):
    return Row(TRAIN, 1, NO_VARIANT, "s/1", "s", "Find it.", choices, answer, answer, None, None)


def truth_of(answer, choices=None):
    return next((row["answer"] for row in EASYR1.shape([stored(answer, choices)])), None)


def sft_reply(row):
    """The row's boxed reply, which must answer the prompt that it has for RL."""
    [sft] = TRL.shape([row._replace(reply_style="boxed")])
    prompt, reply = (message["content"][-1]["text"] for message in sft["messages"])
    assert [each["prompt"][0]["content"] for each in TRL_GRPO.shape([row])] == [prompt]
    assert re.fullmatch(r"<think>\n.+\n</think>\n\\boxed\{.+\}", reply, re.DOTALL)
    assert reply.count(r"\boxed") == reply.count("<think>") == 1
    return reply


def trl_rewards(reply, truth):
    """As TRL's `accuracy_reward` calls math-verify."""
    boxed_first = math_verify.LatexExtractionConfig(
        normalization_config=NormalizationConfig(units=True),
        boxed_match_priority=0,
        try_extract_without_anchor=False,
    )
    said = math_verify.parse(reply, [boxed_first], extraction_mode="first_match")
    return math_verify.verify(math_verify.parse(f"${truth}$"), said)


def verifies(value, truth):
    return trl_rewards(rf"\boxed{{{value}}}", truth)


def assert_rewards_its_own_reply(row):
    [graded], reply = EASYR1.shape([row]), sft_reply(row)
    assert extract_boxed_content(reply) == graded["answer"]
    assert trl_rewards(reply, graded["answer"]), reply
    return graded["answer"]


def assert_grades(truth, right, wrong):
    for reply in (truth, *right):
        assert grade_answer(reply, truth), reply
        assert verifies(reply, truth), reply
    assert not grade_answer(wrong, truth)
    assert not verifies(wrong, truth)


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        ("$2x+5y-10=0$", ["2x+5y-10=0", "2x + 5y - 10 = 0"], "2x+5y-11=0"),
        ("x^2+y^2=36", ["x^2+y^2=36", "x^{2} + y^{2} = 36"], "x^2-y^2=36"),
        ("y=1/2x+1", [r"y=\frac{1}{2}x+1"], "y=2x+1"),
        ("y=2x+1", ["y = 2x + 1"], "y=2x-1"),
        ("73°", ["73", r"73^\circ", r"73^{\circ}", "73.0", "x = 73"], "107"),
        ("49π", [r"49\pi", r"49 \pi"], "49"),
        ("60 cm²", ["60", r"60\text{ cm}^2"], "3600"),
        ("2√13", [r"2\sqrt{13}", r"\sqrt{52}"], "2"),
        ("5*sqrt(3)/2", [r"\frac{5}{2}\sqrt{3}", r"\dfrac{5\sqrt{3}}{2}"], r"5\sqrt{3}"),
        ("四分之三", ["3/4", "0.75", r"\tfrac{3}{4}"], "4/3"),
        ("1½", [r"1\frac{1}{2}", "1.5"], "0.5"),
        ("25%", ["25", r"25\%"], "52"),
        ("[1, 2)", ["[1,2)"], "[1,2]"),
        ("{1, 2}", [r"\{1,2\}"], r"\{1,3\}"),
        ("±3", [r"\pm3"], "4"),
        ("1 : 5", ["1:5"], "5:1"),
        ("（3，-4）", ["(3,-4)", r"\left(3, -4\right)"], "(-4,3)"),
        ("<answer> 116 </answer>", ["116"], "64"),
        ("<think>180 - 64</think>\n<answer>116°</answer>", ["116"], "64"),
    ],
)
def test_a_truth_takes_the_usual_spellings_and_no_wrong_value(answer, right, wrong):
    assert_grades(assert_rewards_its_own_reply(stored(answer)), right, wrong)


@pytest.mark.parametrize(
    ("question", "solution", "value", "right", "wrong"),
    [
        ("Find ∠A.", "So ∠A = 50°.", "50 Degree", ["50", r"50^\circ"], "130"),
        ("Find ∠A.", "So ∠A = 60°.", "Pi/3", ["60", r"60^\circ"], "3"),
        ("Find AB.", "AB = 2√13 ≈ 7.2.", "2 Sqrt[13]", [r"2\sqrt{13}"], "2"),
        ("Find AB to the nearest tenth.", "AB = 2√13 ≈ 7.2.", "2 Sqrt[13]", ["7.2"], "7.3"),
        ("Find the ratio.", "The ratio is 2:3.", "2/3", ["2:3"], "3:2"),
        ("Find x and y.", "So x = 3 and y = 4.", "{3, 4}", ["3, 4"], "3, 5"),
        ("Find the coordinates of M.", "M is halfway.", "{3, 4}", ["(3,4)"], "(4,3)"),
        (
            "Find the volume.",
            r"V = \boxed{\frac{4}{3}\pi r^3}",
            "4 Pi r^3/3",
            [r"\frac{4}{3}\pi r^3"],
            "4",
        ),
        ("Which bar is tallest?", "The tallest is Tuesday's.", '"Tuesday"', ["Tuesday"], "Monday"),
        ("Find the volume.", "The volume is 36π cm³.", None, [r"36\pi"], "36"),
    ],
)
def test_a_confirmed_variants_truth_has_the_form_that_is_asked(
    question, solution, value, right, wrong
):
    row = Row(TRAIN, 1, 1, "v", "s", question, None, solution, value, None, None)
    truth = assert_rewards_its_own_reply(row._replace(confirmed_by="solver" if value else "other"))
    assert_grades(truth, right, wrong)


@pytest.mark.parametrize("answer", ["B", "B. 78", "78", "<answer>B</answer>", r"\boxed{78}"])
@pytest.mark.parametrize("label", ["{}. ", "({}) ", "{}、"])
def test_choices_stored_with_their_letters_are_lettered_once(answer, label):
    choices = [label.format(letter) + value for letter, value in [("A", "65"), ("B", "78")]]
    [row] = EASYR1.shape([stored(answer, choices)])
    assert "\nA. 65\nB. 78\n" in row["problem"]
    assert row["answer"] == "78"
    assert answer_of(stored("B", choices)) == "B. 78"


def test_an_answer_stored_in_tags_loses_them_for_fine_tuning_too():
    assert answer_of(stored("<answer> 116 </answer>")) == "116"


@pytest.mark.parametrize(
    "choices", [["5 cm", "5 m"], ["one", "two"], ["3", "It is not known"], ["AB = CD", "AB ∥ CD"]]
)
def test_a_choice_that_its_value_would_not_tell_apart_goes_by_its_letter(choices):
    assert truth_of("B", choices) == "B"


# How a dataset writes a value, and how a model does.
SPELLINGS = [
    ("{a}.{b}", "{a}.{b}0"),
    ("{a}√{b}", r"{a}\sqrt{{{b}}}"),
    ("{a}*sqrt({b})/101", r"\frac{{{a}\sqrt{{{b}}}}}{{101}}"),
    ("{a}π-{b}", r"{a}\pi - {b}"),
    (r"\frac {{ {a} }} {{ 101 }}", "{a}/101"),
]


@settings(max_examples=30, deadline=None)
@given(
    st.sampled_from(SPELLINGS),
    st.sampled_from(["{}", "${}$", "x = {}", "{}°", "{} cm²", "{}米", "<answer>{}</answer>"]),
    st.integers(2, 99),
    st.integers(2, 30),
)
def test_any_value_in_any_wrapping_is_graded_rightly(spelling, wrapping, a, b):
    written, reply = spelling
    truth = assert_rewards_its_own_reply(stored(wrapping.format(written.format(a=a, b=b))))
    assert_grades(truth, [reply.format(a=a, b=b)], reply.format(a=a + 1, b=b))


def public_documents():
    for path in (SHARED / "datasets").rglob("*.*"):
        if path.suffix == ".json":
            yield json.loads(path.read_bytes())
        elif path.suffix == ".jsonl":
            yield [json.loads(line) for line in path.read_bytes().splitlines()]
        elif path.suffix == ".gz":
            with tarfile.open(path, "r|gz") as archive:
                files = (each for each in archive if each.name.endswith(".json"))
                yield from (json.load(archive.extractfile(each)) for each in files)


def public_answers():
    answers = set()
    for document in public_documents():
        for record in document if isinstance(document, list) else [document]:
            answers.update(record.get(key) for key in ("answer", "problem_answer", "label"))
            answers.update(record.get("choices") or record.get("options") or ())
    return sorted(answer for answer in answers if isinstance(answer, str))


@needs_shared
def test_every_public_answer_is_graded_rightly():
    """math-verify is slow, so it grades one truth of each form, and mathruler every answer."""
    answers, verified = public_answers(), set()
    truths = {answer: truth for answer in answers if (truth := truth_of(answer))}
    assert len(truths) > 0.98 * len(answers) > 1000
    for answer, truth in truths.items():
        # No model writes FormalGeo's spelling, and the graders know few units.
        value = read_value(answer)
        has_unit = isinstance(value, Quantity) and value.unit
        reply = truth if has_unit or re.search(r"(?<!\\)(sqrt|pi)", answer) else answer.strip("$")
        assert grade_answer(reply, truth), answer
        assert grade_answer(extract_boxed_content(sft_reply(stored(answer))), truth), answer
        assert not grade_answer("987654", truth), answer
        if (form := re.sub(r"[1-9]", "1", truth)) not in verified:
            verified.add(form)
            assert_rewards_its_own_reply(stored(answer))
            assert not verifies("987654", truth), answer
