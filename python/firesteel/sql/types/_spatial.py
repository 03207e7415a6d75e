"""Geometries and geographies: their types and their values."""

from typing import ClassVar, Self

from firesteel.errors import IllegalArgumentException
from firesteel.sql.types._atomic import AtomicType


def _invalid(what: str, parameter: str, value: object) -> IllegalArgumentException:
    return IllegalArgumentException(
        f"{value!r} is not a valid {what} for this spatial type.",
        errorClass=f"ST_INVALID_{what.upper()}_VALUE",
        messageParameters={parameter: str(value)},
    )


class SpatialType(AtomicType):
    """A type whose values all have one SRID or, with ``"ANY"``, each have their own."""

    MIXED_SRID = -1
    MIXED_CRS = "SRID:ANY"
    DEFAULT_SRID = 4326
    DEFAULT_CRS = "OGC:CRS84"
    _systems: ClassVar[dict[int, str]] = {DEFAULT_SRID: DEFAULT_CRS}

    def __init__(self, srid: int | str) -> None:
        if srid != "ANY" and srid not in self._systems:
            raise _invalid("SRID", "srid", srid)
        self.srid = self.MIXED_SRID if srid == "ANY" else int(srid)

    @classmethod
    def _from_crs(cls, crs: str, alg: str = "SPHERICAL") -> Self:
        if alg != GeographyType.DEFAULT_ALG:
            raise _invalid("algorithm", "alg", alg)
        if crs.upper() == cls.MIXED_CRS:
            return cls("ANY")
        for srid, name in cls._systems.items():
            if name == crs:
                return cls(srid)
        raise _invalid("CRS", "crs", crs)

    @property
    def _crs(self) -> str:
        return self._systems.get(self.srid, self.MIXED_CRS)

    def simpleString(self) -> str:
        return f"{self.typeName()}({'any' if self.srid == self.MIXED_SRID else self.srid})"

    def _schema_name(self) -> str:
        return self.simpleString()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({'ANY' if self.srid == self.MIXED_SRID else self.srid})"


class GeometryType(SpatialType):
    """Shapes on a plane."""

    _systems: ClassVar[dict[int, str]] = {0: "SRID:0", 3857: "EPSG:3857", **SpatialType._systems}

    def jsonValue(self) -> str:
        return f"geometry({self._crs})"


class GeographyType(SpatialType):
    """Shapes on the globe."""

    DEFAULT_ALG = "SPHERICAL"

    def jsonValue(self) -> str:
        return f"geography({self._crs}, {self.DEFAULT_ALG})"


class _SpatialValue:
    def __init__(self, wkb: bytes, srid: int) -> None:
        self.wkb = wkb
        self.srid = srid

    @classmethod
    def fromWKB(cls, wkb: bytes, srid: int) -> Self:
        return cls(wkb, srid)

    def getBytes(self) -> bytes:
        """The shape as Well-Known Binary."""
        return self.wkb

    def getSrid(self) -> int:
        return self.srid

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and (self.wkb, self.srid) == (other.wkb, other.srid)

    def __hash__(self) -> int:
        return hash((bytes(self.wkb), self.srid))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.wkb!r}, {self.srid})"


class Geometry(_SpatialValue):
    """A value of a `GeometryType`."""


class Geography(_SpatialValue):
    """A value of a `GeographyType`."""
