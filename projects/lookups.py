"""A statement takes 65,535 parameters at most, and a corpus of messages has more texts: long lists go as one array."""

from typing import Any

from django.db.models import Field, ForeignObject
from django.db.models.fields.related_lookups import RelatedIn
from django.db.models.lookups import In

LONGEST_SPELT_OUT = 1000
_ARRAYS = {int: "bigint[]", str: "text[]"}


@Field.register_lookup
class InArray(In):
    def as_sql(self, compiler: Any, connection: Any) -> Any:
        if self.rhs_is_direct_value() and len(self.rhs) > LONGEST_SPELT_OUT:
            values = [value for value in self.rhs if value is not None]
            if len(kinds := set(map(type, values))) == 1 and (array := _ARRAYS.get(kinds.pop())):
                column, parameters = self.process_lhs(compiler, connection)
                return f"{column} = ANY(%s::{array})", (*parameters, values)
        return super().as_sql(compiler, connection)


@ForeignObject.register_lookup
class RelatedInArray(RelatedIn, InArray):
    pass
