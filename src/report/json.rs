//! The report as JSON. These types are the contract: fields may be added, never changed.

mod budget;
mod comparison;
mod measured;
mod picture;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::mask::Mask;
use super::{Format, Style, remarks, sums, words};
use crate::causes::{self, Ranked};
use crate::facts;
use crate::fixes::{self, Step};
use crate::vocab::{
    self, Confidence, Cost, DeviceKind, Direction, Framework, Lang, Phase, Resource, Status, Text,
};

pub(super) use budget::render_estimate;
use budget::{Budget, Plan};
pub(super) use comparison::render_comparison;
use measured::{Gauge, Measured, Probe};
use picture::Picture;

/// The diagnosis of one job's logs.
#[derive(Serialize, JsonSchema)]
struct Report {
    /// The version of this format.
    schema: u32,
    /// The version of whyoom.
    version: &'static str,
    /// The files that were read. Empty for standard input.
    files: Vec<String>,
    /// The root failure first. Empty when the input shows no out-of-memory failure.
    incidents: Vec<Incident>,
    /// What to do when there is no incident.
    hint: Option<String>,
    /// What could not be read, or was dropped at a limit.
    notes: Vec<String>,
    /// How many different secrets, names and addresses were replaced.
    masked: usize,
    /// Only from `whyoom run`: each memory that the job used.
    gauges: Vec<Gauge>,
}

