create temporary view asked as select * from values (1, 10.0), (2, 20.0), (3, null) as t(id, score);

create temporary view offered as select * from values ('A', 11.0), ('B', 22.0), ('C', null), ('D', 4.0) as t(name, value);

select * from asked join offered exact nearest 2 by distance abs(score - value) order by id, name;
--: id: int | score: decimal(3,1) | name: string | value: decimal(3,1)
--> 1 | 10.0 | 'A' | 11.0
--> 1 | 10.0 | 'D' | 4.0
--> 2 | 20.0 | 'A' | 11.0
--> 2 | 20.0 | 'B' | 22.0

select id, name from asked left join offered approx nearest by similarity abs(score - value) order by id;
--: id: int | name: string
--> 1 | 'B'
--> 2 | 'D'
--> 3 | NULL

select a.id, o.name from asked a left outer join (select * from offered where false) o approx nearest by distance value order by id;
--: id: int | name: string
--> 1 | NULL
--> 2 | NULL
--> 3 | NULL

select * from asked right join offered approx nearest by similarity score;
--! NEAREST_BY_JOIN.UNSUPPORTED_JOIN_TYPE

select * from asked cross join offered approx nearest by similarity score;
--! NEAREST_BY_JOIN.UNSUPPORTED_JOIN_TYPE

select * from asked join offered approx nearest 0 by similarity score;
--! NEAREST_BY_JOIN.NUM_RESULTS_OUT_OF_RANGE

select * from asked join offered exact nearest by similarity map(1, 2);
--! NEAREST_BY_JOIN.NON_ORDERABLE_RANKING_EXPRESSION

select * from asked join lateral (select id) exact nearest by similarity 1;
--! UNSUPPORTED_FEATURE.LATERAL_JOIN_NEAREST_BY
