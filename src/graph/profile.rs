//! The steps of one run, for people and for Chrome's trace viewer.

use std::cell::RefCell;
use std::fmt::Write;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::array::Array;
use crate::error::Result;

/// What is told of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Report {
    /// Each step with its shapes, and the memory between the steps.
    Plan,
    /// The same with the time of each step, and of each kind of step.
    Times,
    /// The times in Chrome's trace event format.
    Trace,
}

struct Event {
    kind: String,
    label: String,
    shapes: String,
    start: Duration,
    time: Duration,
    /// Whether the steps of an inner graph lie within it.
    encloses: bool,
}

pub struct Profile {
    start: Instant,
    events: Vec<Event>,
    pub(super) arena_bytes: usize,
}

impl Profile {
    pub(super) fn new() -> Self {
        Self { start: Instant::now(), events: Vec::new(), arena_bytes: 0 }
    }

    /// Notes a step that has run from `start` until now.
    pub(super) fn add(&mut self, kind: &str, label: &str, [inputs, outputs]: [&[Array]; 2], start: Instant) {
        let time = start.elapsed();
        let list =
            |arrays: &[Array]| arrays.iter().map(|array| format!("{:?}", array.shape())).collect::<Vec<_>>().join(" ");
        let shapes = format!("{} -> {}", list(inputs), list(outputs));
        let (kind, label) = (kind.to_owned(), label.to_owned());
        self.events.push(Event { kind, label, shapes, start: start - self.start, time, encloses: false });
    }

    /// Runs and notes a node that lies between two plans.
    pub(super) fn time_unplanned<T>(
        profile: &RefCell<Self>,
        label: &str,
        run: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let (start, before) = (Instant::now(), profile.borrow().events.len());
        let result = run()?;
        let this = &mut *profile.borrow_mut();
        let (kind, label, encloses) = ("unplanned".to_owned(), label.to_owned(), this.events.len() > before);
        this.events.push(Event {
            kind,
            label,
            shapes: String::new(),
            start: start - this.start,
            time: start.elapsed(),
            encloses,
        });
        Ok(result)
    }

    /// The kind of each step.
    pub fn kinds(&self) -> impl Iterator<Item = &str> {
        self.events.iter().map(|event| &*event.kind)
    }

    pub fn report(&self, report: Report) -> String {
        let micros = |time: Duration| time.as_secs_f64() * 1e6;
        if report == Report::Trace {
            let event = |Event { kind, label, shapes, start, time, .. }: &Event| {
                let (ts, dur) = (micros(*start), micros(*time));
                json!({"name": kind, "ph": "X", "ts": ts, "dur": dur, "pid": 1, "tid": 1,
                    "args": {"node": label, "shapes": shapes}})
            };
            return json!({"traceEvents": self.events.iter().map(event).collect::<Vec<_>>()}).to_string();
        }
        let width =
            |text: fn(&Event) -> &str| self.events.iter().map(|event| text(event).chars().count().min(80)).max();
        let (kinds, shapes) = (width(|event| &event.kind).unwrap_or(0), width(|event| &event.shapes).unwrap_or(0));
        let mut text = format!("{} steps, {} bytes between them\n", self.events.len(), self.arena_bytes);
        let mut totals = Vec::<(&str, usize, Duration)>::new();
        for event in &self.events {
            if report == Report::Times {
                _ = write!(text, "{:10.1} us  ", micros(event.time));
            }
            _ = writeln!(text, "{:kinds$}  {:shapes$}  {}", event.kind, event.shapes, event.label);
            match totals.iter_mut().find(|total| total.0 == event.kind) {
                _ if event.encloses => {}
                Some(total) => *total = (total.0, total.1 + 1, total.2 + event.time),
                None => totals.push((&event.kind, 1, event.time)),
            }
        }
        if report == Report::Times {
            totals.sort_by_key(|total| std::cmp::Reverse(total.2));
            let all = micros(totals.iter().map(|total| total.2).sum());
            _ = writeln!(text, "\n{all:10.1} us  in all");
            for (kind, count, time) in totals {
                _ = writeln!(
                    text,
                    "{:10.1} us  {kind:kinds$}  {count:4} steps  {:3.0}%",
                    micros(time),
                    100.0 * micros(time) / all
                );
            }
        }
        text
    }
}
