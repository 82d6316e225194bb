use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("pandas", "pandas", Layer::Library, &[Python])
    .checked(&[Pip("pandas", "3.1.2"), Pip("pandas", "2.2.3")])
    .package("pandas")
    .paths(&["pandas/", "pd.concat(", "pd.merge(", "pd.get_dummies("])
    .prints(&["pd.read_"])
    .options(&[
        code(For(CheckShape), r#"left.merge(right.drop_duplicates(key), on=key, validate="m:1")"#)
            .when(&[Has(Clue::InJoin), IN_PANDAS])
            .action(
                "keys that repeat on both sides multiply the rows; make them unique on one",
                "两侧都重复的键会让行数成倍增加；让其中一侧的键唯一",
            )
            .note("or aggregate that side first", "也可以先对这一侧做聚合")
            .cost(Cost::ChangesResults),
        code(For(CheckShape), "df.groupby(keys, observed=True)")
            .when(&[Under(&["cartesian_product", "_reindex_output"]), Under(&["groupby"])])
            .action("group only by the categories that occur", "只按实际出现的类别组合分组"),
        code(KeepSparse, "pd.get_dummies(df, sparse=True)").when(&[Under(&["get_dummies"])]),
        code(KeepSparse, "df.groupby([row, column], observed=True)[value].mean()")
            .when(&[Under(&["pivot", "unstack"]), IN_PANDAS])
            .action("keep the table long instead of pivoting it", "保持长表，不要透视成宽表"),
        code(
            ChunkAnything,
            "for i in range(0, len(left), 10_000):\n    \
             process(left.iloc[i:i + 10_000].merge(right, on=key))",
        )
        .when(&[Has(Clue::InJoin), IN_PANDAS]),
        refuse(For(StreamData), "it is the join's result that is large", "过大的是连接的结果")
            .when(&[Has(Clue::InJoin), IN_PANDAS]),
        code(For(StreamData), "for part in pd.read_sql(query, con, chunksize=100_000):")
            .when(&[Under(&["read_sql"])])
            .note("the driver needs a server-side cursor", "驱动需使用服务端游标"),
        code(For(StreamData), "for part in pd.read_json(path, lines=True, chunksize=100_000):")
            .when(&[Under(&["read_json"]), IN_PANDAS])
            .note("for a file with a record on each line", "适用于每行一条记录的文件"),
        code(For(StreamData), "pd.read_parquet(path, columns=[...])")
            .when(&[Under(&["pandas/io/parquet", "pd.read_parquet"])])
            .action("read only the columns that you need", "只读取需要的列")
            .cost(Cost::Free),
        code(For(StreamData), "for part in pd.read_csv(path, chunksize=100_000, usecols=[...]):")
            .when(&[
                Shows(&["read_csv", "read_table", "Error tokenizing data"]),
                Not(&Has(Clue::InDensify)),
            ]),
        code(any(Key::ArrayDtype), r#"pd.read_csv(path, dtype={"column": "{}"})"#)
            .when(&[Under(&["read_csv"])]),
        refuse(any(Key::ArrayDtype), "it is the number of rows that is large", "过大的是行数")
            .when(&[Has(Clue::InJoin), IN_PANDAS]),
        code(
            any(Key::ArrayDtype),
            r#"df = df.astype(dict.fromkeys(df.select_dtypes("float64"), "{}"))"#,
        )
        .when(&[IN_PANDAS, Not(&Under(&["get_dummies"]))]),
    ]);

const IN_PANDAS: When = Under(&["pandas/"]);
