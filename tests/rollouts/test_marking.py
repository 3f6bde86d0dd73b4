import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.llm.exchanges import CallResult
from app.rollouts.marking import COUNTED, Mark, Verdict, mark_reply, other_answer, pass_rate
from app.runs.step_job import TextReply


def marked(text, truth="5", question="Find AB.", ending=CallResult.ANSWERED):
    return mark_reply(TextReply(text, ending), question, truth)


@pytest.mark.parametrize(
    ("reply", "truth", "verdict"),
    [
        (r"<think>Is it \boxed{4}? No.</think> \boxed{5} is the length.", "5", "right"),
        (r"\boxed{5}. No, wait: \boxed{4}", "5", "wrong"),
        (r"\boxed{\sqrt{52}}", r"2\sqrt{13}", "right"),
        (r"\boxed{7.21}", r"2\sqrt{13}", "right"),
        (r"\boxed{2}", r"2\sqrt{13}", "wrong"),
        (r"\boxed{60^\circ}", "60", "right"),
        (r"\boxed{x = 60°}", "60", "right"),
        (r"\boxed{\{1, 2\}}", r"\{2, 1\}", "right"),
        (r"\boxed{(3, 4)}", "(4, 3)", "wrong"),
        (r"\boxed{\text{March}}", "March", "right"),
        (r"\boxed{April}", "March", "wrong"),
        ("<think>Hm.</think> The answer is 5.", "5", "right"),
        (" Answer: 5", "5", "right"),
        ("**Answer:** 5, because 3² + 4² = 25.", "5", "right"),
        ("The answer is 5.\nI hope that helps.", "5", "right"),
        ("The answer is 4. To check it, 3 + 2 = 5.", "5", "wrong"),
        ("Answer: We use Pythagoras. AB² = 25. So AB = 5.", "5", "right"),
        ("Answer: First, AC = 3. Therefore AB = 5.", "5", "right"),
        ("Answer: AB = 4. So the perimeter is 5.", "5", "wrong"),
        ("AB² = 25, so AB = 5.", "5", "right"),
        ("The figure is missing", "5", "no answer"),
        (r"Put it in \boxed{}.", "5", "no answer"),
        (r"It is 5 or 6: \boxed{5", "5", "no answer"),
        (" \n", "5", "empty"),
    ],
)
def test_a_reply_is_marked_by_its_final_answer(reply, truth, verdict):
    assert marked(reply, truth).verdict == verdict


def test_a_reply_that_did_not_finish_is_neither_right_nor_wrong():
    assert marked(r"\boxed{5} or", ending=CallResult.CUT_OFF).verdict == "cut off"
    assert marked("No.", ending=CallResult.REFUSED).verdict == "refused"
    assert mark_reply(None, "Find AB.", "5").verdict == "call failed"


@given(st.lists(st.sampled_from(Verdict).map(Mark), min_size=1, max_size=16))
def test_replies_that_do_not_count_never_lower_a_rate(marks):
    counted = [each for each in marks if each.verdict in COUNTED]
    assert pass_rate(marks) == (pass_rate(counted) if 2 * len(counted) >= len(marks) else None)


@pytest.mark.parametrize(
    ("answers", "agreed"),
    [
        ([r"\frac{1}{2}", r"\frac{1}{2}", "0.5", "3"], (r"\frac{1}{2}", 3)),
        (["3", "3", "4", "4"], (None, 0)),
        (["3"], (None, 0)),
        (["7.2", "7.2", "7.2"], (None, 0)),
    ],
)
def test_another_answer_needs_a_majority_and_is_not_ours_rounded(answers, agreed):
    truth = r"2\sqrt{13}"
    assert other_answer([marked(rf"\boxed{{{x}}}", truth) for x in answers], truth) == agreed
