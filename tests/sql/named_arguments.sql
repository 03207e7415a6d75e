-- Only some built-in functions name their parameters.
SELECT mask('AbCD123-@$#', lowerChar => 'q', otherChar => 'o'), mask(str => 'Ab');
--: mask(AbCD123-@$#, X, q, n, o): string | mask(Ab, X, x, n, NULL): string
--> 'XqXXnnnoooo' | 'Xx'
SELECT mask('Ab', lowerchar => 'q');
--: mask(Ab, X, q, n, NULL): string
--> 'Xq'
SELECT mask('Ab', 'Q', upperChar => 'q');
--! DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT.BOTH_POSITIONAL_AND_NAMED
SELECT mask(upperChar => 'q');
--! REQUIRED_PARAMETER_NOT_FOUND
SELECT mask('Ab', x => 'q');
--! UNRECOGNIZED_PARAMETER_NAME
SELECT upper(str => 'a');
--! NAMED_PARAMETERS_NOT_SUPPORTED
SELECT * FROM explode(collection => array(1), collection => array(1));
--! DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT.DOUBLE_NAMED_ARGUMENT_REFERENCE
SELECT * FROM explode(array(1), collection => array(1));
--! DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT.BOTH_POSITIONAL_AND_NAMED
SELECT * FROM inline(INPUT => array(struct(1, 'a')));
--: col1: int | col2: string
--> 1 | 'a'
SELECT posexplode(collection => array(5));
--: pos: int | col: int
--> 0 | 5
