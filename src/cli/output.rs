//! Printing that survives a closed pipe, and that keeps a file's text from acting on the terminal.

use std::io::{self, ErrorKind, Write};

use crate::Error;

/// Prints a line of data. A reader that has stopped listening, as `head` does, is no error.
pub fn print(text: &str) -> Result<(), Error> {
    match writeln!(io::stdout(), "{}", printable(text)) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write the output: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Prints a line for people.
pub fn message(text: &str) {
    // With stderr gone there is nowhere left to complain.
    let _ = writeln!(io::stderr(), "{}", printable(text.trim_end()));
}

pub fn warnings(warnings: &[String]) {
    for warning in warnings {
        message(&format!("warning: {warning}"));
    }
}

pub fn error(error: &Error) {
    message(&format!("error: {error}"));
}

/// "1 body", or "2 bodies".
pub fn counted<T: std::fmt::Display + PartialEq + From<u8>>(count: T, one: &str, many: &str) -> String {
    format!("{count} {}", if count == T::from(1) { one } else { many })
}

fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() && !matches!(character, '\n' | '\t'), "\u{fffd}")
}
