use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("polars", "Polars", Layer::Library, &[Python])
    .checked(&[Pip("polars", "2.2.0"), Pip("polars", "1.0.0")])
    .package("polars")
    .paths(&["polars/"])
    .prints(&["import polars", "polars.exceptions", "polars_core", "pl.scan_", "pl.read_"])
    .options(&[
        code(For(CheckShape), r#"left.join(right.unique(key), on=key, validate="m:1")"#)
            .when(&[Has(Clue::InJoin)])
            .action(
                "keys that repeat on both sides multiply the rows; make them unique on one",
                "两侧都重复的键会让行数成倍增加；让其中一侧的键唯一",
            )
            .cost(Cost::ChangesResults),
        code(For(StreamData), "pl.scan_csv(path).select(columns).sink_parquet(out)")
            .when(&[Shows(&["read_csv"])]),
        code(For(StreamData), "pl.scan_parquet(path).select(columns).sink_parquet(out)")
            .when(&[Shows(&["read_parquet"])]),
        code(For(StreamData), "query.sink_parquet(out)")
            .when(&[Not(&Shows(&["sink_parquet"]))])
            .action(
                "stream a lazy query's result to a file instead of collecting it",
                "把惰性查询的结果流式写入文件，不要 collect",
            ),
        code(ChunkAnything, "query.collect(streaming=True)")
            .when(&[Not(&Since(Version(1, 25))), Not(&Shows(&["streaming=True"]))]),
        // From 2.0 this engine is the default.
        code(ChunkAnything, r#"query.collect(engine="streaming")"#).when(&[
            Since(Version(1, 25)),
            Not(&SurelySince(Version(2, 0))),
            Not(&Shows(&[r#"engine="streaming"#, "engine='streaming"])),
        ]),
        code(any(Key::ArrayDtype), "df.cast({pl.Float64: pl.Float32})")
            .when(&[Under(&["polars/"])]),
        lower(For(FewerWorkers), "POLARS_MAX_THREADS")
            .on("4")
            .written(Variable)
            .action("run fewer threads", "减少线程数"),
    ]);
