//! The layout of a table that has inputs and outputs.

use super::{Clues, Layout};
use crate::data::columns::{NONE, Role};
use crate::error::message;
use crate::read::tables::names;
use crate::{Error, Result, Setting};

impl Clues<'_> {
    /// `None` unless the table has pairs, or the inputs for a machine.
    pub(super) fn pairs(&self) -> Result<Option<Layout>> {
        let is_named = |role| self.given.named(role).is_some();
        let is_asked = is_named(Role::Input) || is_named(Role::Output);
        let names_strings = is_named(Role::Symbol) || is_named(Role::Sequence);
        if !is_asked && (names_strings || is_named(Role::Label)) {
            return Ok(None);
        }
        let cases = self.traces()?;
        let mut strings = self.other_strings(&cases)?;
        let mut inputs = self.candidates(Role::Input)?;
        if (inputs.is_empty() || names_strings) && is_asked && self.given.input.is_none() {
            inputs.clone_from(&strings);
        }
        let outputs = self.candidates(Role::Output)?;
        // Beside outputs, a column such as `word` has the inputs.
        strings.retain(|at| outputs.is_empty() || !inputs.contains(at));
        let lacks_side = inputs.is_empty() || (outputs.is_empty() && !self.is_for_machine);
        if is_asked && lacks_side {
            let role = if inputs.is_empty() { Role::Input } else { Role::Output };
            let listed = self.list(0..self.names.len());
            let fault = format!("the columns are {listed}; name that of the {role} with ");
            return Err(self.place.error(message![fault, role.setting()]));
        }
        if lacks_side || !(is_asked || strings.is_empty()) {
            return Ok(None);
        }
        if is_named(Role::Label) {
            return Err(Error::usage(message![Setting::LabelColumn, " does not apply to pairs"]));
        }
        let output = self.chosen(outputs, Role::Output)?.first().copied();
        let inputs = if names_strings { inputs } else { self.chosen(inputs, Role::Input)? };
        Ok(Some(Layout { output, ..self.inputs(inputs, cases)? }))
    }

    /// The columns that may tell one trace from another. An `id` beside a `run` only numbers the rows.
    fn traces(&self) -> Result<Vec<usize>> {
        let cases = self.candidates(Role::Case)?;
        let runs = self.in_group(names::RUN);
        let are_weak = cases.iter().all(|&at| names::ROW_NUMBER.contains(&self.keys[at]));
        Ok(if are_weak && self.given.case.is_none() && !runs.is_empty() { runs } else { cases })
    }

    /// The columns that hold an activity or a sequence.
    fn other_strings(&self, cases: &[usize]) -> Result<Vec<usize>> {
        let mut sequences = self.candidates(Role::Sequence)?;
        if self.given.named(Role::Sequence).is_some() {
            return Ok(sequences);
        }
        // Beside a case, a column such as `trace` or `seq` may be that case, or number its events.
        let is_number =
            |at: usize| !cases.is_empty() && self.contents.columns[at].timestamp.is_some();
        sequences.retain(|&at| !cases.contains(&at) && !is_number(at));
        Ok([self.candidates(Role::Symbol)?, sequences].concat())
    }

    /// With a case, each row is taken for an event. If no case then has a second, the log passes the rows
    /// on as whole pairs.
    fn inputs(&self, inputs: Vec<usize>, cases: Vec<usize>) -> Result<Layout> {
        let has_lists = inputs.iter().any(|&at| self.contents.columns[at].is_list());
        let are_whole = has_lists || self.given.named(Role::Sequence).is_some();
        if !are_whole && !cases.is_empty() {
            let layout = self.events(inputs[..1].into(), cases, None)?;
            return Ok(Layout { symbol: inputs, ..layout });
        }
        if !are_whole && self.given.case.is_none() && !self.in_group(names::STEP_NUMBER).is_empty()
        {
            return Err(self.place.error(message![
                "the rows seem to be steps; name the column that tells the traces apart with ",
                Setting::CaseColumn,
                ", or give ",
                Setting::CaseColumn.to(NONE),
            ]));
        }
        let layout = self.strings(inputs[..1].into(), cases, None)?;
        Ok(Layout { sequence: inputs, ..layout })
    }
}
