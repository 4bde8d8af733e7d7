//! The names that people and tools usually give to the columns of a table, and how names are
//! compared: without their letter case, spaces and punctuation.

use rustc_hash::FxHashSet;

use crate::Columns;
use crate::data::columns::Role;
use crate::read::ReadOptions;

/// Between the first and the last of a range of columns.
pub(super) const RANGE_MARK: &str = "..";

/// Names of equal rank, as [`key`] spells them, with spaces between them.
#[derive(Clone, Copy)]
pub(super) struct Group(&'static str);

impl Group {
    pub fn contains(self, key: &str) -> bool {
        self.0.split(' ').any(|name| name == key)
    }
}

/// FlexFringe's tables have the symbol in a column `symb`, and the label in one called `type`.
pub(super) const FLEXFRINGE_SYMBOL: Group = Group("symb");
pub(super) const FLEXFRINGE_LABEL: Group = Group("type");
/// What machine learning calls a label. In an event log, these mean something else.
pub(super) const TARGET: Group = Group("target y");
/// Columns that number the events of a case, and can order them if there is no timestamp.
pub(super) const STEP_NUMBER: Group =
    Group("seq seqno sequence step stepnumber eventindex eventnumber");
/// What the traces of a machine are called, besides the usual names of a case.
pub(super) const RUN: Group = Group("run runid connection connectionid conn connid test testid");
/// The parts of a timestamp that is spread over columns, in the order in which they are joined.
pub(super) const TIME_PARTS: [&str; 8] =
    ["year", "month", "date", "day", "time", "hour", "minute", "second"];
/// Words in the name of a column that may count the time since 1970.
pub(super) const EPOCH_WORDS: [&str; 8] =
    ["time", "date", "ts", "epoch", "unix", "created", "logged", "occurred"];
/// Beside a date, these hold the time of day.
pub(super) const HOUR: Group = Group("hour hours clock time timeofday eventtime");
/// Words in the name of a column such as 00:05:00 that is no time of day.
pub(super) const DURATION_WORDS: [&str; 5] = ["duration", "elapsed", "length", "wait", "spent"];
/// Celonis orders events with equal timestamps by this column.
pub(super) const SORTING: Group = Group("sorting");
pub(super) const LIFECYCLE: Group = Group("lifecycletransition lifecycle lifecycleid");
/// The usual names of a case or a symbol that may only number the rows.
pub(super) const ROW_NUMBER: Group = Group("id eventid activityid");

/// The usual names of the column with this `role`. An earlier group outranks a later one.
pub(super) fn usual(role: Role) -> &'static [Group] {
    match role {
        Role::Sequence => &[
            Group("sequence"),
            Group("sequences seq string strings text trace sentence variant word"),
        ],
        Role::Label => &[Group("label caselabel"), Group("labels class")],
        Role::Count => &[Group("count"), Group("counts frequency freq")],
        Role::Case => &[
            Group("caseconceptname"),
            Group("case caseid casename casekey casenumber trace traceid session sessionid"),
            Group(
                "sequenceid seqid instanceid processid requestid orderid ticketid blockid userid \
                 customerid",
            ),
            Group("id"),
        ],
        Role::Symbol => &[
            Group("conceptname"),
            Group("activity activityname symbol symb"),
            Group("event eventname eventtype action eventaction task"),
            Group("activityid eventid"),
        ],
        Role::Input => {
            &[Group("input inputs"), Group("request command"), Group("word spelling graphemes")]
        }
        Role::Output => &[
            Group("output outputs"),
            Group("response reply"),
            Group("pronunciation phonemes lemma translation transliteration"),
        ],
        Role::Time => &[
            Group("timetimestamp"),
            Group(
                "timestamp time datetime date ts eventtime starttime starttimestamp endtime \
                 completetime completetimestamp",
            ),
            Group("createdat occurredat loggedat"),
        ],
    }
}

/// A name without its letter case, spaces and punctuation.
pub(super) fn key(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The columns that the user names for a table whose header has these `names`. Those that a model
/// remembers count only if the table has them.
pub(super) fn given_columns(options: &ReadOptions, names: &[String]) -> Columns {
    options.columns(|_, learned| !find(names, learned).is_empty())
}

/// The columns that a user means by `name`: those that have it exactly, or else nearly. A log that is
/// exported as a table has `case:` before the attributes of its traces.
pub(super) fn find(names: &[String], name: &str) -> Vec<usize> {
    let matching = |test: &dyn Fn(&str) -> bool| -> Option<Vec<usize>> {
        let found: Vec<usize> = (0..names.len()).filter(|&at| test(&names[at])).collect();
        (!found.is_empty()).then_some(found)
    };
    let wanted = key(name);
    matching(&|other| other == name)
        .or_else(|| matching(&|other| key(other) == wanted))
        .or_else(|| matching(&|other| other.strip_prefix("case:") == Some(name)))
        .or_else(|| range(names, name))
        .unwrap_or_default()
}

/// The columns from `first` to `last`, if `name` is `first..last`.
fn range(names: &[String], name: &str) -> Option<Vec<usize>> {
    let (first, last) = name.split_once(RANGE_MARK)?;
    let position = |end: &str| names.iter().position(|name| key(name) == key(end));
    Some((position(first)?..=position(last)?).collect())
}

/// Whether a column with this `name` may have a role, whatever it holds.
pub(super) fn is_known(options: &ReadOptions, name: &str) -> bool {
    known_count(options, &[name.to_owned()]) > 0 || LIFECYCLE.contains(&key(name))
}

/// How many of `names` the user has given, or are usual. It tells a header from a row of data.
pub(super) fn known_count(options: &ReadOptions, names: &[String]) -> usize {
    let given = given_columns(options, names);
    let given_names = Role::ALL
        .into_iter()
        .filter_map(|role| given.named(role))
        .flat_map(|column| column.names());
    let given_at: FxHashSet<usize> = given_names.flat_map(|name| find(names, name)).collect();
    let keys: Vec<String> = names.iter().map(|name| key(name)).collect();
    let is_usual = |role, key: &str| usual(role).iter().any(|group| group.contains(key));
    // Words such as `request` are common in data, so the two sides of a pair count only together.
    let sides = [Role::Input, Role::Output];
    let has_pairs = options.has_outputs()
        || sides.iter().all(|&role| keys.iter().any(|key| is_usual(role, key)));
    let mut roles = Role::ALL.to_vec();
    roles.retain(|role| has_pairs || !sides.contains(role));
    let is_known =
        |at: &usize| given_at.contains(at) || roles.iter().any(|&role| is_usual(role, &keys[*at]));
    (0..names.len()).filter(is_known).count()
}

/// Whether columns with these `names` have a sequence, or a case and an activity, by their usual names.
pub(crate) fn has_usual_layout(options: &ReadOptions, names: &[String]) -> bool {
    let has =
        |role| names.iter().any(|name| usual(role).iter().any(|group| group.contains(&key(name))));
    let has_case = has(Role::Case) || options.reading.columns.named(Role::Case).is_some();
    (has_case && has(Role::Symbol)) || names.iter().any(|name| name == "sequence")
}
