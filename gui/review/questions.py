"""What the prompt asks, and what is done with the answers."""

from gui.review.keys import TYPE_KEYS, Bindings
from gui.review.marking import Marking
from gui.review.prompt import Field, Prompt
from labelling.names import listed, name_key
from labelling.reviews.labels import Label


class Questions:
    def __init__(self, marking: Marking, prompt: Prompt, bindings: Bindings) -> None:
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
            Field("Zone", label.zone),
            Field("Type", label.type, [each.name for each in self._standard.types]),
        ]

        def keep(answers: list[str]) -> None:
            *values, zone, type_name = answers
            merged = {**label.attributes, **dict(zip(names, values, strict=True))}
            attributes = {name: value for name, value in merged.items() if value}
            self._marking.describe(attributes=attributes, zone=zone, type=type_name)

        self._prompt.ask(fields, keep)
