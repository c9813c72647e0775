//! The tutorial's programs in one binary, which is quicker to link than five. `STEP` names the one to run.

extern crate self as walker;

include!(concat!(env!("OUT_DIR"), "/lib.rs"));

macro_rules! steps {
    ($($step:ident),+) => {
        $(mod $step {
            include!(concat!(env!("OUT_DIR"), "/", stringify!($step), ".rs"));

            pub(super) fn run() {
                main().unwrap();
            }
        })+

        fn main() {
            match std::env::var("STEP").as_deref() {
                $(Ok(stringify!($step)) => $step::run(),)+
                other => panic!("STEP names no step: {other:?}"),
            }
        }
    };
}

steps!(walk, slow, predict, server, client);
