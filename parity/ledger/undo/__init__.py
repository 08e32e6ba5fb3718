"""The edits with which a ledger entry says how to undo its cause. CONTRIBUTING.md lists them."""

from typing import Annotated

from pydantic import Field

from parity.ledger.undo.calls import Call
from parity.ledger.undo.context import Append, Disconnect, Drop, Freeze, Inline, PlainVariables, Strip, Underived, Wait
from parity.ledger.undo.data import Cast, Cells, DistinctNames, Fill, PlainNames, Rows
from parity.ledger.undo.files import FirstFile, NodeCode, Sheet, Subflow
from parity.ledger.undo.script import ExportText
from parity.ledger.undo.settings import KeepFirst, ListColumns, Respell, Set, Text

_OfSettings = Set | KeepFirst | Text | ListColumns | Respell | Call
_OfData = PlainNames | DistinctNames | Fill | Cast | Cells | Rows
_OfContext = Inline | PlainVariables | Strip | Freeze | Append | Disconnect | Wait
_OfFiles = Sheet | FirstFile | NodeCode | Subflow

Undo = Annotated[
    _OfSettings | _OfData | _OfContext | _OfFiles | ExportText | Drop | Underived, Field(discriminator="edit")
]
