//! A pipe whose writer may take its time, as `tail -f` does.
//!
//! Readers want large chunks, and many lines to tell a format by. From such a pipe they must make do
//! with what has come. So soon after some bytes have arrived, it fails once with
//! [`WouldBlock`](ErrorKind::WouldBlock), which is called a *pause* here. The next read waits again.

use std::io::{self, Cursor, ErrorKind, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use super::CHUNK;

/// How long after its first byte a burst is passed on. A round number: what a program writes in one go
/// has come by then, and a person notices no delay.
const PATIENCE: Duration = Duration::from_millis(40);
/// The chunks that may be read ahead.
const CHUNKS_AHEAD: usize = 4;

pub(crate) struct Live {
    chunks: Receiver<io::Result<Vec<u8>>>,
    chunk: Cursor<Vec<u8>>,
    /// When to pause, if any bytes have been passed on since the last pause.
    deadline: Option<Instant>,
}

impl Live {
    /// A read cannot time out, so a thread does the reading.
    pub fn new(mut reader: impl Read + Send + 'static) -> Self {
        let (sender, chunks) = sync_channel(CHUNKS_AHEAD);
        thread::spawn(move || {
            let mut buffer = vec![0; CHUNK];
            loop {
                let chunk = match reader.read(&mut buffer) {
                    Ok(0) => return,
                    Err(cause) if cause.kind() == ErrorKind::Interrupted => continue,
                    read => read.map(|length| buffer[..length].to_vec()),
                };
                if sender.send(chunk).is_err() {
                    return;
                }
            }
        });
        Self { chunks, chunk: Cursor::default(), deadline: None }
    }
}

impl Read for Live {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.chunk.position() == self.chunk.get_ref().len() as u64 {
            let wait = self
                .deadline
                .map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()));
            match self.chunks.recv_timeout(wait) {
                Ok(chunk) => self.chunk = Cursor::new(chunk?),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
                Err(RecvTimeoutError::Timeout) => {
                    self.deadline = None;
                    return Err(ErrorKind::WouldBlock.into());
                }
            }
            self.deadline.get_or_insert_with(|| Instant::now() + PATIENCE);
        }
        self.chunk.read(buffer)
    }
}

/// Adds up to `wanted` bytes to `buffer`, and returns whether a pause has cut that short.
pub(super) fn read_until_pause(
    reader: impl Read,
    wanted: usize,
    buffer: &mut Vec<u8>,
) -> io::Result<bool> {
    match reader.take(wanted as u64).read_to_end(buffer) {
        Err(cause) if cause.kind() == ErrorKind::WouldBlock => Ok(true),
        read => read.map(|_| false),
    }
}

/// No bytes, but perhaps one pause. It puts back a pause that has been read.
pub(super) struct Pause {
    pub is_due: bool,
}

impl Read for Pause {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        if std::mem::take(&mut self.is_due) { Err(ErrorKind::WouldBlock.into()) } else { Ok(0) }
    }
}

/// Waits through the pauses of a reader, for a parser that does not expect any.
pub(super) struct Unpaused<R>(pub R);

impl<R: Read> Read for Unpaused<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.0.read(buffer) {
                Err(cause) if cause.kind() == ErrorKind::WouldBlock => {}
                read => return read,
            }
        }
    }
}
