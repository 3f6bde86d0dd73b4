import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.answers.comparing import same_answer
from app.answers.conclusion import read_conclusion
from app.answers.reading import named_choice, read_answer
from app.answers.values import (
    Angle,
    Choice,
    Equation,
    Interval,
    Listing,
    PlusMinus,
    Point,
    Quantity,
    Ratio,
    Text,
    Unordered,
)
from app.answers.writing import for_graders, for_people, shown_answer

READ = [
    ("-2.5", Quantity, "-2.5"),
    (r"\$5", Quantity, "5"),
    ("1,200", Quantity, "1200"),
    ("$1,200.50", Quantity, "1200.5"),
    ("１２．５厘米", Quantity, "12.5"),
    ("49π cm²", Quantity, r"49\pi"),
    (r"$11 \mathrm{~cm}^{2}$", Quantity, "11"),
    ("(3+√3)m", Quantity, r"3 + \sqrt{3}"),
    ("3+2m", Quantity, "3 + 2m"),
    ("2⁴", Quantity, "2^{4}"),
    ("1½", Quantity, r"\frac{3}{2}"),
    (r"1 \frac { 5 } { 6 }", Quantity, r"\frac{11}{6}"),
    (r"\dfrac12", Quantity, r"\frac{1}{2}"),
    (r"\sqrt[3]{2}", Quantity, r"\sqrt[3]{2}"),
    ("2*sqrt(21)", Quantity, r"2\sqrt{21}"),
    ("180*acos(3/5)/pi", Quantity, r"\frac{180\arccos(\frac{3}{5})}{\pi}"),
    ("3 Sqrt[3]/2", Quantity, r"\frac{3\sqrt{3}}{2}"),
    ("2根号3", Quantity, r"2\sqrt{3}"),
    ("2倍根号3", Quantity, r"2\sqrt{3}"),
    ("5 root 3", Quantity, r"5\sqrt{3}"),
    ("x = 5 root 3 cm", Quantity, r"5\sqrt{3}"),
    ("The square root of 2.", Quantity, r"\sqrt{2}"),
    ("about 7.2", Quantity, "7.2"),
    ("x ≈ 7.2", Quantity, "7.2"),
    (r"AB \approx 7.2", Quantity, "7.2"),
    ("approx. 7.21 cm", Quantity, "7.21"),
    (r"$\approx 7.2$", Quantity, "7.2"),
    ("约7.2米", Quantity, "7.2"),
    ("10 sin 40°", Quantity, r"10\sin 40^\circ"),
    ("sin(x) y", Quantity, r"\sin x \cdot y"),
    ("AB = 5.", Quantity, "5"),
    ("x = 12 cm", Quantity, "12"),
    (r"So it is $\boxed{\frac{1}{2}}$.", Quantity, r"\frac{1}{2}"),
    ("25%", Quantity, r"25\%"),
    ("Two hundred and forty-one", Quantity, "241"),
    ("minus two thirds", Quantity, r"-\frac{2}{3}"),
    ("two and a half feet", Quantity, r"\frac{5}{2}"),
    ("一万零三百零五", Quantity, "10305"),
    ("负三点一四", Quantity, "-3.14"),
    ("百分之二十", Quantity, r"20\%"),
    ("73°", Angle, "73"),
    (r"m\angle ABC = 73^{\circ}", Angle, "73"),
    ("sixty degrees", Angle, "60"),
    ("六十度", Angle, "60"),
    ("45/2°", Angle, r"\frac{45}{2}"),
    ("30°15′", Angle, r"30^\circ 15'"),
    ("$2x+5y-10=0$", Equation, "2x + 5y - 10=0"),
    ("x²+y²=36", Equation, "x^{2} + y^{2}=36"),
    ("y = 2x + 1", Equation, "y=2x + 1"),
    ("xy = 6", Equation, "x y=6"),
    ("x≥3", Equation, r"x \geq 3"),
    ("1：5", Ratio, "1:5"),
    ("（3，-4）", Point, "(3, -4)"),
    ("(1,200)", Point, "(1, 200)"),
    ("3、4", Listing, "3, 4"),
    ("3,5", Listing, "3, 5"),
    ("3，5厘米", Listing, "3, 5"),
    ("3,5 cm", Quantity, "3.5"),
    ("x = 12,25 m²", Quantity, "12.25"),
    ("22,5°", Angle, "22.5"),
    ("30,60°", Listing, "30, 60"),
    ("30° and 150°", Listing, "30, 150"),
    ("x = 3, y = 4", Listing, None),
    ("3万", Quantity, "30000"),
    ("1.25亿元", Quantity, "125000000"),
    ("[1, 2)", Interval, "[1, 2)"),
    (r"\left(0, \sqrt{2}\right]", Interval, r"(0, \sqrt{2}]"),
    (r"\{1, 2\}", Unordered, r"\{1, 2\}"),
    ("x = ±2√3", PlusMinus, r"\pm 2\sqrt{3}"),
    (r"3 \pm 1", PlusMinus, r"3 \pm 1"),
    ("（Ｂ）", Choice, "B"),
]


@pytest.mark.parametrize(("text", "kind", "truth"), READ)
def test_an_answer_is_read_and_written(text, kind, truth):
    answer = read_answer(text)
    assert (type(answer), for_graders(answer)) == (kind, truth)
    assert same_answer(read_answer(for_people(answer)), answer)


@pytest.mark.parametrize(
    "text",
    [
        *("2 pies", "3 tanks", "cost 5", "0.33...", "U.S.", "N/A"),
        *("No", "II", "是", "United States", "Shape 1", "1e-5", "2018/19", "007", "①"),
        *("3:05", "5 pm", "2nd", "一百五", "twenty third", "one two", "f(2)"),
        *(r"m\angle 2 + m\angle 3 = 180", r"2\frac{1}{3}\pi", "1<x<2", "±2 + 1"),
    ],
)
def test_other_short_text_stays_whole(text):
    assert read_answer(text) == Text(text)
    assert for_graders(Text(text)) == text


