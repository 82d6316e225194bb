use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("torch-geometric", "PyG", Layer::Library, &[Python])
    .checked(&[Pip("torch-geometric", "2.8.1")])
    .paths(&["torch_geometric/"])
    .prints(&["from torch_geometric", "import torch_geometric"])
    .called(&["PyTorch Geometric"])
    .options(&[
        code(For(ReduceInput), "NeighborLoader(data, num_neighbors=[10, 10], batch_size=512)")
            .when(&[Not(&SAMPLES), Not(&Shows(&["DataLoader(", "DataBatch("]))])
            .action("sample neighbours in place of the whole graph", "用邻居采样代替整图计算")
            .note("one number for each layer", "每层写一个数"),
        code(For(ReduceInput), "NeighborLoader(..., num_neighbors=[5, 5])")
            .when(&[SAMPLES, Not(&Shows(&["num_neighbors=[5"]))])
            .action("sample fewer neighbours", "减少采样的邻居数")
            .note("one number for each layer", "每层写一个数"),
        code(KeepSparse, SPARSE)
            .when(&[Under(&["|to_dense_adj"])])
            .action("keep the adjacency matrix sparse", "保持邻接矩阵为稀疏格式"),
        code(ChunkAnything, SPARSE)
            .when(&[FUSES, Not(&Shows(&["adj_t", "ToSparseTensor"]))])
            .action("build no message for each edge", "不为每条边单独生成消息")
            .note("pass data.adj_t for edge_index", "用 data.adj_t 代替 edge_index")
            .cost(Cost::Free),
    ]);

const SPARSE: &str = "data = torch_geometric.transforms.ToSparseTensor()(data)";
const SAMPLES: When = Shows(&["NeighborLoader", "LinkNeighborLoader", "NeighborSampler"]);
/// Layers that can pass and add up their messages in one sparse product.
const FUSES: When = Under(&["/gcn_conv.py", "/sage_conv.py", "/gin_conv.py", "/graph_conv.py"]);
