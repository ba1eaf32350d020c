"""Reading a study as it would stand without some of its edits."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Reading:
    overrides: Mapping[str, Mapping[int, bool]] = field(default_factory=dict)
    """For each kind of record, the versions (by rowid) that stand although superseded, or the reverse."""

    def stands(self, name: str, alias: str) -> str:
        """SQL for whether a row of `NAME_history` is part of this reading."""
        overrides = self.overrides.get(name, {})
        if not overrides:
            return f"{alias}.superseded IS NULL"
        back, out = (
            ",".join(str(row) for row, stands in overrides.items() if stands == side)
            for side in (True, False)
        )
        return f"({alias}.superseded IS NULL AND {alias}.rowid NOT IN ({out}) OR {alias}.rowid IN ({back}))"


AS_IT_STANDS = Reading()
