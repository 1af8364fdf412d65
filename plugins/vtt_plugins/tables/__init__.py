"""Looking up any table, as this campaign has it."""

from typing import Any

from pydantic import Field

from vtt_bridge.api import InvalidParams, Name, Plugin, Settings, Transaction, Value, look_up, name_key, query, unknown


class TableSettings(Settings, title="At the table"):
    public: list[Name] = Field(
        default=[
            "combat.maneuvers",
            "combat.ranges",
            "environment.impacts",
            "environment.shelters",
            "ore.armor",
            "ore.body_effects",
            "ore.difficulties",
            "ore.gifts",
            "ore.measures",
            "ore.skills",
            "ore.stat_levels",
            "ore.stat_names",
            "ore.weapons",
            "percentile.skills",
            "percentile.stat_names",
            "percentile.weapons",
        ],
        title="Tables that players may read",
    )
    """The tables that everyone may read, with the campaign's own rows. The rest are for GMs."""


class GetParams(Value):
    table: str = Field(max_length=200)
    """Such as "ore.weapons"."""
    row: Name | None = None
    """Just this one."""


class Listing(Value):
    tables: list[str]


class TablesPlugin(Plugin):
    settings: TableSettings

    @query("table.list", role="overlay")
    def listing(self, tx: Transaction) -> Listing:
        """List the tables that this seat may read."""
        return Listing(
            tables=sorted(name for name in tx.tables if tx.seat.role == "gm" or name in self.settings.public)
        )

    @query("table.get", role="overlay")
    def get(self, tx: Transaction, params: GetParams) -> dict[str, Any]:
        """Get a table's `rows`, by name."""
        name, known = name_key(params.table), self.listing(tx).tables
        if name not in known:
            raise InvalidParams(unknown("table", params.table, known))
        table = tx.tables[name]
        rows = [look_up("row", params.row, table)] if params.row else table.items()
        return {"table": name, "rows": {key: table.row(key) if isinstance(row, Value) else row for key, row in rows}}
