use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("faiss", "Faiss", Layer::Library, &[Python])
    .checked(&[Pip("faiss-cpu", "1.16.1"), Git("facebookresearch/faiss", "02dbb4e")])
    .paths(&["faiss/swigfaiss", "faiss/class_wrappers.py", "faiss/gpu_wrappers.py"])
    .prints(&["StandardGpuResources: alloc fail", "faiss::gpu::"])
    .role(Role::Computes)
    .traits(&[HoldsArrays])
    .options(&[
        code(For(ReduceWorkspace), SCRATCH)
            .when(SCRATCH_IS_FULL_SIZE)
            .action("reserve less scratch memory", "少预留一些临时显存"),
        code(
            ChunkAnything,
            "[index.search(queries[i:i + 1000], k) for i in range(0, len(queries), 1000)]",
        )
        .when(&[Under(&["|replacement_search", "|search|"])])
        .action("search for fewer queries at a time", "每次少查询一些向量"),
        code(Set(Key::ArrayDtype, Word("float16")), HALF)
            .when(IN_32_BITS)
            .action("keep the vectors in 16 bits", "以 16 位存储向量"),
        code(Set(Key::ArrayDtype, Word("float32")), HALF)
            .when(IN_32_BITS)
            .action("keep the vectors in 16 bits", "以 16 位存储向量"),
        code(For(ShardModel), SHARD)
            .when(&[ManyDevices, Not(&Shows(&["shard = True"]))])
            .action("give each card a part of the index", "把索引分片到各张卡上"),
    ]);

const SCRATCH_IS_FULL_SIZE: &[When] =
    &[OutOf(Resource::Device), Not(&Shows(&["setTempMemory(", "noTempMemory("]))];
const IN_32_BITS: &[When] = &[OutOf(Resource::Device), Not(&Shows(&["useFloat16"]))];
const SCRATCH: &str = "res.setTempMemory(256 * 1024 * 1024)";
const SHARD: &str = "co = faiss.GpuMultipleClonerOptions(); co.shard = True\n\
                     index = faiss.index_cpu_to_all_gpus(index, co)";
const HALF: &str = "co = faiss.GpuMultipleClonerOptions(); co.useFloat16 = True\n\
                    index = faiss.index_cpu_to_all_gpus(index, co)";
