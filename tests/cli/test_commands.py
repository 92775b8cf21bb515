import pytest


@pytest.mark.parametrize(
    ("word", "guess"), [("slove", "solve"), ("PATH", "path"), ("dist", "distance"), ("maze", "solve maze")]
)
def test_a_misspelt_command_gets_a_suggestion(word, guess, invoke):
    result = invoke(word, "tomato")
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"there is no command {word!r}. Did you mean {guess}?" in result.stderr


def test_a_word_like_no_command_gets_the_list(invoke):
    listing = "solve, check, mark, cases, problems, view, distance, path"
    assert f"'xyz'. The commands are {listing}." in invoke("xyz").stderr
