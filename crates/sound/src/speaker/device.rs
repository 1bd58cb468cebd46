//! Feeds a mixer's samples to a device, through `cpal`.

use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{Device, FromSample, SampleFormat, SizedSample, Stream, StreamConfig};

use super::Order;
use crate::Mixer;

/// The stream stays on a thread of its own, since on some systems it cannot be sent to another.
pub fn start(inbox: Receiver<Order>) -> Result<(), String> {
    let (report, outcome) = mpsc::channel();
    let keep = move || {
        let (finish, finished) = mpsc::channel();
        let stream = open(inbox, finish);
        let _ = report.send(stream.as_ref().map(|_| ()).map_err(Clone::clone));
        let _ = finished.recv();
    };
    let started = thread::Builder::new().name("sound".into()).spawn(keep).map_err(|error| error.to_string());
    let opened = started.and_then(|_| outcome.recv().map_err(|error| error.to_string())?);
    opened.map_err(|cause| format!("No sound device could be opened: {cause}."))
}

fn open(inbox: Receiver<Order>, finish: Sender<()>) -> Result<Stream, String> {
    let device = cpal::default_host().default_output_device().ok_or("there is none")?;
    let config = device.default_output_config().map_err(|error| error.to_string())?;
    let build = match config.sample_format() {
        SampleFormat::I16 => build::<i16>,
        SampleFormat::U16 => build::<u16>,
        SampleFormat::I32 => build::<i32>,
        _ => build::<f32>,
    };
    let stream = build(&device, config.into(), inbox, finish).map_err(|error| error.to_string())?;
    stream.play().map_err(|error| error.to_string())?;
    Ok(stream)
}

fn build<T: SizedSample + FromSample<f32>>(
    device: &Device,
    config: StreamConfig,
    inbox: Receiver<Order>,
    finish: Sender<()>,
) -> Result<Stream, cpal::Error> {
    let (mut mixer, channels, mut block) = (Mixer::new(config.sample_rate), usize::from(config.channels), Vec::new());
    let write = move |samples: &mut [T], _: &_| {
        loop {
            match inbox.try_recv() {
                Ok(Order::Play(cue)) => mixer.play(cue),
                Ok(Order::Listen(head, volume)) => (mixer.head, mixer.volume) = (head, volume),
                Err(TryRecvError::Disconnected) => break finish.send(()).unwrap_or_default(),
                Err(TryRecvError::Empty) => break,
            }
        }
        block.resize(samples.len() / channels, [0.0; 2]);
        mixer.fill(&mut block);
        for (frame, &[left, right]) in samples.chunks_mut(channels).zip(&block) {
            let heard = if channels == 1 { [left.midpoint(right), 0.0] } else { [left, right] };
            let values = heard.into_iter().chain(std::iter::repeat(0.0));
            frame.iter_mut().zip(values).for_each(|(sample, value)| *sample = T::from_sample(value));
        }
    };
    // A device that is late or unplugged only goes quiet.
    device.build_output_stream(config, write, |_| (), None)
}
