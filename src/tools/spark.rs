use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("spark", "Spark", Layer::Library, &[Python])
    .checked(&[Pip("pyspark", "4.1.4")])
    .package("pyspark")
    .paths(&["pyspark/"])
    .prints(&["org.apache.spark", "pyspark", "spark-submit", "SparkSession", "SparkContext"])
    .options(&[
        word(Key::JobMemory, "--executor-memory")
            .also(&["spark.executor.memory"])
            .default("1g")
            .written(SUBMIT)
            .when(&[Shows(&["ExecutorLostFailure"]), HEAP]),
        word(Key::JobMemory, "--driver-memory")
            .also(&["spark.driver.memory"])
            .default("1g")
            .written(SUBMIT)
            .when(&[HEAP])
            .note(
                "or spark.driver.memory, before the session starts",
                "也可在会话启动前设置 spark.driver.memory",
            ),
        number(Key::Workers, "--executor-cores")
            .also(&["spark.executor.cores"])
            .written(Form("spark-submit ", " ", ""))
            .when(&[Shows(&["ExecutorLostFailure"])]),
        code(For(StreamData), "df.write.parquet(path)")
            .when(&[Shows(&["toPandas", "collectToPython", "maxResultSize"])])
            .action(
                "write the result out instead of collecting it on the driver",
                "把结果写入文件，不要收集到 driver 上",
            ),
        code(ChunkAnything, r#"spark.conf.set("spark.sql.autoBroadcastJoinThreshold", -1)"#)
            .when(&[Shows(&["to build and broadcast the table"])])
            .action(
                "join in partitions instead of broadcasting a table",
                "按分区连接，不再广播整张表",
            ),
        code(ChunkAnything, "df = df.repartition(4 * df.rdd.getNumPartitions())"),
    ])
    .traits(&[HasCommonTitle, NeedsAWorker]);

const SUBMIT: Syntax = Form("spark-submit ", " ", "g");
/// A larger heap is no help to a process that was killed from outside.
const HEAP: When = Shows(&["java.lang.OutOfMemoryError", "to build and broadcast the table"]);
