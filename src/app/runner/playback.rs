//! A recording that is being played.

use kerf_record::{Error, Recording, Seen};

use super::Footage;

pub struct Playback {
    recording: Recording,
    /// Of what is seen, among the recording's.
    pub moment: u64,
    pub seen: Seen,
}

impl Playback {
    pub fn new(mut recording: Recording) -> Result<Box<Self>, Error> {
        Ok(Box::new(Self { seen: recording.see(0)?, moment: 0, recording }))
    }

    pub fn last(&self) -> u64 {
        self.recording.marks().len() as u64 - 1
    }

    /// If the file is not whole.
    pub fn warning(&self) -> Option<String> {
        self.recording.warning()
    }

    /// After an error it stays where it was.
    pub fn go_to(&mut self, moment: u64) -> Result<(), Error> {
        let moment = moment.min(self.last());
        (self.seen, self.moment) = (self.recording.see(moment as usize)?, moment);
        Ok(())
    }

    pub fn footage(&self) -> Footage {
        Footage::Recorded { file: self.recording.path().to_owned(), moment: self.moment as usize }
    }
}
