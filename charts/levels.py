"""The units on which explanations of one text are shown together."""

from collections.abc import Sequence
from dataclasses import replace

from ..errors import WordshapError
from ..explainers import Explanation
from ..explainers.assembly import ROUGH_NOTE


def leading_level(explanations: Sequence[Explanation]) -> tuple[Explanation, ...]:
    """The finest units that the explanations share, and that are more than noise in all of them."""
    if all(e.finest_trusted is e for e in explanations):
        return on_common_units(explanations)
    return sentence_level(explanations)


def level_notes(e: Explanation, shown: Explanation, remedy: str = "") -> list[str]:
    """The caveats of what is shown, and why it is not the unit that was asked for."""
    if shown.unit == e.unit or e.is_trusted:
        return list(e.notes)
    error = f"{e.relative_error:.0%}"
    why = f"The values of single {e.unit}s are about {error} off, so this shows sentences."
    if not shown.is_trusted:
        why += f" Even those are about {shown.relative_error:.0%} off, which is little but noise."
    return [why + remedy, *(note for note in e.notes if not note.startswith(ROUGH_NOTE))]


def on_common_units(explanations: Sequence[Explanation]) -> tuple[Explanation, ...]:
    """Each model has phrases of its own, so the others' words are added up over the first's."""
    first, *others = explanations
    for index, other in enumerate(others):
        if other.spans == first.spans:
            continue
        if not (first.inner and other.inner):
            raise WordshapError("These divide the text differently. Compare them by words.")
        sums = other.inner.summed(first.inner_ranges, "phrase", None)
        others[index] = replace(sums, example=other.example)
    return first, *others


def sentence_level(explanations: Sequence[Explanation]) -> tuple[Explanation, ...]:
    """One value per sentence. Where models cut sentences differently, the values are sums."""
    levels = [e.by_sentence for e in explanations]
    if len({level.spans for level in levels}) > 1:
        levels = [replace(e, coarse=None).by_sentence for e in explanations]
    pairs = zip(levels, explanations, strict=True)
    return on_common_units([replace(level, example=e.example) for level, e in pairs])
