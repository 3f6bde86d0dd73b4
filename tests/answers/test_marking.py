import pytest

from app.answers.marking import mark_answer

CHOICES = ["7.2", "60", r"2 \sqrt { 3 }", "120"]
PARALLEL = "Which line is marked as parallel to line IJ?"
ON_LINE = "Apart from S and U, which points lie on the line? Give them in alphabetical order."
LONGER = "Of the segments AB and BE, which looks longer?"
ANGLE = "Does the figure show angle UVS as acute or as obtuse?"


@pytest.mark.parametrize(
    ("reply", "letter"),
    [
        ("<think>\nIt is 120 or so.\n</think>\n\\boxed{60}", "B"),
        (r"First \boxed{A}, but no: \boxed{\text{B}}", "B"),
        (r"\boxed{60^\circ}", "B"),
        ("Answer: B", "B"),
        (" B.", "B"),
        ("B. 60", "B"),
        ("Answer: B. 120", "B"),
        ("**Answer:** (D)", "D"),
        ("The correct answer is option D, because the angles add up.", "D"),
        ("The answer is B. This follows from the 120 in the figure.", "B"),
        ("The answer is 60.", "B"),
        ("The answer is:\n\\[\n60\n\\]", "B"),
        ("We halve 120:\n$$\nx = 60\n$$", "B"),
        ("We halve 120.\nSo x = 60.", "B"),
        ("The area of the figure is 120 square units.", "D"),
        (r"\boxed{2\sqrt{13}}", "A"),
        (r"\boxed{7.21}", "A"),
        (r"\boxed{\sqrt{12}}", "C"),
        (r"\boxed{3.46}", "C"),
        (r"\boxed{7.3}", None),
        (r"\boxed{60.4}", None),
        (r"\boxed{3}", None),
        ("Answer: A or B", None),
        ("A. 7.2 B. 60", None),
        ("The answer is not 60.", None),
        ("A triangle has three sides.", None),
        (r"\boxed{}", None),
    ],
)
def test_a_reply_names_at_most_one_choice(reply, letter):
    right = [x for x in "ABCD" if mark_answer(reply, "Find x.", x, CHOICES).correct]
    assert right == ([letter] if letter else [])


@pytest.mark.parametrize(
    ("question", "answer", "right", "wrong"),
    [
        ("Find x.", "5", ["The answer is 5.", "5", "x = 5", "So AB is 5 cm."], ["5.2", "5 or 6"]),
        ("Find x.", "5 cm", ["So AB is 5 cm.", "5"], ["So AB is 5 m."]),
        ("Is it isosceles?", "TRUE", ["True."], ["False"]),
        ("Find x.", "7.2", [r"\boxed{2\sqrt{13}}", "Answer: 7.20"], ["7", "7.26"]),
        ("Round x to the nearest unit.", "7", ["7.21"], ["7.6"]),
        ("What marks AB?", "2x - 1", [r"\boxed{-1+2x}", "AB is marked as 2x - 1."], ["2x + 1"]),
        ("What marks AB?", "x", ["x", "The label is x."], ["y", "5"]),
        (
            PARALLEL,
            "HK",
            ["KH", r"\boxed{\overline{HK}}", "Line IJ is parallel to line HK.", "Answer: hk"],
            ["IJ", "H", "HK or LM", "HK, LM", "It is not HK."],
        ),
        (
            ON_LINE,
            "C, E, I",
            ["I, C, E", "Points C, E and I.", r"\boxed{CEI}", "C, E and I lie between S and U."],
            ["C, E", "C, E, I, S", "The points are S, C, E, I and U."],
        ),
        (ON_LINE, "A", ["A", "Point A lies on it.", r"\boxed{A}"], ["A line is drawn.", "A, B"]),
        (LONGER, "BE", ["BE is longer than AB.", "The longer is EB."], ["AB looks longer than BE"]),
        ("Which angle is 40°?", "MRN", [r"\boxed{\angle NRM}", "Angle MRN."], ["RMN", "R"]),
        ("Which ray bisects it?", "BD", ["Ray BD"], ["DB"]),
        ("List the sides from shortest to longest.", "AB, BC", ["BA, BC"], ["BC, AB"]),
        (
            ANGLE,
            "obtuse",
            ["Obtuse.", r"\boxed{\text{obtuse}}", "Angle UVS is an obtuse angle."],
            ["acute", "It is acute or obtuse.", "It is not obtuse."],
        ),
    ],
)
def test_values_names_and_words(question, answer, right, wrong):
    assert [x for x in right + wrong if mark_answer(x, question, answer).correct] == right
