import json

from hypothesis import example, given
from hypothesis import strategies as st

from proctoring.live.messages import FIELDS, BadMessage, Rate, parse

values = st.none() | st.booleans() | st.integers() | st.text(max_size=5) | st.lists(st.none(), max_size=1)
names = st.sampled_from(sorted({name for fields in FIELDS.values() for name in fields}))
nearly_right = st.builds(
    lambda kind, rest: json.dumps({"type": kind, **rest}),
    st.sampled_from(list(FIELDS)) | values,
    st.dictionaries(names, values),
)


@given(st.text() | nearly_right)
@example("[" * 1999)
@example('{"type": "consent", "given": true, "notice": true}')
def test_any_text_is_refused_or_gives_exactly_its_typed_fields(text):
    try:
        kind, fields = parse(text)
    except BadMessage:
        return
    assert {name: type(value) for name, value in fields.items()} == FIELDS[kind]


@given(st.lists(st.floats(0, 20), max_size=200).map(sorted))
def test_no_timing_gets_more_through_than_the_rate_and_its_burst(times):
    rate = Rate(2, 4)
    assert sum(rate.allows(now) for now in times) <= 4 + 2 * max(times, default=0) + 1e-9
