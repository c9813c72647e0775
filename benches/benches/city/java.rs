//! The city driven from Java, through the jar that `SUREFOOT_JAR` names.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::town::{Town, WARM_UP_TICKS};

/// A JVM that holds the town's save and requests, and plays them whenever it is asked.
pub struct Java {
    process: Child,
    answers: BufReader<ChildStdout>,
}

pub struct Figures {
    pub mean_nanos: u128,
    pub garbage_per_tick: f64,
}

impl Java {
    pub fn start(town: &Town) -> Self {
        let jar = std::env::var_os("SUREFOOT_JAR").expect("`cargo xtask bench` builds the jar");
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/city/City.java");
        let mut java = Command::new("java");
        let mut process =
            java.arg("-cp").arg(jar).arg(source).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();

        let mut input = Vec::new();
        let number = |input: &mut Vec<u8>, number: usize| input.extend((number as u32).to_be_bytes());
        let save = town.scene.save().unwrap();
        [WARM_UP_TICKS, town.tick_count(), save.len()].into_iter().for_each(|count| number(&mut input, count));
        input.extend(save);
        for requests in &town.requests {
            number(&mut input, requests.len());
            for (client, bytes) in requests {
                number(&mut input, client.slot as usize);
                number(&mut input, bytes.len());
                input.extend(bytes);
            }
        }
        process.stdin.as_mut().unwrap().write_all(&input).unwrap();
        Self { answers: BufReader::new(process.stdout.take().unwrap()), process }
    }

    pub fn run(&mut self, town: &Town) -> Figures {
        self.process.stdin.as_mut().unwrap().write_all(&[1]).unwrap();
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        let numbers: Vec<i64> = line.split_whitespace().map(|word| word.parse().unwrap()).collect();
        let [nanos, garbage, digest] = numbers[..] else { panic!("Java printed {line:?}") };
        assert_eq!(digest as u64, town.end.value(), "both sides must do the same work");
        let ticks = town.tick_count() - WARM_UP_TICKS;
        Figures { mean_nanos: nanos as u128 / ticks as u128, garbage_per_tick: garbage as f64 / ticks as f64 }
    }
}

impl Drop for Java {
    /// Waiting closes its input, which ends it.
    fn drop(&mut self) {
        _ = self.process.wait();
    }
}
