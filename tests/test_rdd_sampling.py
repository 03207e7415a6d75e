"""Samples of RDDs. The seeded values are those that Spark gives."""

import pytest


def test_a_seed_gives_sparks_sample(sc):
    rdd = sc.range(30, numSlices=3)
    assert rdd.sample(False, 0.3, 7).collect() == [0, 2, 4, 9, 10, 16, 19, 22, 23, 26]
    assert rdd.sample(True, 0.5, 7).collect() == [6, 11, 14, 16, 17, 18, 20, 23, 25, 26, 27, 29]
    assert sc.parallelize("ab", 1).sample(True, 25.0, 1).countByValue() == {"a": 21, "b": 16}


@pytest.mark.parametrize("fraction", [0, 0.0002, 0.3, 1])
def test_stored_records_are_sampled_as_computed_ones_are(sc, fraction):
    pairs = sc.range(40_000, numSlices=2).map(lambda n: (n, str(n)))
    expected = pairs.map(tuple).sample(False, fraction, 3).collect()
    assert len(expected) == pytest.approx(40_000 * fraction, abs=300)
    pairs.cache().count()
    assert pairs.sample(False, fraction, 3).collect() == expected


def test_each_key_has_its_own_fraction(sc):
    pairs = sc.range(12, numSlices=2).keyBy(lambda n: n % 2)
    assert pairs.sampleByKey(False, {0: 0.8, 1: 0.2}, 5).values().collect() == [2, 4, 6, 9, 10]
    repeated = pairs.sampleByKey(True, {0: 1.5, 1: 0}, 5)
    assert repeated.values().collect() == [0, 0, 2, 2, 4, 4, 6, 10, 10, 10]


def test_a_sample_of_a_given_size(sc):
    rdd = sc.range(30, numSlices=3)
    assert rdd.takeSample(False, 4, 3) == [7, 27, 24, 26]
    assert rdd.takeSample(True, 4, 3) == [28, 20, 9, 11]
    assert sc.range(4, numSlices=2).takeSample(False, 9, 1) == [3, 0, 2, 1]
    assert sc.emptyRDD().takeSample(True, 1) == []


def test_a_split_gives_each_record_to_one_part(sc):
    rdd = sc.range(10, numSlices=2)
    parts = [part.collect() for part in rdd.randomSplit([2, 3], 17)]
    assert parts == [[5, 6, 7], [0, 1, 2, 3, 4, 8, 9]]
    assert sorted(sc.union(rdd.randomSplit([1, 1, 1])).collect()) == list(range(10))


def test_a_sample_without_a_seed_is_the_same_in_every_job(sc):
    sample = sc.range(200).sample(False, 0.5)
    assert sample.collect() == sample.collect()


def test_negative_amounts_are_refused(spark):
    rdd = spark.sparkContext.range(3)
    with pytest.raises(ValueError, match="nonnegative"):
        rdd.sample(False, -0.1)
    with pytest.raises(ValueError, match="nonnegative"):
        rdd.randomSplit([1, -1])
    with pytest.raises(ValueError, match="negative"):
        rdd.takeSample(False, -1)
