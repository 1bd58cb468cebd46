//! Writes moments.

use std::io::{self, Write};

use kerf_sim::Phase;
use serde_bytes::Bytes;

use crate::assets::Shelf;
use crate::chunks::{FORMAT, Kind, MAGIC, encode, write_chunk};
use crate::columns::Columns;
use crate::stored::commands::Command;
use crate::stored::frames::Frame;
use crate::{Moment, Origin, stored};

/// One moment in this many stands alone, so a seek reads at most this many.
const KEY_INTERVAL: u32 = 30;

/// Writes a recording as it goes, and flushes each moment.
pub struct Recorder<W> {
    out: W,
    shelf: Shelf,
    last_columns: Columns,
    until_key: u32,
}

impl<W: Write> Recorder<W> {
    /// The first moment must start a scene.
    pub fn new(mut out: W) -> io::Result<Self> {
        out.write_all(&[&MAGIC[..], &FORMAT.to_le_bytes()].concat())?;
        out.flush()?;
        Ok(Self { out, shelf: Shelf::default(), last_columns: Columns::default(), until_key: 0 })
    }

    /// A step may follow any earlier one of its scene: that is how a rewind is recorded.
    pub fn record(&mut self, moment: &Moment) -> io::Result<()> {
        if let Some(origin) = &moment.scene {
            self.begin_scene(origin)?;
        }
        let kind = if self.until_key == 0 { Kind::Key } else { Kind::Change };
        if kind == Kind::Key {
            (self.last_columns, self.until_key) = (Columns::default(), KEY_INTERVAL);
        }
        let mut columns = Columns::default();
        let stored = stored::Moment {
            commands: moment.commands.iter().map(|command| Command::of(command, &mut self.shelf)).collect(),
            state_hash: moment.state_hash.clone(),
            step_ms: moment.times.step_ms as f32,
            phase_ms: moment.times.phase_ms.iter().map(|&time| time as f32).collect(),
            head: moment.head.map(Into::into),
            frame: Frame::of(&moment.frame, &mut self.shelf, &mut columns),
            columns: columns.pack(&self.last_columns),
        };
        (self.last_columns, self.until_key) = (columns, self.until_key - 1);
        self.write(kind, moment.frame.step, &encode(&stored))
    }

    /// Marks the recording as whole.
    pub fn finish(mut self) -> io::Result<W> {
        self.write(Kind::End, 0, &[]).map(|()| self.out)
    }

    fn begin_scene(&mut self, Origin { path, overrides, bundle }: &Origin) -> io::Result<()> {
        let numbers: Vec<_> = bundle.contents.iter().map(|bytes| self.shelf.put(&Bytes::new(bytes))).collect();
        let scene = stored::Scene {
            version: env!("CARGO_PKG_VERSION").into(),
            architecture: std::env::consts::ARCH.into(),
            phases: Phase::ALL.map(|phase| phase.name().into()).into(),
            path: path.to_string_lossy().replace('\\', "/"),
            overrides: overrides.clone(),
            files: bundle.names.iter().map(|(name, &file)| (name.clone(), (file, numbers[file]))).collect(),
        };
        self.until_key = 0;
        self.write(Kind::Scene, 0, &encode(&scene))
    }

    /// After the assets that it names.
    fn write(&mut self, kind: Kind, step: u64, plain: &[u8]) -> io::Result<()> {
        self.shelf.new.drain(..).try_for_each(|asset| write_chunk(&mut self.out, Kind::Asset, 0, &asset))?;
        write_chunk(&mut self.out, kind, step, plain)?;
        self.out.flush()
    }
}
