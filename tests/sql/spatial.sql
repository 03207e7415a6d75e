-- Geometries and geographies.

CREATE TEMPORARY VIEW shapes AS SELECT * FROM VALUES (1, X'0101000000000000000000F03F0000000000000040'), (2, X'00000000013FF00000000000004000000000000000'), (3, X'0104000000010000000101000000000000000000F03F0000000000000040'), (4, X'01E9030000000000000000F03F00000000000000400000000000000840'), (5, X'010700000000000000'), (6, NULL) t(id, wkb);

SELECT hex(st_asbinary(st_geomfromwkb(wkb))), hex(st_asbinary(st_geogfromwkb(wkb), 'xdr')) FROM shapes ORDER BY id;
--: hex(st_asbinary(st_geomfromwkb(wkb, 0), NDR)): string | hex(st_asbinary(st_geogfromwkb(wkb), xdr)): string
--> '0101000000000000000000F03F0000000000000040' | '00000000013FF00000000000004000000000000000'
--> '0101000000000000000000F03F0000000000000040' | '00000000013FF00000000000004000000000000000'
--> '0104000000010000000101000000000000000000F03F0000000000000040' | '00000000040000000100000000013FF00000000000004000000000000000'
--> '01E9030000000000000000F03F00000000000000400000000000000840' | '00000003E93FF000000000000040000000000000004008000000000000'
--> '010700000000000000' | '000000000700000000'
--> NULL | NULL

SELECT typeof(g), st_srid(g), typeof(st_setsrid(g, 3857)), st_srid(st_setsrid(g, 3857)) FROM (SELECT id, st_geomfromwkb(wkb, if(id > 1, 4326, 0)) g FROM shapes) ORDER BY id;
--: typeof(g): string | st_srid(g): int | typeof(st_setsrid(g, 3857)): string | st_srid(st_setsrid(g, 3857)): int
--> 'geometry(any)' | 0 | 'geometry(3857)' | 3857
--> 'geometry(any)' | 4326 | 'geometry(3857)' | 3857
--> 'geometry(any)' | 4326 | 'geometry(3857)' | 3857
--> 'geometry(any)' | 4326 | 'geometry(3857)' | 3857
--> 'geometry(any)' | 4326 | 'geometry(3857)' | 3857
--> 'geometry(any)' | NULL | 'geometry(3857)' | NULL

SELECT typeof(array(g, st_setsrid(g, 3857))) a, typeof(g::geography(4326)) b, st_srid(g::geometry(any)::geography(any)) c FROM (SELECT st_geomfromwkb(wkb, 4326) g FROM shapes WHERE id = 1);
--: a: string | b: string | c: int
--> 'array<geometry(any)>' | 'geography(4326)' | 4326

SELECT st_srid(st_geomfromwkb(X'0101'));
--! WKB_PARSE_ERROR

SELECT st_srid(st_geogfromwkb(X'0101000000000000000000F0400000000000000040'));
--! WKB_PARSE_ERROR

SELECT st_srid(st_geomfromwkb(X'010200000001000000000000000000F03F0000000000000040'));
--! WKB_PARSE_ERROR

SELECT st_srid(st_geomfromwkb(X'010400000001000000010200000000000000'));
--! WKB_PARSE_ERROR

SELECT st_srid(st_geomfromwkb(wkb, 1)) FROM shapes;
--! ST_INVALID_SRID_VALUE

SELECT st_asbinary(st_geomfromwkb(wkb), 'x') FROM shapes;
--! ST_INVALID_ENDIANNESS_VALUE

SELECT st_srid(1);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE

SELECT st_geomfromwkb(wkb)::string FROM shapes;
--! DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION

SELECT st_geomfromwkb(wkb)::geography(4326) FROM shapes;
--! DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION

SELECT st_geomfromwkb(wkb) = st_geomfromwkb(wkb) FROM shapes;
--! DATATYPE_MISMATCH.INVALID_ORDERING_TYPE

SELECT NULL::geometry;
--! UNSUPPORTED_DATATYPE

SELECT NULL::geography(0);
--! ST_INVALID_SRID_VALUE
