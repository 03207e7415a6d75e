-- Every mode and length of key.
SELECT hex(aes_encrypt('Spark', k, 'ECB')), hex(aes_encrypt('sixteen bytes ab', k, 'cbc', 'PKCS', repeat('v', 16))), hex(aes_encrypt('', k, 'GCM', 'NONE', repeat('v', 12), 'extra'))
FROM VALUES (repeat('a', 16)), (repeat('b', 24)), (repeat('c', 32)), (NULL) t(k);
--: hex(aes_encrypt(Spark, k, ECB, DEFAULT, , )): string | hex(aes_encrypt(sixteen bytes ab, k, cbc, PKCS, repeat(v, 16), )): string | hex(aes_encrypt(, k, GCM, NONE, repeat(v, 12), extra)): string
--> '404E8912ED7DE11E0CA500C0B659B5FD' | '76767676767676767676767676767676C5B911FDB285169B0E548EB753499074100C802E32DAAA0B18F5053DF274539F' | '76767676767676767676767664A0F76F719FB33F23BDD605D361FC37'
--> '814D588B4383940379B1267C37EA3563' | '767676767676767676767676767676760F9A0BC208A919800567521D477FAEE30B71938E492565D08869B06243E3159E' | '767676767676767676767676C86C2C1E00C8F144771C96BFD22AE03D'
--> '98A58F7C94BFC8EB0EB9694A339E1997' | '7676767676767676767676767676767665016F74B4804461C8C8F0D6D54ED11574A1D735C2258151A5CEB74631E33E3D' | '7676767676767676767676762C154C3ADE99E64C5635E4AE26F92258'
--> NULL | NULL | NULL
SELECT string(aes_decrypt(aes_encrypt('é', repeat('k', 24), m), repeat('k', 24), m)) FROM VALUES ('GCM'), ('CBC'), ('ECB') t(m);
--: aes_decrypt(aes_encrypt(é, repeat(k, 24), m, DEFAULT, , ), repeat(k, 24), m, DEFAULT, ): string
--> 'é'
--> 'é'
--> 'é'
SELECT string(aes_decrypt(aes_encrypt('a', repeat('k', 16), 'GCM', 'DEFAULT', '', 'x'), repeat('k', 16), 'GCM', 'DEFAULT', 'x'));
--: aes_decrypt(aes_encrypt(a, repeat(k, 16), GCM, DEFAULT, , x), repeat(k, 16), GCM, DEFAULT, x): string
--> 'a'
SELECT count(DISTINCT c) FROM (SELECT aes_encrypt(string(id % 2), repeat('k', 16)) c FROM range(100));
--: count(DISTINCT c): bigint
--> 100
SELECT count(aes_encrypt(string(id), repeat('k', 16))) FROM range(3);
--: count(aes_encrypt(id, repeat(k, 16), GCM, DEFAULT, , )): bigint
--> 3
SELECT try_aes_decrypt('a', repeat('k', 16)), try_aes_decrypt('a', 'short'), try_aes_decrypt('a', repeat('k', 16), 'x'), hex(aes_decrypt('', repeat('k', 16), 'ECB'));
--: try_aes_decrypt(a, repeat(k, 16), GCM, DEFAULT, ): binary | try_aes_decrypt(a, short, GCM, DEFAULT, ): binary | try_aes_decrypt(a, repeat(k, 16), x, DEFAULT, ): binary | hex(aes_decrypt(, repeat(k, 16), ECB, DEFAULT, )): string
--> NULL | NULL | NULL | ''
SELECT aes_decrypt(aes_encrypt('a', repeat('k', 16), 'GCM', 'DEFAULT', '', 'x'), repeat('k', 16));
--! INVALID_PARAMETER_VALUE.AES_CRYPTO_ERROR
SELECT aes_decrypt('a', repeat('k', 16), 'CBC');
--! INVALID_PARAMETER_VALUE.AES_CRYPTO_ERROR
SELECT aes_encrypt('a', 'short');
--! INVALID_PARAMETER_VALUE.AES_KEY_LENGTH
SELECT aes_encrypt('a', repeat('k', 16), 'GCM', 'PKCS');
--! UNSUPPORTED_FEATURE.AES_MODE
SELECT aes_encrypt('a', repeat('k', 16), 'ECB', 'PKCS', 'v');
--! UNSUPPORTED_FEATURE.AES_MODE_IV
SELECT aes_encrypt('a', repeat('k', 16), 'CBC', 'PKCS', 'v');
--! INVALID_PARAMETER_VALUE.AES_IV_LENGTH
SELECT aes_encrypt('a', repeat('k', 16), 'CBC', 'PKCS', '', 'x');
--! UNSUPPORTED_FEATURE.AES_MODE_AAD

-- Keyed hashes.
SELECT hex(hmac('key', 'text', a)) FROM VALUES ('SHA-224'), ('sha256'), ('SHA-384'), ('SHA-512'), ('SHA-1'), ('md5'), (NULL) t(a);
--: hex(hmac(key, text, a)): string
--> '369E2959EB49450338B212748F77D8DED74847BB'
--> '57C1323EF95B53BC7371D770CD31419D104CB5BCDB5CA6372364246F1884180657D5429860AC72CE19F9109D38AD54B6'
--> '6AFA9046A9579CAD143A384C1B564B9A250D27D6F6A63F9F20BF3A7594C9E2C6'
--> '720A46116CC804EB433E2328948BD37FAF585E2522299D296827C902'
--> 'B585312ACDD38EC13F13BB4CBA35A75473F32B6AE4A0303926815BD43D7A2631516B2B031F34D89EDA853E948D5057DE54A880C16697242DBE6A1AD994BC4E5D'
--> 'D0CA6177C61C975FD2F8C07D8C6528C6'
--> NULL
SELECT hex(hmac(repeat('k', 200), ''));
--: hex(hmac(repeat(k, 200), , SHA-256)): string
--> 'D6B741E89F8F89ACFA4CFC9ED966E0770138EA3E3C1C2CE233BC818A7C29DD8A'
SELECT hmac('', 'a');
--! INVALID_PARAMETER_VALUE.HMAC_CRYPTO_ERROR
SELECT hmac('a', 'a', 'CRC');
--! INVALID_PARAMETER_VALUE.HMAC_ALGORITHM
