"""The app's state, and its spelling as a URL's query."""

from urllib.parse import parse_qs, urlencode

from hypothesis import given
from hypothesis import strategies as st

from wordshap.pages.state import PUBLIC_FIELDS, TYPED_FIELDS, Focus, State, from_query, to_query

FOCUSES = st.builds(
    Focus,
    refined=st.integers(0, 9),
    sentence=st.none() | st.integers(1, 99),
    removed=st.frozensets(st.integers(0, 40)),
    editing=st.booleans(),
    edit=st.none() | st.text(),
)
STATES = st.builds(
    State,
    budget=st.none() | st.integers(2, 1000),
    text=st.none() | st.text(),
    models=st.lists(st.text(min_size=1)).map(tuple),
    target=st.none() | st.text(),
    matches=st.dictionaries(st.text("0123456789abcdef", min_size=1), st.text()),
    confidence=st.lists(st.floats(0, 1), min_size=2, max_size=2).map(sorted).map(tuple),
    explain=FOCUSES,
    reviews=FOCUSES,
)


def opened(link):
    return from_query(parse_qs(link, keep_blank_values=True))


@given(STATES)
def test_a_state_comes_back_from_its_url(state):
    assert opened(urlencode(to_query(state, PUBLIC_FIELDS + TYPED_FIELDS), doseq=True)) == state


def test_what_was_typed_is_not_in_the_public_query():
    typed = State(text="secret", search="secret", compare=Focus(edit="secret", editing=True))
    assert to_query(typed, PUBLIC_FIELDS) == {"compare-editing": ["1"]}


def test_links_of_the_last_release_open():
    assert opened(
        "text=Fine&models=a&models=b&class=neutral&view=force&explain0-sentence=2"
    ) == State(
        text="Fine", models=("a", "b"), target="neutral", view="force", explain=Focus(sentence=2)
    )
    assert opened("dataset=d&review=r&review-sentence=3&match-1f=positive&budget=500") == State(
        dataset="d", review="r", reviews=Focus(sentence=3), matches={"1f": "positive"}, budget=500
    )
    assert opened("on=a+review&two=methods&first=m&method2=lime&section=Scores") == State(
        on="a review", compared="methods", first="m", method2="lime", section="Scores"
    )


def test_what_cannot_be_read_is_left_at_its_default():
    assert opened("seed=x&confidence=1&explain-removed=3-a&unknown=1") == State()
    assert len(opened("explain-removed=0-99999999999").explain.removed) == 30_000


def test_a_choice_resets_only_what_depends_on_it():
    used = Focus(refined=2, removed=frozenset({1}))
    state = State(review="r", explain=used, reviews=used, compare=used)
    assert state.after({"text": "New"}) == State(text="New", review="r", reviews=used)
    assert state.after({"dataset": "d"}) == State(dataset="d", explain=used, compare=used)
    assert state.after({"seed": 1}).explain == Focus(removed=frozenset({1}))
    assert state.after({"review": "r"}) == state
