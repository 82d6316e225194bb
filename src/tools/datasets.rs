//! Hugging Face Datasets.

use super::When;
use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("datasets", "Datasets", Layer::Library, &[Python])
    .checked(&[Pip("datasets", "5.2.0")])
    .package("datasets")
    .paths(&["packages/datasets/", "datasets/arrow_dataset.py", "datasets/arrow_writer.py"])
    .prints(&["abruptly died during map operation", "Generating train split", "Map (num_proc="])
    .traits(&[HasCommonTitle])
    .options(&[
        number(Key::Workers, "num_proc").written(MAP).when(&[MAPPING]),
        lower(For(ReduceBatch), "batch_size")
            .default("1000")
            .written(MAP)
            .when(&[MAPPING, Shows(&["batched=True"])])
            .action("map fewer rows at a time", "每次处理更少的行"),
        remove(For(StreamData), "keep_in_memory")
            .written(MAP)
            .when(&[Shows(&["keep_in_memory=True"])])
            .action("leave the rows in their cache file", "把数据留在缓存文件中"),
        set(For(StreamData), "writer_batch_size", "100")
            .default("1000")
            .written(MAP)
            .when(&[MAPPING])
            .action("write mapped rows to the disk sooner", "更早把处理结果写入磁盘"),
        code(For(StreamData), "dataset = Dataset.from_generator(rows)")
            .when(&[Under(&["|from_dict|", "|from_list|", "|from_pandas|"]), IN_DATASETS])
            .note("rows yields one dict at a time", "rows 每次产出一个字典"),
        code(For(StreamData), "for batch in dataset.iter(batch_size=1000):")
            .when(&[Under(&["|to_pandas|", "|to_dict|", "|to_list|"]), IN_DATASETS]),
        set(For(StreamData), "streaming", "true")
            .default("false")
            .written(Call("load_dataset"))
            .when(&[Either(&[IN_DATASETS, MAPPING, In(Phase::Data)])])
            .note("a Trainer then needs max_steps", "此时 Trainer 需要设置 max_steps"),
    ]);

/// The failure is in `map`, before any trainer has started.
pub(super) const MAPPING: When = Either(&[
    Under(&["arrow_dataset.py|map|", "|_map_single|", "|iflatmap_unordered|"]),
    Shows(&["abruptly died during map operation"]),
    Not(&Either(&[Not(&In(Phase::Data)), Not(&Shows(&["Map:", "Map (num_proc="]))])),
]);

const IN_DATASETS: When = Under(&["packages/datasets/"]);
const MAP: Syntax = Call("dataset.map");
