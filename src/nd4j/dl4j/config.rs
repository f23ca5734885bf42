//! The parts of a configuration.

use serde_json::Value;

use crate::error::{Result, Within, ensure, error};
use crate::layout::Dims;

pub const TOO_OLD: &str = "it is in the format of a DL4J before 1.0.0-beta4; load it in DL4J, and save it again";

/// No size in a configuration is larger, as none of Java's ints is.
const LARGEST: u64 = 1 << 31;

#[derive(Clone, Copy)]
pub struct Config<'a>(pub &'a Value);

impl<'a> Config<'a> {
    /// The name of its class; for one of DL4J's own, without the package.
    pub fn kind(self) -> Result<&'a str> {
        let class = self.0["@class"].as_str().ok_or_else(|| error!(Unsupported, "{TOO_OLD}"))?;
        let is_known = class.starts_with("org.deeplearning4j.") || class.starts_with("org.nd4j.");
        Ok(class.rsplit('.').next().filter(|_| is_known).unwrap_or(class))
    }

    pub fn optional(self, key: &str) -> Option<Self> {
        self.0.get(key).filter(|value| !value.is_null()).map(Self)
    }

    pub fn get(self, key: &str) -> Result<Self> {
        self.optional(key).ok_or_else(|| error!(Format, "\"{key}\" is missing"))
    }

    pub fn text(self) -> Result<&'a str> {
        self.0.as_str().ok_or_else(|| error!(Format, "a text is needed"))
    }

    pub fn list(self) -> Result<impl Iterator<Item = Self>> {
        Ok(self.0.as_array().ok_or_else(|| error!(Format, "a list is needed"))?.iter().map(Self))
    }

    pub fn texts(self) -> Result<Vec<&'a str>> {
        self.list()?.map(Self::text).collect()
    }

    fn whole(self) -> Result<i64> {
        self.0
            .as_i64()
            .filter(|value| value.unsigned_abs() <= LARGEST)
            .ok_or_else(|| error!(Format, "a whole number is needed"))
    }

    pub fn word(self, key: &str) -> Result<&'a str> {
        self.get(key)?.text().within(key)
    }

    pub fn flag(self, key: &str) -> bool {
        self.0[key] == true
    }

    pub fn number(self, key: &str) -> Result<f64> {
        self.get(key)?.0.as_f64().ok_or_else(|| error!(Format, "\"{key}\" is no number"))
    }

    pub fn int(self, key: &str) -> Result<i64> {
        self.get(key)?.whole().within(key)
    }

    pub fn size(self, key: &str) -> Result<usize> {
        usize::try_from(self.int(key)?).map_err(|_| error!(Format, "\"{key}\" is negative"))
    }

    /// The numbers of a list, or of a list of lists, or a lone one.
    pub fn ints(self, key: &str) -> Result<Dims<i64>> {
        let parts = |config: Self| config.list().map_or(vec![config], Iterator::collect);
        parts(self.get(key)?).into_iter().flat_map(parts).map(Self::whole).collect::<Result<_>>().within(key)
    }

    /// The first `count` of them.
    pub fn first(self, key: &str, count: usize) -> Result<Dims<i64>> {
        let values = self.ints(key)?;
        ensure!(values.len() >= count, Format, "\"{key}\" has {} numbers, not {count}", values.len());
        Ok(values[..count].into())
    }

    /// Whether a layer has its channels, or its features, last. The first of these keys that it has tells.
    pub fn channels_last(self) -> bool {
        let keys = ["dataFormat", "rnnDataFormat", "outputFormat", "format", "cnn2dDataFormat", "cnn2DFormat"];
        let inner = || {
            ["underlying", "layer", "fwd"]
                .into_iter()
                .find_map(|key| self.optional(key))
                .is_some_and(Self::channels_last)
        };
        keys.into_iter().find_map(|key| self.0[key].as_str()).map_or_else(inner, |format| format.ends_with('C'))
    }

    /// The axis of those.
    pub fn channel_axis(self) -> i64 {
        if self.channels_last() { -1 } else { 1 }
    }
}