@pytest.mark.parametrize(
    "text",
    [
        *("", "x is 5", "It is 5.", "Since AB = AC, x = 40.", "因为三角形是等腰的，所以是40"),
        *("x = 2 + 3 = 5", "AB = 2√3 ≈ 3.46", r"\boxed{3} or \boxed{4}", r"1+\boxed{3}"),
        *("9^9^9^9", "9**9**9**9", "9^{9^{9^9}}", "99999999!", "(" * 140 + "1" + ")" * 140),
        *("2cm×3cm", "cube root of 8", "4th root of 16", "square root of 2 x + 1"),
        *("3 or 4", "40°或140°", "root 3/2"),
        "9" * 5000,
    ],
    ids=lambda text: text[:20],
)
def test_working_and_endless_arithmetic_have_no_truth(text):
    assert read_answer(text) == Text(text)
    assert for_graders(Text(text)) is None


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("√12", "2*sqrt(3)", True),
        ("0.1", "1/10", True),
        ("7.21", r"2\sqrt{13}", False),
        ("10^{40}+1", "10^{40}", False),
        ("5 cm", "5", True),
        ("5 cm²", "5 square centimetres", True),
        ("5 cm", "5 m", False),
        ("60°", "π/3", True),
        ("60°", "60 cm", False),
        ("30°15'", "30.25°", True),
        ("sin 30°", "50%", True),
        (r"\sqrt[3]{-8}", "-2", True),
        ("(x+1)^2", "x²+2x+1", True),
        ("x+1", "y+1", False),
        ("2x+5y-10=0", "y = 2 - 0.4x", True),
        ("2x+5y-10=0", "0", False),
        ("x>3", "6<2x", True),
        ("x>3", "x<3", False),
        ("2:4", "1:2", True),
        ("1:2", "2:1", False),
        ("(1, 2)", "(2, 1)", False),
        ("1, 2", "1.0; 2", True),
        ("yes", "Yes.", True),
        ("9^{999999999}", "1", False),
        ("((9^{99})^{99})^{99}", "1", False),
        ("1/0", "2/0", False),
    ],
)
def test_two_answers_are_compared(one, other, same):
    assert same_answer(read_answer(one), read_answer(other)) is same
    assert same_answer(read_answer(other), read_answer(one)) is same


def test_a_choice_is_named_by_its_letter_or_its_value():
    choices = ["65°", "78°"]
    assert read_answer("B", choices) == read_answer(r"78^\circ", choices) == Choice(1, Angle(78))
    assert same_answer(read_answer("B", choices), read_answer("78"))
    assert not same_answer(read_answer("B", choices), read_answer("65", choices))


PIECES = [*"0129.,:;=<+-*/^(){}[]°√π²½%$xmA十分之 ", r"\frac", "sin", "cm", " and ", "two", "٣"]


@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(max_size=20))
def test_any_text_is_read_and_what_is_written_reads_back(text):
    answer = read_answer(text)
    for_graders(answer)
    same_answer(answer, read_answer("1"))
    assert isinstance(answer, Text) or not isinstance(read_answer(for_people(answer)), Text)


def test_a_set_has_no_order_and_an_interval_has_its_brackets():
    assert same_answer(read_answer("{1, √4}"), read_answer(r"\{2, 1\}"))
    assert not same_answer(read_answer("{1, 2}"), read_answer("{1, 2, 3}"))
    assert not same_answer(read_answer("[1, 2)"), read_answer("[1, 2]"))
    assert not same_answer(read_answer("±3"), read_answer("3"))


@pytest.mark.parametrize(
    ("text", "index"),
    [
        ("B. 78", 1),
        ("（Ｂ）", 1),
        ("78.0°", 1),
        ("√12", 2),
        ("A. 78", None),
        ("5", None),
        ("", None),
    ],
)
def test_a_choice_is_named_by_its_letter_or_by_its_value_in_any_spelling(text, index):
    assert named_choice(text, ["65", "78", r"2\sqrt{3}", "5 cm", "5 m"]) == index


@pytest.mark.parametrize(
    ("solution", "truth"),
    [
        ("AC = 4 and BC = 3, so AB = 5.", "5"),
        ("3 + 4 = 7", "7"),
        ("The angles add up to 180°. Therefore, ∠C = 180° − 130° = 50°.", "50"),
        ("1. The radius is 3.\n2. The area is $9\\pi$ cm².", r"9\pi"),
        ("By Pythagoras, the pole is **12 m** tall.", "12"),
        ("因为 AB = 6，所以周长为二十四。", "24"),
        ("The midpoint is (3, -4).", "(3, -4)"),
        ("Solving the pair gives x = 3 and y = 4.", None),
        ("So 2 + x = 9 and x = 7.", "7"),
        ("So x = 2 and x = 7.", None),
        ("From the figure, x = 3, y = 4.", None),
        ("So AB = 5 since BC = 3.", None),
        ("The side is not 5.", None),
        ("The triangles are congruent, so AB = CD.", None),
        ("The longer side is 5 times the shorter.", None),
    ],
)
def test_a_solution_gives_the_one_result_that_it_ends_on(solution, truth):
    assert for_graders(read_conclusion(solution)) == truth


def test_only_a_programs_notation_is_rewritten_for_display():
    assert shown_answer("B", ["3", "2*sqrt(21)"]) == r"$2\sqrt{21}$"
    for text in ("x = 5.0", r"2\pi", "**Yes**"):
        assert shown_answer(text) == text
