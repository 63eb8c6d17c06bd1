import os
import shutil
import sys

import pyarrow as pa
import pytest

from spacy_ssa import SsaError, arrow_opinions, spark_opinions


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    sql = pytest.importorskip("pyspark.sql", reason="the [spark] extra is not installed")
    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        pytest.skip("Spark needs Java")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_LOCAL_HOSTNAME", "localhost")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        session = (
            sql.SparkSession.builder.master("local[2]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", "false")
            .config("spark.sql.warehouse.dir", str(tmp_path_factory.mktemp("warehouse")))
            .config("spark.sql.execution.arrow.maxRecordsPerBatch", "2")
            .getOrCreate()
        )
        yield session
        session.stop()


def frame_of(spark, texts, n_partitions):
    from pyspark.sql import functions as f

    text = f.array(*map(f.lit, texts))[f.col("id").cast("int")]
    return spark.range(len(texts), numPartitions=n_partitions).withColumn("review", text)


def test_two_workers_agree_with_one_process_and_load_the_model_once(spark, tiny_model, examples):
    texts = [None, "", *(example.text for example in examples)] * 2
    table = pa.table({"review.stars": range(len(texts)), "review": texts})
    expected = arrow_opinions(table, "review", model=tiny_model).to_pylist()

    result = spark_opinions(
        frame_of(spark, texts, 6).toDF(*table.schema.names), "review", model=tiny_model
    )

    assert [row.asDict(recursive=True) for row in result.collect()] == expected
    assert any(row["opinions"] for row in expected)
    phrase = "struct<text:string,offsets:array<array<int>>>"
    assert result.schema["opinions"].dataType.simpleString() == (
        f"array<struct<holder:{phrase},target:{phrase},expression:{phrase},"
        "polarity:string,intensity:string,score:double>>"
    )

    def count_loads(batches):
        from spacy_ssa.batch.models import _load

        for _ in batches:
            yield pa.record_batch({"pid": [os.getpid()], "loads": [_load.cache_info().misses]})

    probe = spark.range(8, numPartitions=4).mapInArrow(count_loads, "pid long, loads long")
    assert list(dict(probe.collect()).values()) == [1, 1]


def test_mistakes_are_named_on_the_driver(spark):
    frame = frame_of(spark, ["a"], 1)
    with pytest.raises(SsaError, match='no column "text". Its columns are "id" and "review"'):
        spark_opinions(frame)
    with pytest.raises(SsaError, match='"id" holds bigint, not text'):
        spark_opinions(frame, "id")
    with pytest.raises(SsaError, match="Give it to `spark_opinions`"):
        arrow_opinions(frame, "review")
    with pytest.raises(SsaError, match="Give it to `arrow_opinions`"):
        spark_opinions(pa.table({"text": ["a"]}))