/// One failure, however often it was printed. What the log does not state is null.
#[derive(Serialize, JsonSchema)]
struct Incident {
    status: Status,
    framework: Framework,
    resource: Resource,
    device: Device,
    operator: Option<String>,
    phase: Option<Phase>,
    memory: Memory,
    occurrences: u64,
    /// The outermost tool, whose words the fixes use.
    tool: Option<Tool>,
    /// Best first.
    causes: Vec<Cause>,
    /// Best first.
    fixes: Vec<Fix>,
    ruled_out: Vec<RuledOut>,
    /// What the job needs, where its model is known and the log's figures bear that out.
    budget: Option<Budget>,
    /// The least harmful changes with which it should fit.
    plan: Option<Plan>,
    /// The one command or experiment that would settle the doubt.
    next_check: Option<String>,
    /// At most two facts that the logs lack, and that would change the answer.
    questions: Vec<Question>,
    /// Where the message stands.
    file: Option<String>,
    line: Option<u64>,
    message: String,
    /// The ranks and the devices that it was printed for.
    ranks: Vec<u32>,
    devices: Vec<u64>,
    /// The libraries on the stack or named in the log.
    libraries: Vec<&'static str>,
    /// The innermost frame of the user's own code.
    location: Option<Frame>,
    /// Outermost first.
    traceback: Vec<Frame>,
    settings: BTreeMap<&'static str, Value>,
    versions: BTreeMap<&'static str, String>,
    /// Only from `whyoom run`.
    measured: Option<Measured>,
    /// Only from a log with the probe's lines.
    probe: Option<Probe>,
    /// What failed, as a line of text.
    headline: String,
    /// Where in the code, and how often.
    whereabouts: Vec<String>,
    /// The budget, or else where the memory was by the message's own figures.
    picture: Option<Picture>,
    /// What was asked for and what was measured, in words.
    remarks: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Question {
    /// As `--set` takes it.
    key: &'static str,
    text: String,
    /// Every answer, where there are only a few.
    choices: Vec<&'static str>,
}

#[derive(Serialize, JsonSchema)]
struct Tool {
    /// As `whyoom explain` takes it.
    name: &'static str,
    version: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Device {
    kind: Option<DeviceKind>,
    /// Among the devices that the job could see.
    index: Option<u64>,
}

/// Whole bytes.
#[derive(Serialize, JsonSchema)]
struct Memory {
    requested: Option<u64>,
    /// The capacity of the device or host.
    total: Option<u64>,
    /// What the message calls allocated or in use.
    allocated: Option<u64>,
    /// Includes `allocated`.
    reserved: Option<u64>,
    free: Option<u64>,
    /// A cap below the capacity.
    limit: Option<u64>,
}

#[derive(Serialize, JsonSchema)]
struct Cause {
    id: vocab::Cause,
    confidence: Confidence,
    evidence: Vec<Evidence>,
    /// The id, in words.
    title: String,
    /// The confidence, in the report's language.
    confidence_name: String,
}

#[derive(Serialize, JsonSchema)]
struct Evidence {
    /// In the original input. Null for what was measured or supplied.
    line: Option<u64>,
    /// What the line shows.
    text: String,
    file: Option<String>,
    /// The line itself, or the part of a long one.
    quote: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Fix {
    id: vocab::Fix,
    summary: String,
    /// All that changes, in the user's syntax. `<half>` and `<double>` are of a value that nothing shows.
    code: Option<String>,
    /// The file, variable or window that the code goes in.
    place: Option<String>,
    /// In that file, if it was read.
    line: Option<u64>,
    /// The job's whole command with the change made. Null if any of it would be masked.
    command: Option<String>,
    cost: Cost,
    /// In bytes, by the budget.
    saves: Option<u64>,
    /// Only for `adjust-reservation`.
    #[serde(skip_serializing_if = "Option::is_none")]
    direction: Option<Direction>,
    /// The summary without its code.
    action: String,
    /// The place and the line, in words.
    goes_in: Option<String>,
    /// What it saves and costs, in words.
    worth: String,
}

#[derive(Serialize, JsonSchema)]
struct RuledOut {
    id: vocab::Fix,
    why: String,
    /// The id, in words.
    name: String,
}

#[derive(Serialize, JsonSchema)]
struct Frame {
    path: String,
    line: Option<u32>,
    function: String,
    source: String,
}

/// The JSON Schema of a report.
pub fn schema() -> String {
    let generator =
        schemars::generate::SchemaSettings::draft2020_12().for_serialize().into_generator();
    format!("{:#}\n", generator.into_root_schema_for::<Report>().as_value())
}

pub(super) fn render(report: &super::Report, style: &Style) -> String {
    write(&masked(to_value(report, style.lang), report.mask(style)), style)
}

fn masked(mut value: Value, mut mask: Mask) -> Value {
    drop_private_commands(&mut value, &mut mask);
    visit_strings(&mut value, &mut |text| *text = mask.apply(text));
    value["masked"] = mask.count().into();
    value
}

/// A command with a part masked would not run.
fn drop_private_commands(value: &mut Value, mask: &mut Mask) {
    if let Some(command) = value
        .get_mut("command")
        .filter(|command| command.as_str().is_some_and(|text| !mask.spares(text)))
    {
        *command = Value::Null;
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| drop_private_commands(item, mask)),
        Value::Object(fields) => {
            fields.values_mut().for_each(|field| drop_private_commands(field, mask))
        }
        _ => {}
    }
}

pub(super) fn write(value: &Value, style: &Style) -> String {
    if style.format == Format::JsonLine { format!("{value}\n") } else { format!("{value:#}\n") }
}

/// Calls `visit` on every string that may hold text from a log.
pub(super) fn visit_strings(value: &mut Value, visit: &mut dyn FnMut(&mut String)) {
    match value {
        Value::String(text) => visit(text),
        Value::Array(items) => items.iter_mut().for_each(|item| visit_strings(item, visit)),
        Value::Object(fields) => fields
            .iter_mut()
            .filter(|(key, _)| !["versions", "tool"].contains(&key.as_str()))
            .for_each(|(_, field)| visit_strings(field, visit)),
        _ => {}
    }
}

pub(super) fn to_value(report: &super::Report, lang: Lang) -> Value {
    serde_json::json!(Report {
        schema: 1,
        version: env!("CARGO_PKG_VERSION"),
        files: report.files.clone(),
        incidents: report.incidents.iter().map(|found| incident(found, lang)).collect(),
        hint: report.incidents.is_empty().then(|| words::hint(report).get(lang).to_owned()),
        notes: report.notes.iter().map(|note| note.get(lang).to_owned()).collect(),
        masked: 0,
        gauges: report.gauges.iter().map(Gauge::of).collect(),
    })
}

fn incident(found: &super::Incident, lang: Lang) -> Incident {
    let super::Incident { facts, memory, ranking, advice, questions } = found;
    let say = |text: Text| text.get(lang).to_owned();
    let facts::Facts { failure, job, ledger, .. } = facts;
    Incident {
        status: failure.status,
        framework: failure.framework,
        resource: failure.resource,
        device: Device {
            kind: failure.device,
            index: failure.index.filter(|_| failure.on_device()),
        },
        operator: failure.operator.clone(),
        phase: failure.phase,
        memory: Memory {
            requested: ledger.requested,
            total: ledger.total,
            allocated: ledger.allocated,
            reserved: ledger.reserved,
            free: ledger.free,
            limit: ledger.limit,
        },
        occurrences: failure.occurrences,
        tool: job.owner.clone().map(|(tool, version)| Tool { name: tool.name, version }),
        causes: ranking.causes.iter().map(|ranked| cause(ranked, lang)).collect(),
        fixes: advice.steps.iter().map(|step| fix(step, lang)).collect(),
        ruled_out: advice
            .ruled_out
            .iter()
            .map(|(id, why)| RuledOut {
                id: *id,
                why: why.get(lang).to_owned(),
                name: say(fixes::remedy(*id).page.name.into()),
            })
            .collect(),
        budget: memory.budget.as_ref().map(|found| Budget::of(found, job, lang)),
        plan: advice.plan.as_ref().map(|plan| Plan::of(plan, lang)),
        next_check: ranking.next_check.as_ref().map(|check| check.get(lang).to_owned()),
        questions: questions
            .iter()
            .map(|question| Question {
                key: question.key(),
                text: question.text(lang).to_owned(),
                choices: question.choices(),
            })
            .collect(),
        file: failure.cite.as_ref().and_then(|cite| cite.file.clone()),
        line: failure.cite.as_ref().map(|cite| cite.line),
        message: failure.message.clone(),
        ranks: failure.ranks.iter().copied().collect(),
        devices: failure.devices.iter().copied().collect(),
        libraries: job.libraries.clone(),
        location: failure.user_frame.as_ref().map(frame),
        traceback: failure.frames.iter().map(frame).collect(),
        settings: job
            .settings
            .iter()
            .map(|(key, setting)| (key.id(), setting_value(&setting.value)))
            .collect(),
        versions: job.versions.iter().cloned().collect(),
        measured: facts.measured.as_ref().map(|found| Measured::of(found, memory.growth.rate)),
        probe: facts.probe.as_ref().map(Probe::of),
        headline: say(words::headline(failure)),
        whereabouts: remarks::whereabouts(failure).map(say).collect(),
        picture: Picture::of(found, lang),
        remarks: remarks::on_memory(found).map(say).collect(),
    }
}

fn cause(ranked: &Ranked, lang: Lang) -> Cause {
    let mut evidence = Vec::new();
    for reason in &ranked.reasons {
        let mut cites: Vec<_> = reason.cites.iter().map(Some).collect();
        cites.dedup_by_key(|cite| cite.map(|cite| (&cite.file, cite.line)));
        cites.resize(cites.len().max(1), None);
        evidence.extend(cites.into_iter().map(|cite| Evidence {
            line: cite.map(|cite| cite.line),
            text: reason.text.get(lang).to_owned(),
            file: cite.and_then(|cite| cite.file.clone()),
            quote: cite.map(|cite| cite.quote.clone()),
        }));
    }
    Cause {
        id: ranked.cause,
        confidence: ranked.confidence,
        evidence,
        title: causes::rule(ranked.cause).page.title.get(lang).to_owned(),
        confidence_name: words::confidence_name(ranked.confidence).get(lang).to_owned(),
    }
}

fn fix(step: &Step, lang: Lang) -> Fix {
    let (action, spelled) = (step.action.get(lang), step.spelled.as_ref());
    let code = spelled.map(|spelled| spelled.code.clone());
    let (place, line) = spelled.and_then(|spelled| spelled.place.clone()).unzip();
    Fix {
        id: step.fix,
        summary: code.as_ref().map_or(action.to_owned(), |code| format!("{action}: {code}")),
        code,
        place,
        line: line.flatten(),
        command: spelled.and_then(|spelled| Some(spelled.command.as_ref()?.on_one_line())),
        cost: step.cost,
        saves: step.saves.map(|bytes| bytes as u64),
        direction: step.direction,
        action: action.to_owned(),
        goes_in: spelled.and_then(words::goes_in).map(|place| place.get(lang).to_owned()),
        worth: sums::worth(step).get(lang).to_owned(),
    }
}

fn frame(frame: &facts::Frame) -> Frame {
    Frame {
        path: frame.path.clone(),
        line: frame.line,
        function: frame.function.clone(),
        source: frame.source.clone(),
    }
}

fn setting_value(value: &vocab::Value) -> Value {
    match value {
        vocab::Value::Number(number) if number.fract() == 0.0 => (*number as u64).into(),
        vocab::Value::Number(number) => (*number).into(),
        vocab::Value::Switch(is_on) => (*is_on).into(),
        vocab::Value::Word(word) => word.as_str().into(),
    }
}
