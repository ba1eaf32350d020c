"""What the prompt asks, and what is done with the answers."""

import re

from gui import settings
from gui.review.keys import TYPE_KEYS, Bindings
from gui.review.marking import Marking
from gui.review.prompt import Field, Prompt
from labelling.errors import Refusal
from labelling.names import listed, name_key
from labelling.reviews.labels import Label
from labelling.video.shown import Frame


class Questions:
    def __init__(self, marking: Marking, prompt: Prompt, bindings: Bindings, zones: list[str]) -> None:
        self._zones = ("", *zones) if zones else ()
        self._marking, self._prompt, self._bindings = marking, prompt, bindings
        self._standard = marking.review.standard

    def find_type(self) -> None:
        self._marking.pause()
        self._prompt.ask([Field("Start or end which type?")], lambda answers: self._mark_by_name(answers[0]))

    def _mark_by_name(self, typed: str) -> None:
        types = self._standard.types
        exact = self._standard.find(typed) if typed else self._marking.in_hand
        found = [exact] if exact else [each for each in types if name_key(typed) in name_key(each.name)]
        if len(found) == 1:
            number = types.index(found[0]) + 1
            self._marking.mark(
                found[0], self._bindings.hint(f"mark_{number}" if number <= TYPE_KEYS else "find_type")
            )
        else:
            problem = (
                f"could be {listed((each.name for each in found), 4)}"
                if found
                else "is not in any type's name"
            )
            self._marking.said.emit(f"'{typed}' {problem}.", "warn")

    def note(self) -> None:
        def ask(label: Label) -> None:
            self._prompt.ask(
                [Field("Note", label.note)], lambda answers: self._marking.describe(note=answers[0])
            )

        self._marking.edit_selected(ask)

    def count(self) -> None:
        self._marking.pause()
        self._marking.in_turn(self._ask_count)

    def _ask_count(self, frame: Frame) -> None:
        review = self._marking.review
        here = next((each for each in review.counts if each.time == frame.time), None)
        what = here.what if here else settings.recall("counting", "people")

        def keep(typed: str, what: str) -> None:
            if not re.fullmatch(r"[0-9]{0,9}", typed) or not what:
                raise Refusal("A count is a whole number of something, such as 12 people.")
            review.set_count(frame.time, what, int(typed) if typed else None)
            settings.remember("counting", what)
            self._marking.changed.emit()
            self._marking.said.emit(
                f"Counted {typed} {what}." if typed else "There is no count here.", "good"
            )

        fields = [Field("How many", str(here.value) if here else ""), Field("Of what", what)]
        self._prompt.ask(fields, lambda answers: self._marking.in_turn(lambda _: keep(*answers)))

    def attributes(self) -> None:
        self._marking.edit_selected(self._ask_attributes)

    def _ask_attributes(self, label: Label) -> None:
        (event_type,) = (each for each in self._standard.types if each.name == label.type)
        names = [each.name for each in event_type.attributes]
        fields = [
            Field(each.name, label.attributes.get(each.name, ""), ("", *each.choices) if each.choices else ())
            for each in event_type.attributes
        ]
        fields += [
            Field("Zone", label.zone, self._zones),
            Field("Type", label.type, [each.name for each in self._standard.types]),
        ]

        def keep(answers: list[str]) -> None:
            *values, zone, type_name = answers
            merged = {**label.attributes, **dict(zip(names, values, strict=True))}
            attributes = {name: value for name, value in merged.items() if value}
            self._marking.describe(attributes=attributes, zone=zone, type=type_name)

        self._prompt.ask(fields, keep)
