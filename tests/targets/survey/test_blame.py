from portable.targets.features import Feature
from portable.targets.survey.blame import Fate, verdicts

ADD, FFT = Feature("op", "add"), Feature("op", "fft")
COMPLEX, ODD = Feature("type", "complex"), FFT.having("odd")


def fate(verdict, about, *others):
    return Fate("", about, [about, *others], verdict)


def test_a_failure_goes_to_the_special_case_that_no_pass_has():
    found = verdicts([fate("runs", FFT), fate("wrong", FFT, ODD)])
    assert found == {"op:fft": "runs", "op:fft+odd": "wrong"}


def test_a_failure_that_nothing_explains_fails_its_op():
    assert verdicts([fate("runs", ADD), fate("crashes", ADD)]) == {"op:add": "crashes"}


def test_a_failure_that_another_explains_leaves_its_op_untried():
    found = verdicts([fate("uncompiled", FFT, COMPLEX), fate("uncompiled", COMPLEX)])
    assert found == {"type:complex": "uncompiled"}


def test_what_fails_sooner_than_its_explanation_is_blamed_too():
    found = verdicts([fate("uncompiled", FFT), fate("unreadable", ODD, FFT)])
    assert found == {"op:fft": "uncompiled", "op:fft+odd": "unreadable"}
