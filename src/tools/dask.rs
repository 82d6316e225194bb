use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("dask", "Dask", Layer::Library, &[Python])
    .checked(&[Pip("dask", "2026.11.0"), Pip("distributed", "2026.11.0")])
    .package("dask")
    .paths(&["/dask/"])
    .prints(&[
        "dask.distributed",
        "dask.dataframe",
        "dask.array",
        "distributed.nanny",
        "distributed.worker.memory",
        "distributed.scheduler.KilledWorker",
    ])
    .traits(&[NeedsAWorker])
    .options(&[
        number(Key::Workers, "nworkers").written(Flags).when(&[COMMAND]),
        number(Key::Workers, "n_workers").written(CLIENT),
        set(For(FewerWorkers), "nthreads", "1").written(Flags).when(&[COMMAND]),
        set(For(FewerWorkers), "threads_per_worker", "1").written(CLIENT),
        code(any(Key::JobMemory), "dask worker --memory-limit {}GiB")
            .written(Shell)
            .when(&[BUDGET, COMMAND]),
        code(any(Key::JobMemory), r#"Client(memory_limit="{}GiB")"#)
            .when(&[BUDGET])
            .note("for each worker", "按每个 worker 计"),
        code(ChunkAnything, r#"x = x.rechunk("auto", block_size_limit=32 * 2**20)"#).when(&[ARRAY]),
        code(ChunkAnything, "ddf = ddf.repartition(npartitions=4 * ddf.npartitions)"),
        code(For(StreamData), "x.to_zarr(path)").when(&[ARRAY]).action(
            "write the result out instead of computing it into memory",
            "把结果写入文件，不要 compute 到内存里",
        ),
        code(For(StreamData), "ddf.to_parquet(path)").when(&[Not(&Shows(&["to_parquet"]))]).action(
            "write the result out instead of computing it into memory",
            "把结果写入文件，不要 compute 到内存里",
        ),
    ]);

const CLIENT: Syntax = Call("Client");
const COMMAND: When = Shows(&["dask worker tcp", "dask worker tls"]);
const ARRAY: When = Either(&[Under(&["dask/array/"]), Shows(&["dask.array"])]);
/// The limit that was hit is the worker's own.
const BUDGET: When = Shows(&["memory budget"]);
