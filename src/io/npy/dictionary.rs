//! The text of a header: a Python literal such as `{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }`.
//! Writers differ in quotes, spacing, commas and the order of the keys, and Python 2 wrote `u'descr'` and `2L`.

use super::descr;
use crate::error::{Error, Result, ensure, error};
use crate::layout::{Dims, MAX_RANK};

/// The three entries of a header.
pub struct Dictionary<'a> {
    pub descr: &'a str,
    pub fortran_order: bool,
    pub shape: Dims,
}

impl<'a> Dictionary<'a> {
    pub fn parse(text: &'a [u8]) -> Result<Self> {
        let mut parser = Parser(text);
        let mut descr = None;
        let mut fortran_order = None;
        let mut shape = None;
        parser.sequence("{", "}", "dictionary", |parser| {
            let key = parser.string("a key")?;
            parser.expect(":", "':'")?;
            match key {
                "descr" => descr = Some(parser.descr()?),
                "fortran_order" => fortran_order = Some(parser.fortran_order()?),
                "shape" => shape = Some(parser.shape()?),
                _ => return Err(error!(Format, "the header has the unknown key '{key:.40}'")),
            }
            Ok(())
        })?;
        parser.skip_blanks();
        if !parser.0.is_empty() {
            return Err(parser.unexpected("only padding"));
        }
        let missing = |key: &str| error!(Format, "the header is missing the key '{key}'");
        Ok(Self {
            descr: descr.ok_or_else(|| missing("descr"))?,
            fortran_order: fortran_order.ok_or_else(|| missing("fortran_order"))?,
            shape: shape.ok_or_else(|| missing("shape"))?,
        })
    }
}

/// The text that has not been parsed yet.
struct Parser<'a>(&'a [u8]);

impl<'a> Parser<'a> {
    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let taken;
        (taken, self.0) = self.0.split_at(self.0.iter().take_while(|&&byte| wanted(byte)).count());
        taken
    }

    /// Skips white space and comments.
    fn skip_blanks(&mut self) {
        self.0 = self.0.trim_ascii_start();
        while self.0.starts_with(b"#") {
            self.take_while(|byte| byte != b'\n');
            self.0 = self.0.trim_ascii_start();
        }
    }

    /// Takes `token` if it comes next.
    fn accept(&mut self, token: &str) -> bool {
        self.skip_blanks();
        self.0.strip_prefix(token.as_bytes()).map(|rest| self.0 = rest).is_some()
    }

    fn expect(&mut self, token: &str, what: &str) -> Result<()> {
        if self.accept(token) { Ok(()) } else { Err(self.unexpected(what)) }
    }

    fn unexpected(&self, what: &str) -> Error {
        let found = self.0[..self.0.len().min(24)].trim_ascii_end().escape_ascii();
        error!(Format, "the header is malformed: expected {what}, but found \"{found}\"")
    }

    /// Items between `open` and `close`, with commas between them. Tells whether a comma follows the last.
    fn sequence(
        &mut self,
        open: &str,
        close: &str,
        name: &str,
        mut item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<bool> {
        self.expect(open, &format!("a {name}"))?;
        while !self.accept(close) {
            item(self)?;
            if !self.accept(",") {
                return self.expect(close, &format!("',' or the end of the {name}")).map(|()| false);
            }
        }
        Ok(true)
    }

    fn string(&mut self, what: &str) -> Result<&'a str> {
        self.accept("u");
        let quote = ["'", "\""].into_iter().find(|quote| self.accept(quote)).ok_or_else(|| self.unexpected(what))?;
        let text = self.take_while(|byte| byte != quote.as_bytes()[0]);
        self.expect(quote, "a closing quote")?;
        str::from_utf8(text).map_err(|_| Parser(text).unexpected(what))
    }

    fn descr(&mut self) -> Result<&'a str> {
        if ["[", "(", "{"].into_iter().any(|open| self.accept(open)) {
            return Err(descr::structured());
        }
        self.string("a string for descr")
    }

    fn fortran_order(&mut self) -> Result<bool> {
        if self.accept("True") {
            return Ok(true);
        }
        self.expect("False", "True or False for fortran_order").map(|()| false)
    }

    fn shape(&mut self) -> Result<Dims> {
        let (mut shape, mut rank) = (Dims::new(), 0usize);
        let comma = self.sequence("(", ")", "shape tuple", |parser| {
            let size = parser.size()?;
            rank += 1;
            shape.extend((rank <= MAX_RANK).then_some(size));
            Ok(())
        })?;
        ensure!(rank <= MAX_RANK, Unsupported, "rank {rank} is above the limit of {MAX_RANK} dimensions");
        ensure!(comma || rank != 1, Format, "the header is malformed: the shape ({}) is not a tuple", shape[0]);
        Ok(shape)
    }

    fn size(&mut self) -> Result<usize> {
        let negative = self.accept("-");
        let digits = String::from_utf8_lossy(self.take_while(|byte| byte.is_ascii_digit()));
        if digits.is_empty() {
            return Err(self.unexpected("an integer in the shape"));
        }
        // Octal to Python 2, and an error to Python 3.
        ensure!(digits == "0" || !digits.starts_with('0'), Format, "the size {digits:.40} has a leading zero");
        self.accept("L");
        ensure!(!negative, Format, "the shape has the negative size -{digits:.40}");
        digits.parse().map_err(|_| error!(Memory, "the size {digits:.40} in the shape overflows"))
    }
}
